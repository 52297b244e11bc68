package oauth_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/oauth"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestCodeIsTradedOnlyOnItsOwnTerms(t *testing.T) {
	c := newClient(t, access.Editor)
	other := c.registered(sitetest.M{"redirect_uris": []string{callback}})
	code := c.code()
	for _, bad := range [][3]string{
		{"code_verifier", strings.Repeat("x", 43), "invalid_grant"},
		{"code_verifier", "", "invalid_grant"},
		{"redirect_uri", callback + "2", "invalid_grant"},
		{"client_id", other.id, "invalid_grant"},
		{"client_id", "", "invalid_client"},
		{"code", "", "invalid_grant"},
		{"resource", "https://other.example.test/mcp", "invalid_target"},
		{"resource", c.URL + "/other", "invalid_target"},
		{"grant_type", "password", "unsupported_grant_type"},
	} {
		if got := c.redeem(code, bad[0], bad[1]); got.String("error") != bad[2] {
			t.Errorf("%v: %s", bad, got.Text(""))
		}
	}
	tokens := c.redeem(code, "resource", c.URL+"/mcp?tools=content").Expect("scope", "content:read content:write", "token_type", "Bearer")
	c.expectWorks(true, tokens)

	c.redeem(code).Expect("error", "invalid_grant")
	c.expectWorks(false, tokens)
	c.refresh(tokens).Expect("error", "invalid_grant")

	code = c.code()
	c.Skip(10 * time.Minute)
	c.redeem(code).Expect("error", "invalid_grant")
}

func TestReusedRefreshTokenEndsOnlyItsGrant(t *testing.T) {
	c := newClient(t, access.Editor)
	first, separate := c.redeem(c.code()), c.redeem(c.code())
	c.refresh(first, "client_id", oauth.CommandLineClient).Expect("error", "invalid_grant")
	second := c.refresh(first)
	c.expectWorks(true, first) // for the requests under way
	third := c.refresh(second)
	c.expectWorks(false, first)
	c.expectWorks(true, third)

	c.refresh(first).Expect("error", "invalid_grant")
	c.expectWorks(false, third)
	c.refresh(third).Expect("error", "invalid_grant")
	c.expectWorks(true, separate)
	events, _, err := c.App.Accounts.Audit.Page(0, 1)
	if must(t, err); events[0].Action != "app.disconnect" || !strings.Contains(events[0].Details["reason"], "twice") {
		t.Errorf("audited: %+v", events)
	}
}

func TestTokensExpireAndOutliveARestart(t *testing.T) {
	c := newClient(t, access.Editor)
	tokens := c.redeem(c.code())
	c.Stop()
	c.Site = sitetest.Serve(c.Dir, app.Options{})
	c.expectWorks(true, tokens)
	c.Skip(time.Hour)
	c.expectWorks(false, tokens)
	tokens = c.refresh(tokens)
	c.expectWorks(true, tokens)
	c.Skip(90 * 24 * time.Hour)
	c.refresh(tokens).Expect("error", "invalid_grant")
	if left := c.App.Accounts.ListGrants(); len(left) > 0 {
		t.Errorf("still listed: %+v", left)
	}
}

func TestTokenIsRefusedAtAnotherAddress(t *testing.T) {
	c := newClient(t, access.Editor)
	tokens := c.redeem(c.code())
	newClient(t, access.Editor).expectWorks(false, tokens)

	// The same accounts, as in a copy of the site for staging.
	_, err := c.App.Server(app.Address{URL: "https://staging.example.test", Proxied: true}, "test")
	must(t, err)
	c.expectWorks(false, tokens)
	c.refresh(tokens).Expect("error", "invalid_grant")
}

func TestRefreshNarrowsAndNeverWidens(t *testing.T) {
	c := newClient(t, access.Editor)
	tokens := c.redeem(c.code())
	c.refresh(tokens, "scope", "media:write").Expect("error", "invalid_scope")
	tokens = c.refresh(tokens, "scope", "content:read media:write").Expect("scope", "content:read")
	tokens = c.refresh(tokens).Expect("scope", "content:read content:write")

	must(t, c.App.Accounts.SetRole("ada", access.Subscriber))
	c.Connect(tokens.String("access_token")).Call("whoami", nil).Expect("roles.0", "subscriber")
	c.refresh(tokens).Expect("scope", "content:read")
}

func TestRevokingAndDisablingHoldAtTheNextRequest(t *testing.T) {
	c := newClient(t, access.Editor)
	for _, kind := range []string{"access_token", "refresh_token"} {
		tokens := c.redeem(c.code())
		c.post(oauth.RevokePath, url.Values{"token": {tokens.String(kind)}}).Expect("revoked", true)
		c.expectWorks(false, tokens)
		c.refresh(tokens).Expect("error", "invalid_grant")
	}
	asEmDash := c.Visitor().Do(http.MethodPost, "/_emdash"+oauth.RevokePath, []byte(`{"token": "unknown"}`), "Content-Type", "application/json")
	sitetest.Parse(t, []byte(asEmDash.Body)).Expect("revoked", true)

	tokens, unspent := c.redeem(c.code()), c.code()
	must(t, c.App.Accounts.Disable("ada"))
	c.expectWorks(false, tokens)
	c.refresh(tokens).Expect("error", "invalid_grant")
	c.redeem(unspent).Expect("error", "invalid_grant")
	must(t, c.App.Accounts.Enable("ada"))
	c.expectWorks(true, tokens)

	must(t, c.App.Accounts.RevokeGrant(c.App.Accounts.ListGrants()[0].ID))
	c.expectWorks(false, tokens)
}
