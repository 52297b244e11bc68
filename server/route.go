package server

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

// Route is a plain HTTP endpoint, for what is not a JSON tool.
type Route struct {
	Method string
	// Path may hold {name} segments and end in {name...}; Request.PathValue
	// returns them unescaped. A path below /api is served below /_emdash/api too.
	Path string
	// Public lets anyone in, and makes the caller nil.
	Public bool
	// MaxBodyBytes replaces the server's limit.
	MaxBodyBytes int64
	// Handle's error is sent in the REST envelope, if nothing was written yet.
	Handle func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error
	// Stream takes the place of Handle for a reply that may outlast the caller's rights.
	Stream func(w http.ResponseWriter, r *http.Request, caller *access.Caller, again Reauthenticate) error
}

// Reauthenticate returns a request's caller as they are now, or the fault that a new request would get.
type Reauthenticate func() (*access.Caller, error)

const apiBase, emdashPrefix = "/api", "/_emdash"

func (s *Server) mount(route Route, middleware ...echo.MiddlewareFunc) {
	pattern := parsePattern(route.Path)
	limit := cmp.Or(route.MaxBodyBytes, s.options.MaxBodyBytes)
	handler := func(c echo.Context) (err error) {
		r := c.Request()
		if !pattern.bind(r, c.ParamValues()) {
			return echo.ErrNotFound
		}
		var caller *access.Caller
		if !route.Public {
			caller, err = s.authenticate(r)
			if err != nil {
				return err
			}
			if err := s.quota.Count(caller.TokenID); err != nil {
				return err
			}
		}
		if r.ContentLength > limit {
			return &http.MaxBytesError{Limit: limit}
		}
		if r.ContentLength < 0 {
			r.Body = http.MaxBytesReader(c.Response().Writer, r.Body, limit)
		}
		if route.Stream != nil {
			return route.Stream(c.Response(), r, caller, func() (*access.Caller, error) { return s.authenticate(r) })
		}
		if caller != nil {
			turn, err := s.awaitTurn(r, caller, route.MaxBodyBytes == 0)
			if err != nil {
				return err
			}
			defer turn.End()
		}
		return route.Handle(c.Response(), r, caller)
	}
	s.echo.Add(route.Method, pattern.echoPath, handler, middleware...)
	if strings.HasPrefix(route.Path, apiBase+"/") {
		s.echo.Add(route.Method, emdashPrefix+pattern.echoPath, handler, middleware...)
	}
}

func (s *Server) authenticate(r *http.Request) (*access.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, fault.New(fault.NotAuthenticated, "Send the header Authorization: Bearer <token>. The site's owner makes a token with galley token create.")
	}
	return s.options.Authenticate(strings.TrimSpace(token))
}

// pattern is a route's path in Echo's notation.
type pattern struct {
	echoPath string
	names    []string
	// endsOpen is true if the last parameter takes the rest of the path.
	endsOpen bool
}

func parsePattern(path string) pattern {
	var p pattern
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if !strings.HasPrefix(segment, "{") {
			continue
		}
		name, open := strings.CutSuffix(strings.Trim(segment, "{}"), "...")
		p.names, p.endsOpen, segments[i] = append(p.names, name), open, ":"+name
		if open {
			segments[i] = "*"
		}
	}
	p.echoPath = strings.Join(segments, "/")
	return p
}

// bind sets the request's path values, and reports whether Echo's match was a
// true one: it lets a last parameter swallow further segments. Echo matches the
// escaped path only if RawPath is set, so only then are values still escaped.
func (p pattern) bind(r *http.Request, values []string) bool {
	for i, name := range p.names {
		value := values[i]
		if open := p.endsOpen && i == len(p.names)-1; value == "" || !open && strings.Contains(value, "/") {
			return false
		}
		if r.URL.RawPath != "" {
			value, _ = url.PathUnescape(value) // net/http has refused bad escapes
		}
		r.SetPathValue(name, value)
	}
	return true
}
