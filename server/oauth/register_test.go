package oauth_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestRedirectsOfRealClients(t *testing.T) {
	c := newClient(t, access.Editor)
	metadata := sitetest.M{"client_name": "Ed\u202eitor\n2", "token_endpoint_auth_method": "client_secret_post", "logo_uri": "x", "redirect_uris": []string{
		"http://localhost/callback", "http://127.0.0.1:33418", "http://[::1]/cb", "cursor://editor/oauth/callback", callback + "?connector=1",
		"http://app.example.test/callback", "javascript://x/%0Aalert(1)", "data:text/html,x", callback + "#x", "/relative",
	}}
	c.register(metadata).Expect("client_name", "Editor 2", "token_endpoint_auth_method", "none")
	// A client that registers twice may use either id.
	for _, c := range []client{c.registered(metadata), c.registered(metadata)} {
		for uri, accepted := range map[string]bool{
			"http://localhost:51234/callback": true, "http://127.0.0.1:5000/": true, "http://[::1]:9/cb": true,
			"cursor://editor/oauth/callback": true, callback + "?connector=1": true,
			"http://localhost:51234/other": false, "http://127.0.0.1:51234/callback": false, "http://localhost:1@other.example.test/callback": false,
			"http://app.example.test/callback": false, "javascript://x/%0Aalert(1)": false, callback + "#x": false, callback: false,
		} {
			to := c.person.Post(c.authorizePath("redirect_uri", uri), ticking("content:read")).Header.Get("Location")
			if got := strings.HasPrefix(to, uri) && strings.Contains(to, "code="); got != accepted || !accepted && to != "" {
				t.Errorf("%s: sent to %q", uri, to)
			}
		}
	}
}

func TestRegistrationIsCheckedAndThrottled(t *testing.T) {
	c := newClient(t, access.Editor)
	c.register(sitetest.M{}).Expect("error", "invalid_redirect_uri")
	c.register(sitetest.M{"redirect_uris": []string{"http://app.example.test/"}}).Expect("error", "invalid_redirect_uri")
	c.register(sitetest.M{"redirect_uris": "one"}).Expect("error", "invalid_client_metadata")
	c.register(sitetest.M{"client_name": strings.Repeat("x", 20_000)}).Expect("error.code", "PAYLOAD_TOO_LARGE")
	good := sitetest.M{"redirect_uris": []string{callback}}
	for tries := 0; c.register(good).String("error") != "temporarily_unavailable"; tries++ {
		if tries > 30 {
			t.Fatal("registration is not throttled")
		}
	}
	c.Skip(time.Minute)
	c.register(good).Expect("client_name", "Unnamed app")
}

func TestDiscoveryLeadsFromEachEndpointToItsIssuer(t *testing.T) {
	c := newClient(t, access.Editor)
	get := func(path string) sitetest.JSON {
		page := c.Visitor().Get(path, "X-Forwarded-Host", "other.example.test", "X-Forwarded-Proto", "https")
		if page.Header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s is closed to web pages", path)
		}
		return sitetest.Parse(t, []byte(page.Body))
	}
	for _, try := range []struct{ endpoint, suffix, issuer string }{{"/mcp", "/mcp", ""}, {"/api/mcp", "/api/mcp", ""}, {"/_emdash/api/mcp", "", "/_emdash"}} {
		metadata := "/.well-known/oauth-protected-resource" + try.suffix
		challenge := `Bearer resource_metadata="` + c.URL + metadata + `"`
		for token, want := range map[string]string{"": challenge, "Bearer wrong": challenge + `, error="invalid_token"`} {
			if got := c.Visitor().Do(http.MethodPost, try.endpoint, nil, "Authorization", token).Header.Get("WWW-Authenticate"); got != want {
				t.Errorf("%s: got %s, want %s", try.endpoint, got, want)
			}
		}
		get(metadata).Expect("resource", c.URL+try.endpoint, "authorization_servers.0", c.URL+try.issuer)
		issuer := get("/.well-known/oauth-authorization-server"+try.issuer).Expect("issuer", c.URL+try.issuer, "code_challenge_methods_supported.0", "S256")
		for _, name := range []string{"token", "registration", "device_authorization", "revocation"} {
			path := strings.TrimPrefix(issuer.String(name+"_endpoint"), c.URL)
			if page := c.Visitor().Do(http.MethodOptions, path, nil); page.Header.Get("Access-Control-Allow-Methods") != http.MethodPost {
				t.Errorf("%s: %d %v", path, page.Status, page.Header)
			}
		}
	}
}
