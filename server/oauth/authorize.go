package oauth

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

const codeLifetime = 10 * time.Minute

// code is an authorization code.
type code struct {
	consent             accounts.Consent
	redirect, challenge string
	expiresAt           time.Time
	spent               bool
	// grantID is what it was traded for.
	grantID string
}

// authorize serves the consent page and takes its answer; both have the request
// in their query. Anyone can register a redirect, so nobody is sent there
// without pressing a button, not even with an error.
func (a *authority) authorize(w http.ResponseWriter, r *http.Request, person *access.Caller) error {
	query := r.URL.Query()
	client, redirect, err := a.addressee(r.Context(), query)
	if refused, is := errors.AsType[*refusal](err); is {
		return showRefusal(w, refused, "", nil)
	} else if err != nil {
		return err
	}
	// Browsers apply form-action to every redirect that follows, and callbacks hand on to other hosts and to editors.
	targets := []string{redirect, "https:", "http:", "vscode:", "vscode-insiders:", "cursor:"}
	q, err := a.question(r, person, client)
	if refused, is := errors.AsType[*refusal](err); is {
		if r.Method == http.MethodGet {
			return showRefusal(w, refused, destination(redirect), targets)
		}
		return a.sendBack(w, r, redirect, url.Values{"error": {refused.Code}, "error_description": {refused.Description}})
	} else if err != nil {
		return err
	}
	q.Destination, q.IsLocal = destination(redirect), !strings.HasPrefix(redirect, "https:")
	answered, consent, err := q.ask(w, r, targets)
	switch {
	case !answered:
		return err
	case consent == nil:
		return a.sendBack(w, r, redirect, url.Values{"error": {accessDenied}})
	}
	secret := a.issueCode(&code{consent: *consent, redirect: redirect, challenge: query.Get("code_challenge")})
	return a.sendBack(w, r, redirect, url.Values{"code": {secret}})
}

func (a *authority) addressee(ctx context.Context, query url.Values) (client *accounts.Client, redirect string, err error) {
	if err := checkOnce(query); err != nil {
		return nil, "", err
	}
	client, err = a.client(ctx, query.Get("client_id"))
	if err != nil {
		return nil, "", err
	}
	redirect = query.Get("redirect_uri")
	if redirect == "" && len(client.RedirectURIs) == 1 {
		redirect = client.RedirectURIs[0]
	}
	if !isRegistered(redirect, client.RedirectURIs) {
		return nil, "", refuse(invalidRequest, "The app wants you sent to an address that it did not register. Remove this server from the app and add it again.")
	}
	return client, redirect, nil
}

func (a *authority) question(r *http.Request, person *access.Caller, client *accounts.Client) (*question, error) {
	query := r.URL.Query()
	if query.Get("response_type") != "code" {
		return nil, refuse(unsupportedResponse, "The app must ask with response_type=code.")
	}
	if sum, err := base64.RawURLEncoding.DecodeString(query.Get("code_challenge")); err != nil || len(sum) != 32 || query.Get("code_challenge_method") != "S256" {
		return nil, refuse(invalidRequest, "The app must send a PKCE code_challenge, with code_challenge_method=S256.")
	}
	if err := a.checkResources(r, query); err != nil {
		return nil, err
	}
	asked, err := askedScopes(query.Get("scope"), client)
	if err != nil {
		return nil, err
	}
	return newQuestion(person, client, asked)
}

func (a *authority) sendBack(w http.ResponseWriter, r *http.Request, redirect string, reply url.Values) error {
	reply.Set("iss", a.base(r)+strings.TrimSuffix(r.URL.Path, authorizePath))
	if state := r.URL.Query().Get("state"); state != "" {
		reply.Set("state", state)
	}
	http.Redirect(w, r, withQuery(redirect, reply), http.StatusSeeOther)
	return nil
}

func (a *authority) issueCode(issued *code) (secret string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.codes, func(_ string, c *code) bool { return a.passed(c.expiresAt) })
	secret, issued.expiresAt = rand.Text(), a.accounts.Now().Add(codeLifetime)
	a.codes[secret] = issued
	return secret
}

// redeemCode trades a code once. If it comes again with the right verifier,
// two parties hold both, and the grant ends.
func (a *authority) redeemCode(values url.Values) (accounts.GrantTokens, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var none accounts.GrantTokens
	c, verifier := a.codes[values.Get("code")], values.Get("code_verifier")
	switch {
	case c == nil || a.passed(c.expiresAt) || c.consent.Client.ID != values.Get("client_id"):
		return none, refuse(invalidGrant, "The code is unknown or has expired. Connect again.")
	case len(verifier) < 43 || len(verifier) > 128 || oauth2.S256ChallengeFromVerifier(verifier) != c.challenge:
		return none, refuse(invalidGrant, "The code_verifier does not match the code_challenge.")
	case values.Has("redirect_uri") && values.Get("redirect_uri") != c.redirect:
		return none, refuse(invalidGrant, "The redirect_uri is not the one that the code was sent to.")
	case c.spent:
		if err := a.accounts.AbandonGrant(c.grantID, "a code was used twice"); err != nil {
			return none, err
		}
		return none, refuse(invalidGrant, "The code was used before, so its tokens have been revoked. Connect again.")
	}
	issued, err := a.accounts.CreateGrant(c.consent)
	c.spent, c.grantID = true, issued.GrantID
	return issued, err
}
