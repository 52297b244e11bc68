package oauth_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/oauth"
	"github.com/galley-cms/galley/server/sitetest"
)

const (
	callback = "https://app.example.test/callback"
	verifier = "0123456789012345678901234567890123456789-._~"
)

// client is a registered app, and the browser of the person who connects it.
type client struct {
	*sitetest.Site
	person *sitetest.Browser
	id     string
}

func newClient(t *testing.T, role access.Role) client {
	t.Helper()
	site := sitetest.New(t)
	return client{Site: site, person: site.SignedIn("ada", role)}.registered(sitetest.M{"redirect_uris": []string{callback}})
}

func (c client) register(metadata sitetest.M) sitetest.JSON {
	body, _ := json.Marshal(metadata)
	return sitetest.Parse(c.T, []byte(c.Visitor().Do(http.MethodPost, "/api/oauth/register", body, "Content-Type", "application/json").Body))
}

func (c client) registered(metadata sitetest.M) client {
	c.id = c.register(metadata).String("client_id")
	return c
}

// with returns values with changes, given as name, value. An empty value removes the name.
func with(values url.Values, changes ...string) url.Values {
	values = maps.Clone(values)
	for i := 0; i < len(changes); i += 2 {
		if values.Set(changes[i], changes[i+1]); changes[i+1] == "" {
			values.Del(changes[i])
		}
	}
	return values
}

func (c client) authorizePath(changes ...string) string {
	return "/oauth/authorize?" + with(url.Values{
		"response_type": {"code"}, "client_id": {c.id}, "redirect_uri": {callback}, "state": {"s"}, "resource": {c.URL + "/mcp"},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}, changes...).Encode()
}

func ticking(scopes string) url.Values {
	return url.Values{"action": {"approve"}, "scope": strings.Fields(scopes)}
}

// answer submits the consent page, and returns what the app is told.
func (c client) answer(form url.Values, changes ...string) url.Values {
	c.T.Helper()
	page := c.person.Post(c.authorizePath(changes...), form)
	to, err := url.Parse(page.Header.Get("Location"))
	if err != nil || page.Status != http.StatusSeeOther {
		c.T.Fatalf("%d %s", page.Status, page.Body)
	}
	return to.Query()
}

func (c client) code() string {
	c.T.Helper()
	return c.answer(ticking("content:read content:write")).Get("code")
}

func (c client) post(path string, form url.Values, changes ...string) sitetest.JSON {
	c.T.Helper()
	return sitetest.Parse(c.T, []byte(c.Visitor().Post(path, with(with(form, "client_id", c.id), changes...)).Body))
}

func (c client) redeem(code string, changes ...string) sitetest.JSON {
	c.T.Helper()
	return c.post(oauth.TokenPath, url.Values{"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {callback}}, changes...)
}

func (c client) refresh(tokens sitetest.JSON, changes ...string) sitetest.JSON {
	c.T.Helper()
	return c.post(oauth.TokenPath, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens.String("refresh_token")}}, changes...)
}

// expectWorks checks whether an access token opens MCP.
func (c client) expectWorks(want bool, tokens sitetest.JSON) {
	c.T.Helper()
	if tokens.String("access_token") == "" {
		c.T.Fatalf("no token: %s", tokens.Text(""))
	}
	page := c.Visitor().Do(http.MethodPost, "/mcp", []byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}`),
		"Authorization", "Bearer "+tokens.String("access_token"), "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	if status := map[bool]int{true: http.StatusOK, false: http.StatusUnauthorized}[want]; page.Status != status {
		c.T.Errorf("want %d, got %d %s", status, page.Status, page.Body)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
