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

// AppToken returns tokens of an app's installation that reach one repository only.
func AppToken(root, owner, name, appID string, pemKey []byte) (wire.Token, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(pemKey)
	if err != nil {
		return nil, errors.New("the GitHub App's key is not an RSA private key: use the .pem file from the app's settings")
	}
	api, err := client(root, func(context.Context) (string, error) {
		// GitHub allows ten minutes, and its clock may differ from ours.
		now := time.Now()
		claims := jwt.RegisteredClaims{Issuer: appID, IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)), ExpiresAt: jwt.NewNumericDate(now.Add(5 * time.Minute))}
		return jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
	})
	return (&app{api: api, owner: owner, name: name}).token, err
}

type app struct {
	api         *sdk.Client
	owner, name string

	mu   sync.Mutex
	last *sdk.InstallationToken
}

func (a *app) token(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Until(a.last.GetExpiresAt().Time) > spare {
		return a.last.GetToken(), nil
	}
	installation, _, err := a.api.Apps.GetRepositoryInstallation(ctx, a.owner, a.name)
	if wire.Refused(err, http.StatusNotFound) {
		return "", &forge.CredentialsError{Reason: fmt.Sprintf("the app is not installed on %s/%s", a.owner, a.name)}
	} else if err != nil {
		return "", err
	}
	a.last, _, err = a.api.Apps.CreateInstallationToken(ctx, installation.GetID(), &sdk.InstallationTokenOptions{Repositories: []string{a.name}})
	return a.last.GetToken(), err
}
