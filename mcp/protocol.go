package mcp

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// Options are what both transports need.
type Options struct {
	// Version is Galley's own, shown to clients.
	Version string
	// Logger defaults to slog's.
	Logger *slog.Logger
}

func (o Options) logger() *slog.Logger { return cmp.Or(o.Logger, slog.Default()) }

// backend answers the methods whose outcome depends on who asks.
type backend interface {
	list(ctx context.Context) []Descriptor
	// call returns a tool's result, and the family that decides its form.
	call(ctx context.Context, name string, arguments []byte) (string, Family, error)
}

// mcp-go answers a call to a tool that is unknown or filtered out with an
// uncoded "not found". So it is given one tool, which takes every call, and
// hooks supply the real list and carry the real name.
const dispatcher = "dispatch"

type requestedTool string

var errInternal = errors.New("internal error")

func newProtocol(instructions, guide string, b backend, options Options) *mcpserver.MCPServer {
	hooks := &mcpserver.Hooks{}
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcpgo.ListToolsRequest, result *mcpgo.ListToolsResult) {
		result.Tools = advertise(b.list(ctx))
	})
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcpgo.CallToolRequest) {
		// Arguments is free: it has rounded big integers, so RawArguments is what we read.
		request.Params.Name, request.Params.Arguments = dispatcher, requestedTool(request.Params.Name)
	})
	server := mcpserver.NewMCPServer("galley", cmp.Or(options.Version, "dev"),
		mcpserver.WithInstructions(withGuide(instructions, guide)), mcpserver.WithToolCapabilities(false), mcpserver.WithHooks(hooks))
	offerGuide(server, guide)
	server.AddTool(mcpgo.NewTool(dispatcher), func(ctx context.Context, request mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
		name := string(request.Params.Arguments.(requestedTool))
		text, family, err := b.call(ctx, name, request.Params.RawArguments)
		if err == nil {
			return family.toolResult(text)
		}
		if failure := Explain(ctx, options.logger(), name, err); failure != nil {
			return failure.toolResult(), nil
		}
		return nil, errInternal
	})
	return server
}

func (f *Failure) toolResult() *mcpgo.CallToolResult {
	result := mcpgo.NewToolResultError(f.Fault().Error())
	result.Meta = &mcpgo.Meta{AdditionalFields: map[string]any{"code": f.Code}}
	if f.Details != nil {
		result.Meta.AdditionalFields["details"] = f.Details
	}
	return result
}

func advertise(descriptors []Descriptor) []mcpgo.Tool {
	tools := make([]mcpgo.Tool, len(descriptors))
	for i, d := range descriptors {
		tools[i] = mcpgo.Tool{Name: d.Name, Description: d.Description, RawInputSchema: []byte(d.InputSchema), RawOutputSchema: []byte(d.OutputSchema), Annotations: d.hints()}
		if d.Family != GenoaCMS { // whose titles only repeat the names
			tools[i].Title = d.Title
		}
	}
	return tools
}
