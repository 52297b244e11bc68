package signin_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/sitetest"
)

const password = "caf\u00e9 on the corner"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func invite(site *sitetest.Site) accounts.Link {
	link, err := site.App.Accounts.Invite(accounts.Invitation{Name: "ada", Role: access.Editor, Email: "ada@example.test"})
	must(site.T, err)
	return link
}

func useLink(b *sitetest.Browser, link accounts.Link, password string) int {
	return b.Post(accounts.LinkPath, url.Values{"link": {link.Secret}, "password": {password}}).Status
}

func signIn(site *sitetest.Site, name, password, next string) sitetest.Page {
	return site.Visitor().Post(session.SignInPath, url.Values{"name": {name}, "password": {password}, "next": {next}})
}

func isSignedIn(b *sitetest.Browser) bool { return b.Get(session.PasswordPath).Status == http.StatusOK }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestLinkWorksOnce(t *testing.T) {
	site := sitetest.New(t)
	replaced, browser := invite(site), site.Visitor()
	link, err := site.App.Accounts.NewLink("ada")
	must(t, err)
	expect(t, "a replaced link", useLink(browser, replaced, ""), http.StatusUnauthorized)
	expect(t, "opening it", browser.Get(link.URL("")).Status, http.StatusOK)
	expect(t, "a short password", useLink(browser, link, "short"), http.StatusBadRequest)
	expect(t, "signed in so far", isSignedIn(browser), false)
	expect(t, "using it", useLink(browser, link, password), http.StatusSeeOther)
	expect(t, "signed in", isSignedIn(browser), true)
	expect(t, "using it again", useLink(site.Visitor(), link, ""), http.StatusUnauthorized)

	late, err := site.App.Accounts.NewLink("ada")
	must(t, err)
	site.Skip(72 * time.Hour)
	expect(t, "an old link", useLink(site.Visitor(), late, ""), http.StatusUnauthorized)

	stored, err := os.ReadFile(filepath.Join(site.App.Site.StateDir, "accounts.db"))
	must(t, err)
	for _, secret := range []string{password, link.Secret, late.Secret} {
		expect(t, "stored as it is: "+secret, strings.Contains(string(stored), secret), false)
	}
}

func TestPasswordSignsInAndLeadsOnlyWithinTheSite(t *testing.T) {
	site := sitetest.New(t)
	useLink(site.Visitor(), invite(site), password)
	expect(t, "by address, with the accent apart", signIn(site, " ADA@example.test", "cafe\u0301 on the corner", "/admin/device?code=X").Header.Get("Location"), "/admin/device?code=X")
	for _, next := range []string{"", "https://other.example.test", "//other.example.test", `/\other.example.test`, "/\t/other.example.test", `/a/../\other.example.test`} {
		expect(t, next, signIn(site, "ada", password, next).Header.Get("Location"), "/admin")
	}
	must(t, site.App.Accounts.Disable("ada"))
	expect(t, "disabled", signIn(site, "ada", password, "").Status, http.StatusUnauthorized)
}

func TestWrongPasswordsAreThrottledAndTellNothing(t *testing.T) {
	site := sitetest.New(t)
	useLink(site.Visitor(), invite(site), password)
	for range 5 {
		known, unknown := signIn(site, "ada", "", ""), signIn(site, "<b>", password, "")
		expect(t, "a wrong password", known.Status, http.StatusUnauthorized)
		expect(t, "an unknown name", strings.Replace(unknown.Body, "&lt;b&gt;", "ada", 1), known.Body)
	}
	expect(t, "an unknown name, again", signIn(site, "<b>", password, "").Status, http.StatusTooManyRequests)
	expect(t, "the right password, too soon", signIn(site, "Ada", password, "").Status, http.StatusTooManyRequests)
	events, _, err := site.App.Accounts.Audit.Page(0, 1)
	must(t, err)
	expect(t, "audited", events[0].Actor+": "+events[0].Failure, "ada: wrong password, or disabled")
	site.Skip(time.Minute)
	expect(t, "a minute later", signIn(site, "ada", password, "").Status, http.StatusSeeOther)
}

func TestChangingAPasswordEndsOtherSessions(t *testing.T) {
	site := sitetest.New(t)
	here, elsewhere := site.Visitor(), site.Visitor()
	useLink(here, invite(site), password)
	elsewhere.Post(session.SignInPath, url.Values{"name": {"ada"}, "password": {password}})
	change := func(current string) int {
		return here.Post(session.PasswordPath, url.Values{"current": {current}, "password": {"another long one"}}).Status
	}
	expect(t, "without the current one", change(""), http.StatusUnauthorized)
	expect(t, "elsewhere, before", isSignedIn(elsewhere), true)
	expect(t, "with it", change(password), http.StatusSeeOther)
	expect(t, "here", isSignedIn(here), true)
	expect(t, "elsewhere", isSignedIn(elsewhere), false)
	expect(t, "the old password", signIn(site, "ada", password, "").Status, http.StatusUnauthorized)
	expect(t, "the new one", signIn(site, "ada", "another long one", "").Status, http.StatusSeeOther)
}
