// Package signin has the pages on which people sign in: with a one-time link, a
// password or an OpenID provider.
package signin

import (
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/throttle"
	"github.com/galley-cms/galley/server/web"
)

//go:embed pages
var files embed.FS

var (
	signInPage   = web.Parse(files, nil, "pages/sign-in.html", "pages/parts.html")
	welcomePage  = web.Parse(files, nil, "pages/welcome.html", "pages/parts.html")
	passwordPage = web.Parse(files, nil, "pages/password.html", "pages/parts.html")
)

const (
	homePath     = "/admin"
	maxFormBytes = 32 << 10
)

type pages struct {
	sessions session.Manager
	accounts *accounts.Store
	// provider is nil if there is none.
	provider          *provider
	log               *slog.Logger
	byName, byAddress *throttle.Limiter
}

// Routes returns the pages. The zero OpenID offers no provider.
func Routes(sessions session.Manager, openID OpenID, log *slog.Logger) ([]server.Route, error) {
	p := &pages{
		sessions: sessions, accounts: sessions.Accounts, log: log,
		byName:    throttle.New(5, time.Minute, sessions.Accounts.Now),
		byAddress: throttle.New(20, 15*time.Second, sessions.Accounts.Now),
	}
	routes := []server.Route{
		sessions.Allow(server.Route{Method: http.MethodGet, Path: session.SignInPath, Handle: p.showSignIn}),
		sessions.Allow(server.Route{Method: http.MethodPost, Path: session.SignInPath, MaxBodyBytes: maxFormBytes, Handle: p.signIn}),
		sessions.Allow(server.Route{Method: http.MethodPost, Path: session.SignOutPath, Handle: p.signOut}),
		sessions.Allow(server.Route{Method: http.MethodGet, Path: accounts.LinkPath, Handle: p.showWelcome}),
		sessions.Allow(server.Route{Method: http.MethodPost, Path: accounts.LinkPath, MaxBodyBytes: maxFormBytes, Handle: p.useLink}),
		sessions.Require(server.Route{Method: http.MethodGet, Path: session.PasswordPath, Handle: p.showPassword}),
		sessions.Require(server.Route{Method: http.MethodPost, Path: session.PasswordPath, MaxBodyBytes: maxFormBytes, Handle: p.changePassword}),
	}
	if openID == (OpenID{}) {
		return routes, nil
	}
	var err error
	p.provider, err = newProvider(openID)
	return append(routes,
		sessions.Allow(server.Route{Method: http.MethodGet, Path: providerPath, Handle: p.afterMove(p.leaveForProvider)}),
		sessions.Allow(server.Route{Method: http.MethodGet, Path: callbackPath, Handle: p.afterMove(p.returnFromProvider)})), err
}

// form is what the pages show.
type form struct {
	Problem, Name, Next, Link string
	// Provider is the OpenID provider's host, if there is one.
	Provider    string
	HasPassword bool
	Move        *move
}

// MinLength is that of a password.
func (form) MinLength() int { return accounts.MinPasswordLength }

// render shows a page, with the fault that it is shown again for, if any.
func (p *pages) render(w http.ResponseWriter, r *http.Request, page *web.Template, title string, shown form, err error) error {
	status := http.StatusOK
	if refusal, is := errors.AsType[*fault.Error](err); is {
		shown.Problem, status = refusal.Message, refusal.Code.Status()
		if refusal.Code == fault.Busy {
			status = http.StatusTooManyRequests
		}
	} else if err != nil {
		return err
	}
	if p.provider != nil {
		shown.Provider = p.provider.host
	}
	shown.Move = p.moveFor(r)
	return page.Render(w, web.Page{Title: title, Status: status, Data: shown})
}

func (p *pages) enter(w http.ResponseWriter, r *http.Request, session, next string) error {
	p.sessions.Start(w, session)
	http.Redirect(w, r, localPath(next), http.StatusSeeOther)
	return nil
}

// localPath keeps ?next= from leading to another site. Browsers read a
// backslash as a slash.
func localPath(next string) string {
	if _, err := url.Parse(next); err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return homePath
	}
	return next
}

func (p *pages) signOut(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	if err := p.sessions.End(w, r); err != nil {
		return err
	}
	http.Redirect(w, r, session.SignInPath, http.StatusSeeOther)
	return nil
}
