package sitetest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

// M is a JSON object to send.
type M = map[string]any

// Client calls a site with one token.
type Client struct {
	Token string
	MCP   *sdk.ClientSession
	site  *Site
	http  *http.Client
}

// Admin returns a client that may do anything, directly.
func (s *Site) Admin() *Client { return s.Direct("admin", access.Admin, access.AdminScope) }

// Direct returns a client whose writes go to the live branch. Without scopes it has those of its role.
func (s *Site) Direct(name string, role access.Role, scopes ...access.Scope) *Client {
	s.T.Helper()
	return s.client(accounts.TokenRequest{Name: name, Role: role, Scopes: scopes, Direct: true})
}

// Reviewed is Direct for a client whose writes go to a change.
func (s *Site) Reviewed(name string, role access.Role, scopes ...access.Scope) *Client {
	s.T.Helper()
	return s.client(accounts.TokenRequest{Name: name, Role: role, Scopes: scopes})
}

func (s *Site) client(request accounts.TokenRequest) *Client {
	s.T.Helper()
	issued, err := s.App.Accounts.CreateToken(request)
	if err != nil {
		s.T.Fatal(err)
	}
	return s.Connect(issued.Secret)
}

// Connect returns a client for a token.
func (s *Site) Connect(token string) *Client {
	s.T.Helper()
	c := &Client{Token: token, site: s, http: &http.Client{Transport: bearer{token, s.server.Client().Transport}}}
	transport := &sdk.StreamableClientTransport{Endpoint: s.URL + "/mcp", HTTPClient: c.http, MaxRetries: -1}
	var err error
	c.MCP, err = sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _ = c.MCP.Close() })
	return c
}

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(r)
}

// Failure is a tool's error result.
type Failure struct {
	Code, Text string
	// Meta is its _meta, with any details.
	Meta JSON
}

// Try calls a tool, and returns its result or its failure. It is safe on any goroutine.
func (c *Client) Try(tool string, arguments M) (JSON, *Failure) {
	c.site.T.Helper()
	result, err := c.MCP.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return JSON{t: c.site.T}, &Failure{Text: err.Error(), Meta: JSON{t: c.site.T}}
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		meta := JSON{c.site.T, map[string]any(result.Meta)}
		return JSON{t: c.site.T}, &Failure{meta.String("code"), text, meta}
	}
	return Parse(c.site.T, []byte(text)), nil
}

// Call is Try for a call that must succeed.
func (c *Client) Call(tool string, arguments M) JSON {
	c.site.T.Helper()
	result, failure := c.Try(tool, arguments)
	if failure != nil {
		c.site.T.Fatalf("%s: %s", tool, failure.Text)
	}
	return result
}

// Refused is Try for a call that must fail with the given code.
func (c *Client) Refused(code, tool string, arguments M) *Failure {
	c.site.T.Helper()
	result, failure := c.Try(tool, arguments)
	if failure == nil {
		c.site.T.Fatalf("%s: want %s, got %s", tool, code, result.Text(""))
	} else if failure.Code != code {
		c.site.T.Fatalf("%s: want %s, got %s", tool, code, failure.Text)
	}
	return failure
}

// Do sends a request to a path of the site, and returns the reply with its whole body.
func (c *Client) Do(method, path string, body []byte, headers ...string) (*http.Response, []byte) {
	c.site.T.Helper()
	request, err := http.NewRequestWithContext(context.Background(), method, c.site.URL+path, bytes.NewReader(body))
	if err != nil {
		c.site.T.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	reply, err := c.http.Do(request)
	if err != nil {
		c.site.T.Fatal(err)
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		c.site.T.Fatal(err)
	}
	return reply, data
}

// REST calls a route below /api, and returns the status and the whole envelope.
func (c *Client) REST(method, path string, body M) (int, JSON) {
	c.site.T.Helper()
	var sent []byte
	if body != nil {
		sent, _ = json.Marshal(body) // a test's own literal
	}
	reply, data := c.Do(method, "/api"+path, sent, "Content-Type", "application/json") //nolint:bodyclose // Do has closed it
	return reply.StatusCode, Parse(c.site.T, data)
}
