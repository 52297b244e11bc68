package signin

import (
	"net/http"
	"net/url"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server"
)

// move takes a browser to a host name of its own, before it signs in.
//
// A browser sends a cookie to every port of its host, so on 127.0.0.1 any program with a page could have the session.
// No other program can learn this name: each visitor is offered a new one, and the browser keeps its first in
// localStorage, which does go by the port. Without scripts it takes the new one, and so signs in again.
type move struct {
	// From is the shared host as the server saw it. Behind a proxy the browser sees another, and stays.
	From string
	// To is the same page under a new name.
	To string
}

// moveFor returns nil if the browser is to sign in where it is.
func (p *pages) moveFor(r *http.Request) *move {
	site, err := url.Parse(server.BaseURL(p.accounts.PublicURL(), r))
	if err != nil || site.Scheme != "http" || site.Host != r.Host {
		return nil
	}
	own := server.NewOwnHost(r.Host)
	if own == "" || r.Method != http.MethodGet || !server.KnowsLocalhost(r) {
		return nil
	}
	return &move{From: site.Hostname(), To: "http://" + own + r.URL.RequestURI()}
}

type handler = func(http.ResponseWriter, *http.Request, *access.Caller) error

// afterMove is for a step that could sign a browser in without showing it a page, and so where it is.
func (p *pages) afterMove(step handler) handler {
	return func(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
		if p.moveFor(r) != nil {
			return p.renderSignIn(w, r, form{}, nil)
		}
		return step(w, r, person)
	}
}
