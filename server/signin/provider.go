package signin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/server"
)

// OpenID names an OpenID Connect provider, and this site's client there.
type OpenID struct{ Issuer, ClientID, ClientSecret string }

// provider is discovered at the first sign-in, so that the server starts
// whether or not it can be reached.
type provider struct {
	OpenID
	host       string
	http       *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

func newProvider(openID OpenID) (*provider, error) {
	issuer, err := url.Parse(openID.Issuer)
	if err != nil || issuer.Scheme != "https" && !server.IsLoopback(issuer.Hostname()) || openID.ClientID == "" {
		return nil, errors.New("OpenID Connect needs an issuer, such as https://accounts.google.com, and a client id")
	}
	return &provider{OpenID: openID, host: issuer.Hostname(), http: &http.Client{Timeout: 15 * time.Second}}, nil
}

func (p *provider) config(ctx context.Context, callback string) (*oauth2.Config, error) {
	if p.discovered.Load() == nil {
		found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.http), p.Issuer)
		if err != nil {
			return nil, err
		}
		p.discovered.Store(found)
	}
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: p.discovered.Load().Endpoint(),
		RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "email"},
	}, nil
}

// identify trades a code for who signed in, and their address if it is verified.
func (p *provider) identify(ctx context.Context, callback, code string, sent attempt) (id accounts.Identity, email string, err error) {
	config, err := p.config(ctx, callback)
	if err != nil {
		return id, "", err
	}
	ctx = oidc.ClientContext(ctx, p.http)
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(sent.verifier))
	if err != nil {
		return id, "", err
	}
	signed, _ := token.Extra("id_token").(string) // if it is missing, Verify says so
	verified, err := p.discovered.Load().Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return id, "", err
	}
	if verified.Nonce != sent.nonce {
		return id, "", errors.New("the ID token is that of another sign-in")
	}
	email, err = p.verifiedEmail(ctx, verified, token)
	return accounts.Identity{Issuer: verified.Issuer, Subject: verified.Subject}, email, err
}

// verifiedEmail also asks the UserInfo endpoint, where the standard puts the address.
func (p *provider) verifiedEmail(ctx context.Context, id *oidc.IDToken, token *oauth2.Token) (string, error) {
	info := &oidc.UserInfo{}
	err := id.Claims(info)
	if (err != nil || !info.EmailVerified) && p.discovered.Load().UserInfoEndpoint() != "" {
		info, err = p.discovered.Load().UserInfo(ctx, oauth2.StaticTokenSource(token))
	}
	if err != nil || !info.EmailVerified || info.Subject != id.Subject {
		return "", err
	}
	return info.Email, nil
}
