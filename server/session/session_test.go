package session_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestCookiesAndTokensEachOpenOnlyTheirOwnDoors(t *testing.T) {
	site := sitetest.New(t)
	person, token := site.SignedIn("ada", access.Admin), "Bearer "+site.Admin().Token
	for _, try := range []struct {
		browser      *sitetest.Browser
		method, path string
		headers      []string
		want         int
	}{
		{person, "GET", session.PasswordPath, nil, 200},
		{person, "GET", session.PasswordPath, []string{"Sec-Fetch-Site", "cross-site"}, 200},
		{site.Visitor(), "GET", session.PasswordPath, nil, 302},
		{site.Visitor(), "POST", session.PasswordPath, nil, 401},
		{site.Visitor(), "GET", session.PasswordPath, []string{"Authorization", token}, 403},
		{person, "GET", session.PasswordPath, []string{"Authorization", token}, 403},
		{person, "POST", "/mcp", nil, 401},
		{person, "POST", "/_emdash/api/mcp", nil, 401},
		{person, "POST", "/api/tools/whoami", nil, 401},
		{site.Visitor(), "POST", "/api/tools/whoami", []string{"Authorization", "Bearer " + person.Cookie.Value}, 401},
		{person, "POST", session.SignOutPath, []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{person, "POST", session.SignOutPath, []string{"Sec-Fetch-Site", "same-site", "Origin", "http://127.0.0.1:1"}, 403},
		{person, "POST", session.SignOutPath, []string{"Origin", "https://other.example.test"}, 403},
		{person, "POST", session.SignOutPath, []string{"Origin", "null"}, 403},
		{site.Visitor(), "POST", session.SignInPath, []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{person, "GET", session.PasswordPath, nil, 200},
		{person, "POST", session.SignOutPath, []string{"Origin", site.URL}, 303},
		{site.Visitor(), "GET", session.PasswordPath, []string{"Cookie", person.Cookie.Name + "=" + person.Cookie.Value}, 302},
	} {
		if page := try.browser.Do(try.method, try.path, nil, try.headers...); page.Status != try.want {
			t.Errorf("%s %s %v: %d %s", try.method, try.path, try.headers, page.Status, page.Body)
		}
	}
}

func TestSessionFollowsTheAccount(t *testing.T) {
	site := sitetest.New(t)
	store, ada, bo := site.App.Accounts, site.SignedIn("ada", access.Admin), site.SignedIn("bo", access.Author)
	site.SignedIn("cy", access.Admin) // so that ada is not the last
	if caller := store.Session(ada.Cookie.Value); !caller.Direct || caller.TokenID != "" || !caller.HasScope(access.TransferExecute) {
		t.Errorf("an admin is %+v", caller)
	}
	if err := store.SetRole("ada", access.Subscriber); err != nil || !slices.Equal(store.Session(ada.Cookie.Value).Scopes, access.Subscriber.DefaultScopes()) {
		t.Errorf("a subscriber is %+v (%v)", store.Session(ada.Cookie.Value), err)
	}
	if err := store.Disable("ada"); err != nil || ada.Get(session.PasswordPath).Status != http.StatusFound || bo.Get(session.PasswordPath).Status != http.StatusOK {
		t.Errorf("disabling did not end that person's session alone (%v)", err)
	}
	site.Skip(accounts.SessionLifetime)
	if to := bo.Get(session.PasswordPath + "?a=b").Header.Get("Location"); to != "/admin/sign-in?next=%2Fadmin%2Fpassword%3Fa%3Db" {
		t.Errorf("after a month, sent to %q", to)
	}
}

func TestCookieSuitsTheAddress(t *testing.T) {
	for url, want := range map[string]string{
		"http://127.0.0.1:4747":    "galley_session_4747=s; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax",
		"https://cms.example.test": "__Host-galley_session=s; Path=/; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax",
	} {
		if got := (session.Manager{URL: func() string { return url }}).Cookie("s").String(); got != want {
			t.Errorf("%s: %s", url, got)
		}
	}
}
