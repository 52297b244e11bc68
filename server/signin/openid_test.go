package signin_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/signin"
	"github.com/galley-cms/galley/server/sitetest"
)

// serveProvider is a provider whose codes are the claims that it signs, with the PKCE challenge among them.
func serveProvider(t *testing.T) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256}}
	routes := http.NewServeMux()
	routes.Handle("/", discovery)
	routes.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		challenge := sitetest.Parse(t, []byte(r.FormValue("code"))).String("challenge")
		if _, secret, _ := r.BasicAuth(); secret != "secret" || oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != challenge {
			http.Error(w, "refused", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(sitetest.M{"access_token": "a", "id_token": oidctest.SignIDToken(key, "k", oidc.ES256, r.FormValue("code"))})
	})
	routes.HandleFunc("/auth", func(w http.ResponseWriter, r *http.Request) { // which knows Ada, and asks her nothing
		code, _ := json.Marshal(claimsFor("http://"+r.Host, r.URL.Query()))
		back := url.Values{"code": {string(code)}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	})
	provider := httptest.NewServer(routes)
	t.Cleanup(provider.Close)
	discovery.SetIssuer(provider.URL)
	return provider.URL
}

func claimsFor(issuer string, sent url.Values) sitetest.M {
	return sitetest.M{
		"iss": issuer, "aud": "galley", "sub": "1", "exp": time.Now().Add(time.Hour).Unix(), "email": "Ada@example.test", "email_verified": true,
		"nonce": sent.Get("nonce"), "state": sent.Get("state"), "challenge": sent.Get("code_challenge"),
	}
}

// withProvider serves a site to which Ada is invited.
func withProvider(t *testing.T, issuer string) *sitetest.Site {
	options := app.Options{OpenID: signin.OpenID{Issuer: issuer, ClientID: "galley", ClientSecret: "secret"}}
	options.Log = slog.New(slog.DiscardHandler)
	site := sitetest.Serve(sitetest.Init(gittest.New(t), nil), options)
	invite(site)
	return site
}

func TestOpenIDGivesTheSessionToTheBrowsersOwnHost(t *testing.T) {
	script, chromium := filepath.Join(sitetest.NodeDir(t), "openid.mjs"), gittest.Need(t, "chromium")
	node := exec.CommandContext(t.Context(), "node", script, chromium, withProvider(t, serveProvider(t)).URL)
	node.Stderr = t.Output()
	hosts, err := node.Output()
	if err != nil || !regexp.MustCompile(`^galley-\w+\.localhost\n$`).Match(hosts) {
		t.Fatalf("cookies are set for %q (%v)", hosts, err)
	}
}

func TestOpenIDSignsInOnlyThePersonInvited(t *testing.T) {
	issuer := serveProvider(t)
	site := withProvider(t, issuer)
	for _, try := range []struct {
		name    string
		changes sitetest.M
		want    bool
	}{
		{"an unverified address", sitetest.M{"email_verified": false}, false},
		{"a stranger", sitetest.M{"email": "bo@example.test"}, false},
		{"another state", sitetest.M{"state": "other"}, false},
		{"another nonce", sitetest.M{"nonce": "other"}, false},
		{"another sign-in's code", sitetest.M{"challenge": "other"}, false},
		{"another client's token", sitetest.M{"aud": "other"}, false},
		{"another issuer", sitetest.M{"iss": "https://other.example.test"}, false},
		{"an expired token", sitetest.M{"exp": 1}, false},
		{"the person", nil, true},
		{"the person, at a new address", sitetest.M{"email": "new@example.test"}, true},
		{"the next holder of the address", sitetest.M{"sub": "2"}, false},
	} {
		browser := site.Visitor()
		to, err := url.Parse(browser.Get("/admin/oidc?next=/admin/device").Header.Get("Location"))
		must(t, err)
		sent := to.Query()
		expect(t, "the callback", sent.Get("redirect_uri"), site.URL+"/admin/oidc/callback")
		claims := claimsFor(issuer, sent)
		maps.Copy(claims, try.changes)
		code, _ := json.Marshal(claims)
		back := "/admin/oidc/callback?" + url.Values{"code": {string(code)}, "state": {claims["state"].(string)}}.Encode()
		expect(t, try.name+", in another browser", site.Visitor().Get(back).Status, http.StatusUnauthorized)
		expect(t, try.name+", sent on", browser.Get(back).Header.Get("Location") == "/admin/device", try.want)
		expect(t, try.name, isSignedIn(browser), try.want)
	}
}
