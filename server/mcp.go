package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

func (s *Server) mountMCP() {
	transport := mcp.NewHTTP(s.options.Catalogue, mcp.Options{Version: s.options.Version, Logger: s.options.Logger})
	handle := func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			return echo.ErrMethodNotAllowed
		}
		body, err := readBody(r)
		if err != nil {
			return err
		}
		transport.Serve(w, r, caller, body)
		return nil
	}
	// There is no stream to GET and no session to DELETE, but clients that
	// probe with them must learn that a token is needed.
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		for _, path := range []string{"/mcp", apiBase + "/mcp"} {
			s.mount(Route{Method: method, Path: path, Handle: handle}, s.origins.guard, s.challenge(path))
		}
	}
}

// ResourceMetadataPath is where a client learns how to get a token (RFC 9728).
const ResourceMetadataPath = "/.well-known/oauth-protected-resource"

// challenge makes a 401 point to the metadata of the endpoint that was called.
func (s *Server) challenge(path string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			err := next(c)
			if invalid := fault.Is(err, fault.InvalidToken); invalid || fault.Is(err, fault.NotAuthenticated) {
				metadata := BaseURL(s.options.PublicURL, c.Request()) + ResourceMetadataPath
				if c.Path() != emdashPrefix+path { // whose metadata has no suffix, as in EmDash
					metadata += path
				}
				challenge := `Bearer resource_metadata="` + metadata + `"`
				if invalid {
					challenge += `, error="invalid_token"`
				}
				c.Response().Before(func() { c.Response().Header().Set("WWW-Authenticate", challenge) })
			}
			return err
		}
	}
}
