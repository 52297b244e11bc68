package oauth

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server/oauth/clientdoc"
)

const codeGrant, refreshGrant, deviceGrant = "authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"

var grantTypes = []string{codeGrant, refreshGrant, deviceGrant}

type tokenReply struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string `json:"scope"`
}

func (a *authority) token(r *http.Request) (reply tokenReply, err error) {
	values, err := parameters(r)
	if err != nil {
		return reply, err
	}
	if err := a.checkResources(r, values); err != nil {
		return reply, err
	}
	issued, err := a.trade(values)
	if refused, is := errors.AsType[*fault.Error](err); is {
		return reply, refuse(invalidGrant, refused.Message)
	}
	return tokenReply{issued.Access, issued.Refresh, "Bearer", int(accounts.AccessLifetime.Seconds()), access.JoinScopes(issued.Scopes)}, err
}

// trade tells a client that the server has forgotten so, for it to register anew.
func (a *authority) trade(values url.Values) (none accounts.GrantTokens, err error) {
	id := values.Get("client_id")
	if !clientdoc.IsAddress(id) { // A document is read for consent only: each code and token is bound to the id.
		if _, err := a.registeredClient(id); err != nil {
			return none, err
		}
	}
	switch values.Get("grant_type") {
	case codeGrant:
		return a.redeemCode(values)
	case deviceGrant:
		return a.pollDevice(values)
	case refreshGrant:
		return a.refresh(values, id)
	}
	return none, refuse(unsupportedGrantType, "Use a grant_type from the server's metadata.")
}

func (a *authority) refresh(values url.Values, clientID string) (none accounts.GrantTokens, err error) {
	scopes, err := parseScopes(values.Get("scope"))
	if err != nil {
		return none, err
	}
	issued, err := a.accounts.Refresh(values.Get("refresh_token"), clientID, scopes)
	if len(scopes) > 0 && fault.Is(err, fault.InsufficientScope) {
		return none, refuse(invalidScope, "None of these scopes is both granted and within the person's role.")
	}
	return issued, err
}

type revoked struct {
	Revoked bool `json:"revoked"`
}

// revoke answers alike for a token that it does not know (RFC 7009).
func (a *authority) revoke(r *http.Request) (revoked, error) {
	values, err := parameters(r)
	if err != nil {
		return revoked{}, err
	}
	if values.Get("token") == "" {
		return revoked{}, refuse(invalidRequest, "Send the token to revoke as token.")
	}
	return revoked{true}, a.accounts.Surrender(values.Get("token"))
}
