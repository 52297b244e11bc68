package server

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/buffers"
)

func (s *Server) mountREST() {
	for _, tool := range s.options.Catalogue.Tools() {
		for _, route := range tool.AllRoutes() {
			s.mount(toolRoute(tool, route))
		}
	}
}

// RESTOnly returns the routes of tools that are in no catalogue, and so cost an agent nothing.
func RESTOnly(tools ...*mcp.Tool) (routes []Route) {
	for _, tool := range tools {
		for _, route := range tool.Routes {
			routes = append(routes, toolRoute(tool, route))
		}
	}
	return routes
}

func toolRoute(tool *mcp.Tool, route mcp.Route) Route {
	endpoint := toolEndpoint{tool, route, route.Parameters()}
	return Route{Method: route.Method, Path: apiBase + route.Path, Handle: endpoint.serve}
}

type toolEndpoint struct {
	tool       *mcp.Tool
	route      mcp.Route
	parameters []string
}

// serve takes arguments from the path, the query and the body. None overrides
// another: where two disagree, the call is refused.
func (e toolEndpoint) serve(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.New(fault.Validation, "The query string is malformed (%v). Percent-encode its values.", err)
	}
	for alias, name := range e.route.Aliases {
		if texts, given := query[alias]; given {
			query[name] = append(query[name], texts...)
			delete(query, alias)
		}
	}
	path := make(map[string][]string, len(e.parameters))
	for name, text := range e.route.Fixed {
		path[name] = []string{text}
	}
	for _, name := range e.parameters {
		path[name] = []string{r.PathValue(name)}
	}
	body, err := readBody(r)
	if err != nil {
		return err
	}
	out := buffers.Get()
	defer buffers.Put(out)
	out.WriteString(`{"success":true,"data":`)
	err = mcp.ViaREST.Call(r.Context(), e.tool, caller, out, e.tool.Input.FromText(path), e.tool.Input.FromText(query), body)
	if err != nil {
		return err
	}
	out.WriteByte('}')
	if r.Method == http.MethodGet {
		sendRead(w, r, out.Bytes())
	} else {
		send(w, cmp.Or(e.route.Status, http.StatusOK), out.Bytes())
	}
	return nil
}

// readBody relies on mount having limited the body.
func readBody(r *http.Request) ([]byte, error) {
	if r.ContentLength == 0 {
		return nil, nil
	}
	body := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
	_, err := body.ReadFrom(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		return nil, fault.New(fault.InvalidJSON, "The request's body was cut short. Send it again.")
	}
	return body.Bytes(), err
}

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
