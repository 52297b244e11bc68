package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// spare is the least life that a token is handed out with, enough for a long push.
const spare = 10 * time.Minute

// NewApp is New for an app's installation, with tokens that reach this repository only.
func NewApp(root, owner, name, appID string, pemKey []byte, budget *wire.Budget) (forge.Forge, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(pemKey)
	if err != nil {
		return nil, errors.New("the GitHub App's key is not an RSA private key: use the .pem file from the app's settings")
	}
	sign := func(context.Context) (string, error) {
		// GitHub allows ten minutes, and its clock may differ from ours.
		now := time.Now()
		claims := jwt.RegisteredClaims{Issuer: appID, IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)), ExpiresAt: jwt.NewNumericDate(now.Add(5 * time.Minute))}
		return jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
	}
	// The app's own calls have a rate limit of their own, so tokens for Git are still had while the installation waits.
	api, err := client(root, sign, budget)
	if err != nil {
		return nil, err
	}
	a := &app{api: api, owner: owner, name: name}
	g, err := connect(root, owner, name, a.token, budget)
	g.app = a
	return g, err
}

type app struct {
	api         *sdk.Client
	owner, name string

	mu   sync.Mutex
	last *sdk.InstallationToken
}

func (a *app) installation(ctx context.Context) (*sdk.Installation, error) {
	installation, _, err := a.api.Apps.GetRepositoryInstallation(ctx, a.owner, a.name)
	if wire.Refused(err, http.StatusNotFound) {
		return nil, &forge.CredentialsError{Reason: fmt.Sprintf("the app is not installed on %s/%s", a.owner, a.name)}
	}
	return installation, err
}

func (a *app) token(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	life := time.Until(a.last.GetExpiresAt().Time)
	if life > spare {
		return a.last.GetToken(), nil
	}
	issued, err := a.issue(ctx)
	if err == nil {
		a.last = issued
	} else if life <= 0 {
		return "", err
	}
	return a.last.GetToken(), nil
}

func (a *app) issue(ctx context.Context) (*sdk.InstallationToken, error) {
	installation, err := a.installation(ctx)
	if err != nil {
		return nil, err
	}
	only := &sdk.InstallationTokenOptions{Repositories: []string{a.name}}
	issued, _, err := a.api.Apps.CreateInstallationToken(ctx, installation.GetID(), only)
	return issued, err
}
