package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"

// Secure sets a content security policy, and the headers that every private page needs.
func Secure(header http.Header, policy string) {
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin") // with no-referrer, forms would be posted with Origin: null
	header.Set("Cache-Control", "no-store")
}

func pagePolicy(formTargets []string) string {
	allowed := policy
	for _, target := range formTargets {
		if u, err := url.Parse(target); err == nil && u.Scheme != "" {
			allowed += " " + source(u)
		}
	}
	return allowed
}

func withFrames(policy, origin string) string {
	u, err := url.Parse(origin)
	if err != nil || origin == "" {
		return policy
	}
	return strings.Replace(policy, "frame-src 'self'", "frame-src 'self' "+source(u), 1)
}

var plainHost = regexp.MustCompile(`^(\*\.)?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*(:[0-9]+)?$`)

// source names a URL's origin in a policy. The grammar has no way to write an
// IPv6 address or an app's own address, so for those the scheme must do.
func source(u *url.URL) string {
	if (u.Scheme == "http" || u.Scheme == "https") && plainHost.MatchString(u.Host) {
		return u.Scheme + "://" + u.Host
	}
	return u.Scheme + ":"
}
