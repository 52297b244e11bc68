package oauth_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestGrantIsWhatRequestClientRoleAndPersonAllAllow(t *testing.T) {
	c := newClient(t, access.Author)
	const ticked = "content:read content:write media:read menus:manage schema:write admin"
	for _, try := range []struct{ registered, asked, want string }{
		{"", "", "content:read content:write media:read"},
		{"", "offline_access", "content:read content:write media:read"},
		{"", "content:write media:write menus:manage admin other", "content:write"},
		{"media:read admin", "", "media:read"},
		{"media:read content:read", "content:read content:write", "content:read"},
		{"media:read", "content:read", "invalid_scope"},
		{"", "schema:write admin", "invalid_scope"},
		{"", "content:raed", "invalid_scope"},
	} {
		c := c.registered(sitetest.M{"redirect_uris": []string{callback}, "scope": try.registered})
		told := c.answer(ticking(ticked), "scope", try.asked)
		if got := told.Get("error") + c.redeem(told.Get("code")).String("scope"); got != try.want {
			t.Errorf("%+v: got %q", try, got)
		}
	}
	if page := c.person.Post(c.authorizePath(), ticking("admin")); page.Status != http.StatusBadRequest || !strings.Contains(page.Body, "Tick at least one") {
		t.Errorf("an empty grant: %d %s", page.Status, page.Body)
	}
	if told := c.answer(url.Values{"action": {"deny"}}); told.Encode() != (url.Values{"error": {"access_denied"}, "state": {"s"}, "iss": {c.URL}}).Encode() {
		t.Errorf("a no: %v", told)
	}
}

func TestSweepingScopesAreTickedOnlyWhenNothingElseIsAsked(t *testing.T) {
	c := newClient(t, access.Admin)
	for asked, want := range map[string]string{"content:read admin transfer:execute mcp:tools:links": "content:read mcp:tools:links", "transfer:export": "transfer:export"} {
		var ticked []string
		for _, box := range regexp.MustCompile(`name="scope" value="(\S+)" checked`).FindAllStringSubmatch(c.person.Get(c.authorizePath("scope", asked)).Body, -1) {
			ticked = append(ticked, box[1])
		}
		if got := strings.Join(ticked, " "); got != want {
			t.Errorf("asked for %s, and ticked are %s", asked, got)
		}
	}
}

func TestWritesAreReviewedUnlessThePersonSaysOtherwise(t *testing.T) {
	site := sitetest.Starter(t)
	c := client{Site: site, person: site.SignedIn("ada", access.Editor)}.registered(sitetest.M{"redirect_uris": []string{callback}})
	create := func(form url.Values) sitetest.JSON {
		token := c.redeem(c.answer(form).Get("code")).String("access_token")
		return c.Connect(token).Call("content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "Moss"}})
	}
	before := c.Head()
	if create(ticking("content:write")).Expect("change.branch", "galley/ada/1"); c.Head() != before {
		t.Error("a reviewed write reached the live branch")
	}
	if create(with(ticking("content:write"), "writes", "direct")); c.Head() == before {
		t.Error("a direct write did not")
	}
}

func TestBadRequestSendsNobodyAnywhereUnasked(t *testing.T) {
	c := newClient(t, access.Editor)
	for _, bad := range []struct{ name, value, told string }{
		{"client_id", "unknown", ""},
		{"redirect_uri", "https://other.example.test/callback", ""},
		{"redirect_uri", "https://app.example.test:8443/callback", ""},
		{"redirect_uri", callback + "/../other", ""},
		{"redirect_uri", callback + "?more", ""},
		{"response_type", "token", "unsupported_response_type"},
		{"code_challenge", "", "invalid_request"},
		{"code_challenge_method", "plain", "invalid_request"},
		{"resource", "https://other.example.test/mcp", "invalid_target"},
	} {
		path := c.authorizePath(bad.name, bad.value)
		if page := c.person.Get(path); page.Status != http.StatusBadRequest || !strings.Contains(page.Body, "The app cannot connect") {
			t.Errorf("%+v: %d %s", bad, page.Status, page.Body)
		}
		to := c.person.Post(path, ticking("content:read")).Header.Get("Location")
		if strings.Contains(to, "code=") || (to == "") != (bad.told == "") || bad.told != "" && !strings.HasPrefix(to, callback+"?error="+bad.told) {
			t.Errorf("%+v: sent to %q", bad, to)
		}
	}
}

func TestConsentNeedsThePersonsOwnBrowser(t *testing.T) {
	c := newClient(t, access.Admin)
	for name, try := range map[string]struct {
		browser *sitetest.Browser
		headers []string
		want    int
	}{
		"signed out":       {c.Visitor(), nil, http.StatusUnauthorized},
		"another site":     {c.person, []string{"Sec-Fetch-Site", "cross-site", "Origin", "https://other.example.test"}, http.StatusForbidden},
		"an admin's token": {c.Visitor(), []string{"Authorization", "Bearer " + c.Admin().Token}, http.StatusForbidden},
		"the person":       {c.person, []string{"Sec-Fetch-Site", "same-origin"}, http.StatusSeeOther},
	} {
		if page := try.browser.Post(c.authorizePath(), ticking("content:read"), try.headers...); page.Status != try.want {
			t.Errorf("%s: %d %s", name, page.Status, page.Body)
		}
	}
}
