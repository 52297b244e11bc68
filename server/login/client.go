package login

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"golang.org/x/oauth2"
)

// ErrSignedOut means that no credential is kept for a server.
var ErrSignedOut = errors.New("you are not signed in")

// Client returns an HTTP client that calls the server at address as the person
// who ran `galley login` for it, and renews its token as needed. Use it for that
// server only. It follows no redirect.
func Client(ctx context.Context, address string) (*http.Client, error) {
	s, err := parseServer(address)
	if err != nil {
		return nil, err
	}
	source := oauth2.ReuseTokenSource(nil, savedToken{withOAuthClient(ctx), s})
	if _, err := source.Token(); err != nil {
		return nil, err
	}
	return &http.Client{Transport: &oauth2.Transport{Source: source}, CheckRedirect: stay}, nil
}

// savedToken reads the file anew each time, since another process may have renewed it.
type savedToken struct {
	ctx    context.Context
	server server
}

func (t savedToken) Token() (token *oauth2.Token, err error) {
	err = t.server.withCredential(func(c credential) (err error) {
		switch token, err = c.read(); {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%w to %s", ErrSignedOut, t.server)
		case err != nil || token.Valid():
			return err
		}
		// Once sent, the old token is spent, so an interrupt must not lose the reply.
		token, err = t.server.config(nil).TokenSource(context.WithoutCancel(t.ctx), token).Token()
		if err != nil {
			return fmt.Errorf("%w; if that lasts, run galley login %s", t.server.explain(err), t.server)
		}
		return c.write(token)
	})
	return token, err
}
