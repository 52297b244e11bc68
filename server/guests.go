package server

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
)

// GuestRoute serves POST /api/tools/{name} for tools that may arrive after the server has started.
func GuestRoute(find func(name string) (*mcp.Tool, error)) Route {
	return Route{Method: http.MethodPost, Path: apiBase + "/tools/{name}", Handle: func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
		tool, err := find(r.PathValue("name"))
		if err != nil {
			return err
		}
		return toolEndpoint{tool: tool}.serve(w, r, caller)
	}}
}
