package signin

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
)

// showWelcome does not use the link up, since mail filters and chat previews open links.
func (p *pages) showWelcome(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	return p.renderWelcome(w, r, r.FormValue("link"), nil)
}

func (p *pages) renderWelcome(w http.ResponseWriter, r *http.Request, link string, refusal error) error {
	holder, err := p.accounts.LinkHolder(link)
	if err != nil {
		return p.renderSignIn(w, r, form{}, err)
	}
	shown := form{Name: holder.ShownName(), Link: link, HasPassword: p.accounts.HasPassword(holder.Name)}
	return p.render(w, r, welcomePage, "Welcome", shown, refusal)
}

func (p *pages) useLink(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	link, password := r.PostFormValue("link"), r.PostFormValue("password")
	if r.PostFormValue("action") == "skip" {
		password = ""
	}
	session, err := p.accounts.SignInWithLink(link, password)
	if err != nil {
		return p.renderWelcome(w, r, link, err)
	}
	return p.enter(w, r, session, homePath)
}
