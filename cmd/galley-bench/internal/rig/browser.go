package rig

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/server/oauth"
	"github.com/galley-cms/galley/server/session"
)

// Browser is the owner's, for as long as the server runs.
type Browser struct {
	site   *Site
	client *http.Client
}

// SignIn opens a sign-in link of the owner's.
func (s *Site) SignIn() (*Browser, error) {
	printed, err := s.Galley("user", "link", owner)
	if err != nil {
		return nil, err
	}
	link, err := url.Parse(strings.TrimSpace(string(printed.Body)))
	if err != nil {
		return nil, err
	}
	jar, _ := cookiejar.New(nil) // it cannot fail
	b := &Browser{s, &http.Client{Transport: s.server.client.Transport, Jar: jar, CheckRedirect: staySignedIn}}
	_, err = b.send(http.MethodPost, link.Path, url.Values{"link": {link.Query().Get("link")}, "action": {"skip"}})
	return b, err
}

func staySignedIn(to *http.Request, _ []*http.Request) error {
	if to.URL.Path == session.SignInPath {
		return errors.New("the browser is not signed in")
	}
	return nil
}

// Get opens a page.
func (b *Browser) Get(path string) (Reply, error) { return b.send(http.MethodGet, path, nil) }

func (b *Browser) send(method, path string, form url.Values) (Reply, error) {
	request, err := http.NewRequestWithContext(b.site.ctx, method, b.site.URL()+path, strings.NewReader(form.Encode()))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return exchange(b.client, request)
}

// OwnerToken returns a token that acts as the owner, from the running server's device flow as galley login would.
func (s *Site) OwnerToken() (string, error) {
	if s.ownerToken.Valid() {
		return s.ownerToken.AccessToken, nil
	}
	browser, err := s.SignIn()
	if err != nil {
		return "", err
	}
	ctx := context.WithValue(s.ctx, oauth2.HTTPClient, s.server.client)
	config := oauth2.Config{ClientID: oauth.CommandLineClient, Scopes: []string{"media:write", "content:read", "schema:read", "transfer:analyze"}, Endpoint: oauth2.Endpoint{
		DeviceAuthURL: s.URL() + oauth.DeviceCodePath, TokenURL: s.URL() + oauth.TokenPath, AuthStyle: oauth2.AuthStyleInParams,
	}}
	device, err := config.DeviceAuth(ctx)
	if err != nil {
		return "", err
	}
	consent := url.Values{"action": {"approve"}, "scope": config.Scopes, "writes": {"direct"}}
	if _, err := browser.send(http.MethodPost, strings.TrimPrefix(device.VerificationURIComplete, s.URL()), consent); err != nil {
		return "", err
	}
	// DeviceAccessToken would wait five seconds for a consent that is there.
	s.ownerToken, err = config.Exchange(ctx, "",
		oauth2.SetAuthURLParam("grant_type", "urn:ietf:params:oauth:grant-type:device_code"), oauth2.SetAuthURLParam("device_code", device.DeviceCode))
	if err != nil {
		return "", err
	}
	return s.ownerToken.AccessToken, nil
}
