package forgetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/galley-cms/galley/content/review/forge/connect"
)

const appID = "4747"

type githubApp struct {
	key    *rsa.PublicKey
	life   time.Duration
	tokens []string
}

func (a *githubApp) issued(token string) bool { return a != nil && slices.Contains(a.tokens, token) }

// App installs a GitHub App whose tokens last for life, and returns the options that connect as it.
func (h *Host) App(life time.Duration) connect.Options {
	h.t.Helper()
	f, isFake := h.backend.(*fake)
	if !isFake {
		h.t.Fatal("only GitHub has apps")
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(h.t, err)
	f.change(func() { f.app = &githubApp{key: &key.PublicKey, life: life} })
	return connect.Options{
		Remote: h.Remote, Kind: h.Kind, AppID: appID,
		AppKey: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
	}
}

func (g githubAPI) routeApp() {
	g.handleApp("GET "+githubRepository+"/installation", func() reply { return ok(fields{"id": 1}) })
	g.handleApp("POST /api/v3/app/installations/1/access_tokens", func() reply {
		token := "ghs_" + rand.Text()
		g.app.tokens = append(g.app.tokens, token)
		return created(fields{"token": token, "expires_at": time.Now().Add(g.app.life)})
	})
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
