package tour

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/mcp"
)

// RouteFor returns the first of a tool's own routes that can carry the arguments, or else the one that every tool has.
func RouteFor(tool *mcp.Tool, arguments M) mcp.Route {
	for _, route := range tool.Routes {
		fits := !slices.ContainsFunc(route.Parameters(), func(name string) bool { return arguments[name] == nil })
		for name, fixed := range route.Fixed {
			fits = fits && asText(arguments[name]) == fixed
		}
		if fits {
			return route
		}
	}
	return tool.AllRoutes()[0]
}

// Request puts arguments where a REST client would. The body is nil if the route takes none.
func Request(route mcp.Route, arguments M) (path string, body M) {
	path, rest := route.Path, maps.Clone(arguments)
	for _, name := range route.Parameters() {
		path = strings.Replace(path, "{"+name+"}", url.PathEscape(asText(rest[name])), 1)
		delete(rest, name)
	}
	for name := range route.Fixed {
		delete(rest, name)
	}
	if route.Method != http.MethodGet && route.Method != http.MethodDelete {
		return path, rest
	}
	query := url.Values{}
	for name, v := range rest {
		query.Set(route.QueryName(name), asText(v))
	}
	return path + "?" + query.Encode(), nil
}

// Body returns an object as a request's body, which is empty for nil.
func Body(object M) io.Reader {
	if object == nil {
		return http.NoBody
	}
	return bytes.NewReader([]byte(asText(object)))
}

func asText(v any) string {
	if text, is := v.(string); is {
		return text
	}
	text, _ := json.Marshal(v) // a literal, or what was decoded from JSON
	return string(text)
}
