package signin

import (
	"net/http"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server/throttle"
)

func (p *pages) renderSignIn(w http.ResponseWriter, r *http.Request, shown form, err error) error {
	return p.render(w, r, signInPage, "Sign in", shown, err)
}

func (p *pages) showSignIn(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	if person != nil {
		http.Redirect(w, r, localPath(r.FormValue("next")), http.StatusFound)
		return nil
	}
	return p.renderSignIn(w, r, form{Next: r.FormValue("next")}, nil)
}

func (p *pages) signIn(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	shown := form{Name: strings.TrimSpace(r.PostFormValue("name")), Next: r.PostFormValue("next")}
	session, err := p.throttled(r, shown.Name, func() (string, error) {
		return p.accounts.SignInWithPassword(shown.Name, r.PostFormValue("password"))
	})
	if err != nil {
		return p.renderSignIn(w, r, shown, err)
	}
	return p.enter(w, r, session, shown.Next)
}

// throttled counts a wrong password against the name, whether or not anyone has
// it, and against the sender.
func (p *pages) throttled(r *http.Request, name string, attempt func() (string, error)) (session string, err error) {
	name, address := strings.ToLower(name), throttle.Address(r, p.accounts.PublicURL() != "")
	if !p.byAddress.Take(address) || !p.byName.Take(name) {
		return "", fault.New(fault.Busy, "There have been too many wrong passwords. Wait a minute, or ask an admin for a sign-in link.")
	}
	session, err = attempt()
	if !fault.Is(err, fault.NotAuthenticated) {
		p.byAddress.Refund(address)
		p.byName.Refund(name)
	}
	return session, err
}

func (p *pages) renderPassword(w http.ResponseWriter, r *http.Request, person *access.Caller, err error) error {
	shown := form{Name: person.Name, HasPassword: p.accounts.HasPassword(person.Name)}
	return p.render(w, r, passwordPage, "Your password", shown, err)
}

func (p *pages) showPassword(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	return p.renderPassword(w, r, person, nil)
}

func (p *pages) changePassword(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	session, err := p.throttled(r, person.Name, func() (string, error) {
		return p.accounts.ChangePassword(person.Name, r.PostFormValue("current"), r.PostFormValue("password"))
	})
	if err != nil {
		return p.renderPassword(w, r, person, err)
	}
	return p.enter(w, r, session, homePath)
}
