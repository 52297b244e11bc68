package server_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server"
)

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// connect listens for changes to the list of tools, as most real clients do.
func (s *site) connect(token, path, version string) *sdk.ClientSession {
	s.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"},
		&sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {}})
	session, err := client.Connect(s.Context(),
		&sdk.StreamableClientTransport{Endpoint: s.url + path, HTTPClient: &http.Client{Transport: bearer(token)}},
		&sdk.ClientSessionOptions{ProtocolVersion: version})
	s.must(err)
	s.Cleanup(func() { s.must(session.Close()) })
	return session
}

func (s *site) call(session *sdk.ClientSession, tool, arguments string) (*sdk.CallToolResult, string) {
	s.Helper()
	result, err := session.CallTool(s.Context(), &sdk.CallToolParams{Name: tool, Arguments: jsontext.Value(arguments)})
	s.must(err)
	return result, result.Content[0].(*sdk.TextContent).Text
}

func TestOfficialClientInEveryProtocolVersion(t *testing.T) {
	for _, version := range mcpgo.ValidProtocolVersions {
		t.Run(version, func(t *testing.T) {
			s := start(t, server.Options{}, slog.LevelInfo)
			session := s.connect(s.editor, "/mcp", version)
			if hello := session.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions != "Play." {
				t.Errorf("greeted with %+v", hello)
			}

			list, err := session.ListTools(t.Context(), nil)
			s.must(err)
			hints := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
			if first := list.Tools[0]; len(list.Tools) != 4 || first.Title != "Toy" || !reflect.DeepEqual(first.Annotations, hints) {
				t.Errorf("%d tools, the first %+v with %+v", len(list.Tools), first, first.Annotations)
			}

			const arguments = `{"shelf":"<é>","id":"1","data":{"z":9007199254740993,"a":1.10}}`
			result, text := s.call(session, "book_put", arguments)
			if text != arguments || result.IsError || result.StructuredContent != nil || len(result.Content) != 1 {
				t.Errorf("got %s in %+v", text, result)
			}

			result, text = s.call(session, "fail", `{"how":"CONFLICT"}`)
			if !result.IsError || text != "[CONFLICT] Try later." || result.Meta["code"] != "CONFLICT" ||
				!reflect.DeepEqual(result.Meta["details"], map[string]any{"shelf": "top"}) {
				t.Errorf("got %s in %+v", text, result)
			}
			if log := s.log(); log != "" {
				t.Errorf("logged %s", log)
			}
		})
	}
}

func TestListShowsWhatTheTokenCanCall(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelInfo)
	for _, c := range []struct{ token, path, want string }{
		{s.token(access.Author), "/_emdash/api/mcp", "book_get book_trash fail"},
		{s.token(access.Editor, access.ContentWrite), "/mcp", "book_put"},
		{s.token(access.Editor, access.MediaRead), "/mcp", ""},
		{s.editor, "/mcp?tools=book_g,fail", "book_get fail"},
	} {
		list, err := s.connect(c.token, c.path, "").ListTools(t.Context(), nil)
		s.must(err)
		var names []string
		for _, tool := range list.Tools {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s lists %q, want %q", c.path, got, c.want)
		}
	}
}

func TestHiddenAndUnknownToolsGiveCodes(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelInfo)
	for _, c := range []struct{ token, tool, want string }{
		{s.token(access.Author), "book_put", "INSUFFICIENT_PERMISSIONS"},
		{s.token(access.Editor, access.MediaRead), "book_put", "INSUFFICIENT_SCOPE"},
		{s.editor, "nope", "NOT_FOUND"},
		{s.editor, "dispatch", "NOT_FOUND"},
	} {
		result, text := s.call(s.connect(c.token, "/mcp", ""), c.tool, `{"shelf":"a","id":"1"}`)
		if !result.IsError || result.Meta["code"] != c.want {
			t.Errorf("%s: %s", c.want, text)
		}
	}
}

func TestInternalErrorOverMCPHasNoDetail(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelInfo)
	session := s.connect(s.editor, "/mcp", "")
	for _, how := range []string{"error", "panic"} {
		_, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "fail", Arguments: map[string]string{"how": how}})
		if rpc, ok := errors.AsType[*jsonrpc.Error](err); !ok || rpc.Code != -32603 || rpc.Message != "internal error" {
			t.Errorf("%s: %v", how, err)
		}
	}
	if log := s.log(); strings.Count(log, "private detail") != 2 {
		t.Errorf("logged %s", log)
	}
}

func TestOriginAndHost(t *testing.T) {
	direct := start(t, server.Options{}, slog.LevelInfo)
	proxied := start(t, server.Options{PublicURL: "https://cms.example:443/"}, slog.LevelInfo)
	for _, c := range []struct {
		site         *site
		host, origin string
		want         int
	}{
		{direct, "localhost:4747", "", 200},
		{direct, "[::1]:4747", "http://localhost:6274", 200},
		{direct, "localhost", "https://other.example", 403},
		{direct, "localhost", "null", 403},
		{direct, "other.example", "", 403},
		{proxied, "CMS.example", "https://cms.example", 200},
		{proxied, "127.0.0.1:4747", "https://cms.example", 200},
		{proxied, "cms.example", "http://cms.example", 403},
		{proxied, "cms.example", "https://cms.example:8443", 403},
		{proxied, "other.example", "", 403},
	} {
		r := c.site.request(c.site.editor, "POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
		r.Host = c.host
		r.Header.Set("Origin", c.origin)
		if got := c.site.send(r); got.status != c.want {
			t.Errorf("host %s, origin %s: %d %s", c.host, c.origin, got.status, got.body)
		}
	}
}
