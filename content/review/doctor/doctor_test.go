package doctor_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/doctor"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestMain(m *testing.M) { forgetest.Main(m) }

const secret = "a-webhook-secret"

// patient is a served site behind a proxy, whose set-up is sound until a test changes it.
type patient struct {
	*sitetest.Site
	host      *forgetest.Host
	options   app.ReviewOptions
	publicURL string
}

func newPatient(t *testing.T, h *forgetest.Host) *patient {
	dir := sitetest.Init(gittest.New(t, ".github/workflows/ci.yml", "on: push\n"), nil)
	h.Seed(dir)
	dir.Git("remote", "add", "origin", h.Remote)
	h.Restrict(forgetest.Terms{Admin: true})
	p := &patient{host: h, options: app.ReviewOptions{Sync: true, WebhookSecret: secret, Remote: remote.Options{Forge: h.Options}}}
	p.Site = sitetest.Serve(dir, app.Options{})
	var inner *url.URL
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }})
	p.publicURL = "http://" + proxy.Listener.Addr().String()
	handler, err := p.App.Server(app.Address{URL: p.publicURL, Proxied: true}, "test")
	if err != nil {
		t.Fatal(err)
	}
	inner = &url.URL{Scheme: "http", Host: strings.TrimPrefix(listen(t, handler), "http://")}
	proxy.Start()
	t.Cleanup(proxy.Close)
	h.Webhook(p.publicURL+app.WebhookPath, secret)
	return p
}

func listen(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func (p *patient) restrict(terms forgetest.Terms) {
	p.host.Restrict(terms)
	p.options.Remote.Forge = p.host.Options
}

// expect wants these faults and no others, each given as its subject and some of its words.
func (p *patient) expect(want ...string) {
	p.T.Helper()
	faults := p.App.Examine(p.T.Context(), p.options, p.publicURL).Faults()
	if !slices.EqualFunc(faults, want, func(fault doctor.Result, want string) bool {
		subject, words, _ := strings.Cut(want, ": ")
		return string(fault.Subject) == subject && strings.Contains(fault.Message, words)
	}) {
		p.T.Errorf("got %q\nwant %q", faults, want)
	}
	for _, fault := range faults {
		if token := p.options.Remote.Forge.Token; token != "" && strings.Contains(fault.Message, token) {
			p.T.Errorf("the token shows in %q", fault.Message)
		}
	}
}

// with makes a change for one examination.
func (p *patient) with(change func(*patient), want ...string) {
	p.T.Helper()
	changed := *p
	change(&changed)
	changed.expect(want...)
}

func TestFaultsOnEveryForge(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		p := newPatient(t, h)
		p.expect()
		if heads := h.Clone().Git("ls-remote", "--heads"); strings.Contains(heads, "galley/") {
			t.Errorf("the doctor has pushed: %s", heads)
		}

		p.with(func(p *patient) { p.options.Remote.Forge.Token = "revoked-0123456789" }, "remote: cannot read", "token: does not accept")
		p.with(func(p *patient) { p.options.Sync = false }, "remote: with --sync")
		p.with(func(p *patient) { p.options.WebhookSecret = "" }, "webhook: Set GALLEY_WEBHOOK_SECRET")
		p.with(func(p *patient) { p.publicURL = listen(t, http.NotFoundHandler()) }, "webhook: Change that to", "public-url: 404")
		p.with(func(q *patient) { q.publicURL = p.URL }, "webhook: Change that to", "public-url: another server")

		p.Git("remote", "set-url", "origin", strings.Replace(h.Remote, ".git", "-gone.git", 1))
		p.expect("remote: cannot read", "token: does not show it the repository")
		p.Git("remote", "set-url", "origin", h.Remote)

		h.SetPublic(true)
		p.expect("protection: Anyone can read")
		p.with(func(p *patient) { p.options.Remote.AllowPublic = true })
		h.SetPublic(false)

		p.restrict(forgetest.Terms{ReadOnly: true})
		p.expect(map[forge.Kind][]string{
			forge.GitHub: {"remote: may not push", "token: may only read"},
			forge.GitLab: {"remote: may not push", "token: the role Developer"},
			forge.Gitea:  {"token: may only read"}, // It lets a reader begin a push, and refuses at the end.
		}[h.Kind]...)
		p.restrict(forgetest.Terms{})
		p.expect()

		switch h.Kind {
		case forge.GitHub:
			p.restrict(forgetest.Terms{Scopes: []string{"repo"}})
			p.expect(`token: the scope "workflow"`)
		case forge.GitLab:
			p.restrict(forgetest.Terms{Scopes: []string{"read_api", "write_repository"}})
			p.expect(`token: the scope "api"`)
		case forge.Gitea:
			p.restrict(forgetest.Terms{Scopes: []string{"write:repository"}})
			p.expect("token: may not read comments", "authorship: galley.authorEmail")
		}

		p.restrict(forgetest.Terms{Admin: true})
		h.Protect(forgetest.Rules{Review: true, Signatures: true})
		p.expect("protection: galley.signingKey")
	})
}

func TestGitHubsOtherCredentials(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	p := newPatient(t, h)
	p.restrict(forgetest.Terms{FineGrained: true, Lacks: []string{"statuses", "contents"}})
	p.expect("remote: may not push", "token: Commit statuses", "token: no fine-grained token can")

	p.restrict(forgetest.Terms{})
	p.options.Remote.Forge = h.App(time.Hour)
	p.expect()
	h.Restrict(forgetest.Terms{Lacks: []string{"checks", "workflows"}})
	p.expect(`token: "Checks", to read`, `token: "Workflows", to write`)
}

func TestARunningServerKnowsOfAWrongWebhookSecret(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitLab)
	dir := sitetest.Init(gittest.New(t), nil)
	h.Seed(dir)
	dir.Git("remote", "add", "origin", h.Remote)
	p := &patient{host: h, options: app.ReviewOptions{Sync: true, WebhookSecret: secret, Remote: remote.Options{Forge: h.Options}}}
	p.Site = sitetest.Serve(dir, app.Options{Review: p.options})
	p.expect()
	h.Webhook(p.URL+app.WebhookPath, "another")
	h.Push("main", "Edit", "README.md", "Read me.\n")
	gittest.Eventually(t, "the delivery comes", p.App.Syncer().RefusedDelivery)
	p.expect("webhook: this site's secret")
}

func TestARunningServerKnowsOfAConflict(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitLab)
	dir := sitetest.Init(gittest.New(t, "README.md", "Read me.\n"), nil)
	h.Seed(dir)
	dir.Git("remote", "add", "origin", h.Remote)
	h.Push("main", "Edit there", "README.md", "Theirs.\n")
	dir.Commit("Edit here", "README.md", "Ours.\n")
	p := &patient{host: h, options: app.ReviewOptions{Sync: true, Remote: remote.Options{Forge: h.Options}}}
	p.Site = sitetest.Serve(dir, app.Options{Review: p.options})
	gittest.Eventually(t, "the conflict is found", func() bool { return len(p.App.Syncer().Troubles()) > 0 })
	p.expect("remote: (conflict)")
}

func TestWhatABuildNeeds(t *testing.T) {
	t.Parallel()
	p := &patient{Site: sitetest.New(t, "site/build.sh", "#!/bin/sh\n")}
	p.expect()
	for want, settings := range map[string]builds.Settings{
		"":                     {Command: []string{"git"}, Env: []string{"PATH"}},
		"cannot find no-such":  {Command: []string{"no-such-generator"}},
		"has no site/other.sh": {Command: []string{"./other.sh"}, Dir: "site"},
		"NO_SUCH_VARIABLE":     {Command: []string{"./build.sh"}, Dir: "site", Env: []string{"NO_SUCH_VARIABLE"}},
		"use themes, which":    {Command: []string{"git"}, Use: []string{"themes"}},
		"run in elsewhere":     {Command: []string{"git"}, Dir: "elsewhere"},
	} {
		settings.Output = "public"
		if err := p.App.Builds().Set(settings); err != nil {
			t.Fatal(err)
		}
		if want == "" {
			p.expect()
		} else {
			p.expect("build: " + want)
		}
	}
}

func TestALiveBranchThatFailedToBuildIsAFaultUntilItMoves(t *testing.T) {
	t.Parallel()
	p := &patient{Site: sitetest.New(t, "content/posts/first.md", "---\ntitle: First\n---\n")}
	if err := p.App.Builds().Set(builds.Settings{Command: []string{"git", "biuld"}, Output: "public"}); err != nil {
		t.Fatal(err)
	}
	p.expect()
	agent := p.Reviewed("agent", access.Editor)
	agent.Call("content_create", sitetest.M{"collection": "posts", "status": "published", "data": sitetest.M{"title": "Second"}})
	gittest.Eventually(t, "the build fails", func() bool { return agent.Call("change_build", sitetest.M{}).String("state") == "failed" })
	p.expect("build: last build of main failed")
	p.Commit("Mend", "README.md", "Mended.\n")
	p.Settle()
	p.expect()
}
