package signin

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server"
)

const (
	providerPath = "/admin/oidc"
	callbackPath = providerPath + "/callback"

	attemptCookie   = "oidc"
	attemptLifetime = 10 * time.Minute
)

// attempt is a sign-in under way. A cookie holds it, which ties it to the
// browser that began it and costs the server nothing.
type attempt struct{ state, nonce, verifier, next string }

func (a attempt) encode() string {
	return url.Values{"state": {a.state}, "nonce": {a.nonce}, "verifier": {a.verifier}, "next": {a.next}}.Encode()
}

func decodeAttempt(cookie string) attempt {
	values, _ := url.ParseQuery(cookie) // what is malformed has no state
	return attempt{values.Get("state"), values.Get("nonce"), values.Get("verifier"), values.Get("next")}
}

func (p *pages) callback(r *http.Request) string {
	return server.BaseURL(p.accounts.PublicURL(), r) + callbackPath
}

func (p *pages) leaveForProvider(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	sent := attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier(), r.FormValue("next")}
	config, err := p.provider.config(r.Context(), p.callback(r))
	if err != nil {
		return p.providerFailed(w, r, sent, err)
	}
	p.sessions.Remember(w, attemptCookie, sent.encode(), attemptLifetime)
	http.Redirect(w, r, config.AuthCodeURL(sent.state, oidc.Nonce(sent.nonce), oauth2.S256ChallengeOption(sent.verifier)), http.StatusFound)
	return nil
}

func (p *pages) returnFromProvider(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
	sent := decodeAttempt(p.sessions.Read(r, attemptCookie))
	p.sessions.Forget(w, attemptCookie)
	if sent.state == "" || r.FormValue("state") != sent.state || r.FormValue("code") == "" {
		return p.renderSignIn(w, r, form{Next: sent.next}, fault.New(fault.NotAuthenticated, "The sign-in was cancelled, took too long or began in another browser. Try again."))
	}
	identity, email, err := p.provider.identify(r.Context(), p.callback(r), r.FormValue("code"), sent)
	if err != nil {
		return p.providerFailed(w, r, sent, err)
	}
	session, err := p.accounts.SignInWithIdentity(identity, email)
	if err != nil {
		return p.renderSignIn(w, r, form{Next: sent.next}, err)
	}
	return p.enter(w, r, session, sent.next)
}

func (p *pages) providerFailed(w http.ResponseWriter, r *http.Request, sent attempt, err error) error {
	p.log.WarnContext(r.Context(), "sign in with OpenID Connect", "issuer", p.provider.Issuer, "error", err)
	return p.renderSignIn(w, r, form{Next: sent.next}, fault.New(fault.NotAuthenticated, "Signing in with %s did not work. Try again; the server's log has the cause.", p.provider.host))
}
