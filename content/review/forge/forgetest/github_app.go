package forgetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/galley-cms/galley/content/review/forge/connect"
)

const appID, appSlug = "4747", "site-editor"

type githubApp struct {
	key  *rsa.PublicKey
	life time.Duration
	// tokens gives the path of the one repository that each reaches.
	tokens map[string]string
}

func (a *githubApp) issued(token string) bool { return a != nil && a.tokens[token] != "" }

// App installs a GitHub App whose tokens last for life, and returns the options that connect as it.
func (h *Host) App(life time.Duration) connect.Options {
	h.t.Helper()
	f := h.fake()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(h.t, err)
	f.change(func() { f.app = &githubApp{key: &key.PublicKey, life: life, tokens: map[string]string{}} })
	return connect.Options{
		Remote: h.Remote, Kind: h.Kind, AppID: appID, Budget: h.Options.Budget,
		AppKey: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
	}
}

// routeApp has the app installed for the repository's owner, and for the fork's.
func (g githubAPI) routeApp() {
	for id, owner := range []string{Reviewer, Bot} {
		path := owner + "/" + repositoryName
		g.handleApp("GET /api/v3/repos/"+path+"/installation", func() reply {
			permissions := fields{
				"contents": "write", "pull_requests": "write", "statuses": "write", "workflows": "write",
				"actions": "read", "checks": "read", "deployments": "read", "metadata": "read",
			}
			maps.DeleteFunc(permissions, func(name string, _ any) bool { return slices.Contains(g.terms.Lacks, name) })
			return ok(fields{"id": id + 1, "app_slug": appSlug, "permissions": permissions, "events": []string{}})
		})
		g.handleApp(fmt.Sprintf("POST /api/v3/app/installations/%d/access_tokens", id+1), func() reply {
			token := "ghs_" + rand.Text()
			g.app.tokens[token] = path
			return created(fields{"token": token, "expires_at": time.Now().Add(g.app.life)})
		})
	}
}

// handleApp adds a route that takes the app's own JSON Web Token, good for ten minutes at most.
func (g githubAPI) handleApp(pattern string, answer func() reply) {
	g.api.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.RegisteredClaims
		_, err := jwt.ParseWithClaims(bearer(r), &claims, func(*jwt.Token) (any, error) { return g.app.key, nil },
			jwt.WithValidMethods([]string{"RS256"}), jwt.WithIssuer(appID), jwt.WithIssuedAt(), jwt.WithExpirationRequired())
		if err != nil || time.Until(claims.ExpiresAt.Time) > 10*time.Minute {
			refuse(http.StatusUnauthorized, "A JSON web token could not be decoded").write(w)
			return
		}
		answer().write(w)
	})
}
