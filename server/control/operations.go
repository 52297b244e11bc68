package control

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// Call runs a tool of the catalogue, and decodes its result.
func Call[Out any](ctx context.Context, c *Client, tool string, in any) (Out, error) {
	return exchange[Out](ctx, c, c.request(tool, false), in)
}

// CallLocal is Call for one of the backend's Local tools.
func CallLocal[Out any](ctx context.Context, c *Client, tool string, in any) (Out, error) {
	return exchange[Out](ctx, c, c.request(tool, true), in)
}

func exchange[Out any](ctx context.Context, c *Client, req request, in any) (out Out, err error) {
	text, err := json.Marshal(in)
	if err == nil {
		text, err = c.do(ctx, req, text)
	}
	if err == nil {
		err = json.Unmarshal(text, &out)
	}
	return out, err
}

const (
	listToolsTool   = "tools_list"
	createTokenTool = "token_create"
	listTokensTool  = "token_list"
	revokeTokenTool = "token_revoke"
	handOverTool    = "hand_over"
)

type (
	nothing struct{}
	tokenID struct {
		ID string `json:"id"`
	}
)

// List describes the tools of the owner's catalogue.
func (c *Client) List(ctx context.Context) (mcp.Listing, error) {
	return CallLocal[mcp.Listing](ctx, c, listToolsTool, nothing{})
}

// CreateToken is as [accounts.Store.CreateToken].
func (c *Client) CreateToken(ctx context.Context, request accounts.TokenRequest) (accounts.IssuedToken, error) {
	return CallLocal[accounts.IssuedToken](ctx, c, createTokenTool, request)
}

// ListTokens is as [accounts.Store.ListTokens].
func (c *Client) ListTokens(ctx context.Context) ([]accounts.Token, error) {
	return CallLocal[[]accounts.Token](ctx, c, listTokensTool, nothing{})
}

// RevokeToken is as [accounts.Store.RevokeToken].
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	_, err := CallLocal[nothing](ctx, c, revokeTokenTool, tokenID{id})
	return err
}

// operations are the local tools that every owner has.
func (o *owner) operations() []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: listToolsTool, ReadOnly: true}, o.listTools),
		mcp.Declare(mcp.Spec{Name: createTokenTool}, o.createToken),
		mcp.Declare(mcp.Spec{Name: listTokensTool, ReadOnly: true}, o.listTokens),
		mcp.Declare(mcp.Spec{Name: revokeTokenTool}, o.revokeToken),
		mcp.Declare(mcp.Spec{Name: handOverTool, ReadOnly: true}, o.handOver),
	}
}

func (o *owner) listTools(_ context.Context, caller *access.Caller, _ nothing) (mcp.Listing, error) {
	return o.backend.Catalogue.List(caller), nil
}

func (o *owner) createToken(_ context.Context, caller *access.Caller, request accounts.TokenRequest) (accounts.IssuedToken, error) {
	// The local owner is in no store, but has change branches under its name too.
	if strings.EqualFold(request.Name, caller.Name) {
		return accounts.IssuedToken{}, fault.New(fault.Conflict, "%s is your own name on this site. Give the agent another, such as %[1]s-agent.", caller.Name)
	}
	return o.backend.Accounts.CreateToken(request)
}

func (o *owner) listTokens(context.Context, *access.Caller, nothing) ([]accounts.Token, error) {
	return o.backend.Accounts.ListTokens(), nil
}

func (o *owner) revokeToken(_ context.Context, _ *access.Caller, token tokenID) (nothing, error) {
	return nothing{}, o.backend.Accounts.RevokeToken(token.ID)
}

// handOver is a server asking for the site.
func (o *owner) handOver(context.Context, *access.Caller, nothing) (nothing, error) {
	if o.isServer {
		return nothing{}, fault.New(fault.Conflict, "This site is already served at %s. Use that server, or stop it first.", o.serverURL)
	}
	go func() { // retiring waits for this very call
		if err := o.retire(); err != nil {
			o.logger.Error("hand the site over", "error", err)
		}
	}()
	return nothing{}, nil
}
