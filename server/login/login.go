// Package login signs the command line in to servers, and calls them as that person.
package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/server/oauth"
)

// server is the origin of one.
type server string

// parseServer takes any URL on a server, such as that of its MCP endpoint.
func parseServer(address string) (server, error) {
	origin := config.Origin(address)
	if origin == "" {
		return "", fmt.Errorf("%q must look like https://cms.example.com", address)
	}
	return server(strings.ToLower(origin)), nil
}

func (s server) config(scopes []string) *oauth2.Config {
	return &oauth2.Config{ClientID: oauth.CommandLineClient, Scopes: scopes, Endpoint: oauth2.Endpoint{
		DeviceAuthURL: string(s) + oauth.DeviceCodePath, TokenURL: string(s) + oauth.TokenPath, AuthStyle: oauth2.AuthStyleInParams,
	}}
}

// oauthClient follows no redirect, which could carry a secret to another host.
var oauthClient = &http.Client{Timeout: 30 * time.Second, CheckRedirect: stay}

func stay(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func withOAuthClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, oauthClient)
}

// In gets a person's consent by the device flow, and saves the credential. show
// is given the page that they must open and the code that it will display. No
// scopes asks for all that their role can use.
func In(ctx context.Context, address string, scopes []string, show func(page, code string)) error {
	s, err := parseServer(address)
	if err != nil {
		return err
	}
	ctx, config := withOAuthClient(ctx), s.config(scopes)
	device, err := config.DeviceAuth(ctx)
	if err != nil {
		return s.explain(err)
	}
	show(cmp.Or(device.VerificationURIComplete, device.VerificationURI), device.UserCode)
	token, err := config.DeviceAccessToken(ctx, device)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the code was not approved in time; run the command again")
	} else if err != nil {
		return s.explain(err)
	}
	return s.withCredential(func(c credential) error {
		if old, err := c.read(); err == nil {
			_ = s.revoke(ctx, old) // failing that, it lapses
		}
		return c.write(token)
	})
}

// Out revokes the credential for a server, and removes it.
func Out(ctx context.Context, address string) error {
	s, err := parseServer(address)
	if err != nil {
		return err
	}
	return s.withCredential(func(c credential) error {
		token, err := c.read()
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("you are not signed in to %s", s)
		} else if err != nil {
			return err
		}
		if err := s.revoke(ctx, token); err != nil {
			return errors.Join(fmt.Errorf("signed out here, but not at %s; disconnect the app in its console: %w", s, err), c.remove())
		}
		return c.remove()
	})
}

func (s server) revoke(ctx context.Context, token *oauth2.Token) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(s)+oauth.RevokePath, strings.NewReader(url.Values{"token": {token.RefreshToken}}.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := oauthClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return errors.New(reply.Status)
	}
	return nil
}

func (s server) explain(err error) error {
	refused, is := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !is:
		return err
	case refused.ErrorDescription == "":
		return fmt.Errorf("%s answered %s; check that it is the address of a Galley server", s, refused.Response.Status)
	}
	return fmt.Errorf("%s refused: %q", s, refused.ErrorDescription)
}
