// Package session knows people by a cookie. Only the routes that it wraps read
// that cookie, so it opens neither MCP nor the REST API.
package session

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server"
)

// Pages that others link or post to.
const (
	// SignInPath takes ?next=, a path to go on to.
	SignInPath = "/admin/sign-in"
	// SignOutPath takes a POST.
	SignOutPath = "/admin/sign-out"
	// PasswordPath lets people change their own.
	PasswordPath = "/admin/password"
)

// Manager guards the routes that browsers use.
type Manager struct {
	Accounts *accounts.Store
	// URL returns where browsers reach the site.
	URL func() string
}

// Require returns the route for people who are signed in. Its handler gets the
// person, as [accounts.Store.Session] describes them. Without a session, a GET
// is sent to the sign-in page; any other request gets 401, so that the browser
// keeps what was typed.
func (m Manager) Require(route server.Route) server.Route {
	handle := route.Handle
	route.Handle = func(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
		switch {
		case person != nil:
			return handle(w, r, person)
		case r.Method == http.MethodGet || r.Method == http.MethodHead:
			http.Redirect(w, r, SignInPath+"?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusFound)
			return nil
		}
		return fault.New(fault.NotAuthenticated, "You are signed out. Sign in at %s in another tab, then send this again.", SignInPath)
	}
	return m.Allow(route)
}

// Allow is Require for a route that strangers may use too; for them the caller
// is nil. Both refuse a Bearer token, and a post from another site.
func (m Manager) Allow(route server.Route) server.Route {
	handle := route.Handle
	route.Public = true
	route.Handle = func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		if scheme, _, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			return fault.New(fault.InsufficientPermissions, "This needs a person who is signed in; no token can do it. Open it in a browser.")
		}
		if m.isCrossSite(r) {
			return fault.New(fault.InsufficientPermissions, "The request came from another site, so nothing was done. Open %s/admin and try from there.", m.URL())
		}
		w.Header().Set("Cache-Control", "no-store")
		return handle(w, r, m.Accounts.Session(m.Read(r, sessionCookie)))
	}
	return route
}

// isCrossSite trusts the site's own URL, since a proxy may have rewritten Host.
func (m Manager) isCrossSite(r *http.Request) bool {
	return new(http.CrossOriginProtection).Check(r) != nil && r.Header.Get("Origin") != m.URL()
}

// Start gives the browser a session that the accounts have issued.
func (m Manager) Start(w http.ResponseWriter, session string) {
	http.SetCookie(w, m.Cookie(session))
}

// End signs the browser out.
func (m Manager) End(w http.ResponseWriter, r *http.Request) error {
	m.Forget(w, sessionCookie)
	return m.Accounts.EndSession(m.Read(r, sessionCookie))
}
