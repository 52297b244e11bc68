package sitetest

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

// Browser sends requests with cookies and no token. It follows no redirect.
type Browser struct {
	// Cookie is the session that SignedIn gave it, to hand to a real browser.
	Cookie *http.Cookie
	client *Client
}

// Visitor returns a browser that is not signed in.
func (s *Site) Visitor() *Browser {
	jar, _ := cookiejar.New(nil) // it cannot fail
	return &Browser{client: &Client{site: s, http: &http.Client{
		Transport: s.server.Client().Transport, Jar: jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}}
}

// SignedIn adds a person, and returns their browser.
func (s *Site) SignedIn(name string, role access.Role) *Browser {
	s.T.Helper()
	link, err := s.App.Accounts.Invite(accounts.Invitation{Name: name, Role: role})
	if err != nil {
		s.T.Fatal(err)
	}
	session, err := s.App.Accounts.SignInWithLink(link.Secret, "")
	if err != nil {
		s.T.Fatal(err)
	}
	b := s.Visitor()
	b.Cookie = s.App.Sessions().Cookie(session)
	b.client.http.Jar.SetCookies(&url.URL{Scheme: "http", Host: s.server.Listener.Addr().String()}, []*http.Cookie{b.Cookie})
	return b
}

// Page is a reply to a browser.
type Page struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request to a path of the site. Headers are given as name, value, name, value.
func (b *Browser) Do(method, path string, body []byte, headers ...string) Page {
	b.client.site.T.Helper()
	reply, data := b.client.Do(method, path, body, headers...) //nolint:bodyclose // Do has closed it
	return Page{reply.StatusCode, reply.Header, string(data)}
}

// Get opens a page.
func (b *Browser) Get(path string, headers ...string) Page {
	b.client.site.T.Helper()
	return b.Do(http.MethodGet, path, nil, headers...)
}

// Post submits a form.
func (b *Browser) Post(path string, form url.Values, headers ...string) Page {
	b.client.site.T.Helper()
	return b.Do(http.MethodPost, path, []byte(form.Encode()), append([]string{"Content-Type", "application/x-www-form-urlencoded"}, headers...)...)
}
