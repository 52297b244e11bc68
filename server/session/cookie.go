package session

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/accounts"
)

const sessionCookie = "session"

// Cookie returns the cookie that carries a session.
func (m Manager) Cookie(session string) *http.Cookie {
	return m.cookie(sessionCookie, session, accounts.SessionLifetime)
}

// Remember sets another cookie, on the same terms as the session's.
func (m Manager) Remember(w http.ResponseWriter, name, value string, lifetime time.Duration) {
	http.SetCookie(w, m.cookie(name, value, lifetime))
}

// Forget removes a cookie.
func (m Manager) Forget(w http.ResponseWriter, name string) { m.Remember(w, name, "", -time.Second) }

// Read returns a cookie's value, or "".
func (m Manager) Read(r *http.Request, name string) string {
	cookie, err := r.Cookie(m.cookie(name, "", 0).Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// cookie is Lax because OAuth clients and providers send people here from
// elsewhere. Browsers share cookies among a host's ports, so the name holds the
// port; its prefix keeps a sibling domain from planting one.
func (m Manager) cookie(name, value string, lifetime time.Duration) *http.Cookie {
	name = "galley_" + name
	if site, err := url.Parse(m.URL()); err == nil && site.Port() != "" {
		name += "_" + site.Port()
	}
	secure := strings.HasPrefix(m.URL(), "https:")
	if secure {
		name = "__Host-" + name
	}
	return &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: int(lifetime.Seconds()), HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode}
}
