package oauth

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/galley-cms/galley/server"
)

// browserSchemes are handled by a browser itself, so no app can own them.
var browserSchemes = []string{"about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "view-source", "ws", "wss"}

// isSafeRedirect reports whether a code sent to uri reaches an app, and nobody on the way.
func isSafeRedirect(uri string) bool {
	u, err := url.Parse(uri)
	if err != nil || len(uri) > maxRedirectBytes || u.User != nil || u.Opaque != "" || strings.ContainsAny(uri, `#\ `) {
		return false
	}
	switch u.Scheme {
	case "https":
		return u.Hostname() != ""
	case "http":
		return server.IsLoopback(u.Hostname())
	}
	return u.Scheme != "" && !slices.Contains(browserSchemes, u.Scheme)
}

// isRegistered compares exactly, but for the port on loopback, which an app
// learns only when it starts to listen (RFC 8252).
func isRegistered(uri string, registered []string) bool {
	return isSafeRedirect(uri) && slices.ContainsFunc(registered, func(known string) bool { return withoutLoopbackPort(known) == withoutLoopbackPort(uri) })
}

// withoutLoopbackPort takes a safe redirect.
func withoutLoopbackPort(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "http" {
		return uri
	}
	u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	u.Path = cmp.Or(u.Path, "/")
	return u.String()
}

// destination tells a person where a safe redirect leads. Unlike the app's name,
// that cannot be made up.
func destination(uri string) string {
	u, _ := url.Parse(uri) // it is safe, so it parses
	switch u.Scheme {
	case "https":
		return asciiHost(u)
	case "http":
		return "an app on this computer"
	}
	return "the app that opens " + u.Scheme + ": links"
}

// asciiHost shows up look-alike letters.
func asciiHost(u *url.URL) string {
	if host, err := idna.ToASCII(u.Host); err == nil {
		return host
	}
	return u.Host
}

func withQuery(uri string, values url.Values) string {
	if strings.Contains(uri, "?") {
		return uri + "&" + values.Encode()
	}
	return uri + "?" + values.Encode()
}
