package signin

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
)

// showWelcome does not use the link up, since mail filters and chat previews open links.
func (p *pages) showWelcome(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	return p.renderWelcome(w, r.FormValue("link"), nil)
}

func (p *pages) renderWelcome(w http.ResponseWriter, link string, refusal error) error {
	holder, err := p.accounts.LinkHolder(link)
	if err != nil {
		return p.renderSignIn(w, form{}, err)
	}
	return p.render(w, welcomePage, "Welcome", form{Name: holder.ShownName(), Link: link, HasPassword: p.accounts.HasPassword(holder.Name)}, refusal)
}

func (p *pages) useLink(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	link, password := r.PostFormValue("link"), r.PostFormValue("password")
	if r.PostFormValue("action") == "skip" {
		password = ""
	}
	session, err := p.accounts.SignInWithLink(link, password)
	if err != nil {
		return p.renderWelcome(w, link, err)
	}
	return p.enter(w, r, session, homePath)
}
