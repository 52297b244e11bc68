// Package server puts a tool catalogue on HTTP, as MCP and as REST. It decides
// who is calling and how to reply; what a caller may do is the catalogue's affair.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/quota"
)

// maxRouteBytes is the limit of a plain route that names none.
const maxRouteBytes = 16 << 20

// Options configure a Server. Catalogue and Authenticate are required.
type Options struct {
	Catalogue *mcp.Catalogue
	// Authenticate returns the caller that a Bearer token stands for, or a fault.
	Authenticate func(token string) (*access.Caller, error)
	// PublicURL is where clients reach the server, if that is through a proxy.
	PublicURL string
	// Logger defaults to slog's. At the debug level it gets a line per request.
	Logger  *slog.Logger
	Version string
	// Health returns why the site cannot do its work, or nil.
	Health func() error
	// MaxBodyBytes limits the body of a tool's call; zero makes room for the
	// largest upload in base64.
	MaxBodyBytes int64
	// Quota limits each token.
	Quota quota.Limits
	// Routes are served beside the tools.
	Routes []Route
	// Elsewhere, if set, returns the handler of a request that is for another origin on the same port, or nil.
	Elsewhere func(*http.Request) http.Handler
}

// Server is an http.Handler.
type Server struct {
	options Options
	origins origins
	echo    *echo.Echo
	quota   *quota.Tokens
}

// New returns a server, or an error if PublicURL is not an HTTP origin.
func New(options Options) (*Server, error) {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	options.MaxBodyBytes = cmp.Or(options.MaxBodyBytes, mcp.MaxCallBytes)
	options.Version = cmp.Or(options.Version, "dev")
	origins, err := parseOrigins(options.PublicURL)
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, origins: origins, echo: echo.New(), quota: quota.New(options.Quota)}
	s.echo.HTTPErrorHandler = s.fail
	if options.Logger.Enabled(context.Background(), slog.LevelDebug) {
		s.echo.Use(s.logRequests)
	}
	s.mountMCP()
	s.mountREST()
	s.mountOpenAPI()
	s.mount(Route{Method: http.MethodGet, Path: "/healthz", Public: true, Handle: s.health})
	for _, route := range options.Routes {
		route.MaxBodyBytes = cmp.Or(route.MaxBodyBytes, min(options.MaxBodyBytes, maxRouteBytes))
		s.mount(route)
	}
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.options.Elsewhere != nil {
		if other := s.options.Elsewhere(r); other != nil {
			other.ServeHTTP(w, r)
			return
		}
	}
	s.echo.ServeHTTP(w, r)
}

// shutdownGrace is within the 30 seconds that service managers commonly allow.
const shutdownGrace = 20 * time.Second

// Serve answers on the listeners until ctx is done, then lets the requests under way finish.
func (s *Server) Serve(ctx context.Context, listeners ...net.Listener) error {
	web := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       5 * time.Minute,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelError),
	}
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { failed <- web.Serve(listener) }()
	}
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		return errors.Join(err, web.Close())
	}
	return nil
}

// logRequests names the route and not the URL, which may hold a signature.
func (s *Server) logRequests(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		s.options.Logger.Debug("request", "method", c.Request().Method, "route", c.Path(), "status", c.Response().Status, "took", time.Since(start))
		return nil
	}
}
