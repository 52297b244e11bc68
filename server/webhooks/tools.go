package webhooks

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
)

// The names of the command line's tools.
const (
	AddTool    = "webhook_add"
	ListTool   = "webhook_list"
	RemoveTool = "webhook_remove"
)

// Named is the input of RemoveTool.
type Named struct {
	Name string `json:"name"`
}

// LocalTools are for the command line alone: a token must never choose what the server calls.
func (w *Webhooks) LocalTools() []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: AddTool}, func(_ context.Context, _ *access.Caller, in Target) (Added, error) { return w.Add(in) }),
		mcp.Declare(mcp.Spec{Name: ListTool, ReadOnly: true}, func(context.Context, *access.Caller, struct{}) ([]Listed, error) { return w.List(), nil }),
		mcp.Declare(mcp.Spec{Name: RemoveTool}, func(_ context.Context, _ *access.Caller, in Named) (struct{}, error) {
			return struct{}{}, w.Remove(in.Name)
		}),
	}
}
