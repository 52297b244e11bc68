package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/galley-cms/galley/mcp"
)

// origins keeps web pages from reaching the MCP endpoint through a visitor's
// browser, directly or by DNS rebinding.
type origins struct {
	// public is nil if no public URL is set.
	public *url.URL
}

func parseOrigins(publicURL string) (origins, error) {
	if publicURL == "" {
		return origins{}, nil
	}
	public, err := url.Parse(publicURL)
	if err != nil || public.Hostname() == "" || public.Scheme != "http" && public.Scheme != "https" {
		return origins{}, fmt.Errorf("the public URL %q must look like https://cms.example.com", publicURL)
	}
	return origins{public}, nil
}

func (o origins) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r := c.Request(); o.allowsHost(r) && o.allowsOrigin(r.Header.Get("Origin")) {
			return next(c)
		}
		sendFailure(c.Response(), http.StatusForbidden, mcp.Failure{
			Code:    forbidden,
			Message: "The request's Host or Origin is not this server's. Behind a proxy, start galley serve with --public-url.",
		})
		return nil
	}
}

// allowsHost takes any name on a socket that is meant to be reached from
// elsewhere. On loopback, a foreign name is a proxy's or an attacker's.
func (o origins) allowsHost(r *http.Request) bool {
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && !local.IP.IsLoopback() {
		return true
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	return IsLoopback(host) || o.public != nil && strings.EqualFold(host, o.public.Hostname())
}

// allowsOrigin takes requests with no Origin, which come from no browser.
func (o origins) allowsOrigin(header string) bool {
	if header == "" {
		return true
	}
	origin, err := url.Parse(header)
	return err == nil && (IsLoopback(origin.Hostname()) || o.public != nil && SameOrigin(origin, o.public))
}

// BaseURL is the origin of every URL that the server advertises: its public
// URL, or without one the address that this client used, be that localhost or
// 127.0.0.1. Forwarding headers are never believed, and a browser's own host
// name is never told.
func BaseURL(publicURL string, r *http.Request) string {
	if publicURL == "" {
		return "http://" + sharedHost(r.Host)
	}
	return strings.TrimSuffix(publicURL, "/")
}

// SameOrigin reports whether two URLs agree in scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return originOf(a) == originOf(b) }

func originOf(u *url.URL) string {
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// IsLoopback reports whether a host, without a port, names this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
