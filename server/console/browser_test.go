package console_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// drive runs a script of fixtures/node, signed in as an admin, and returns what it prints.
// The browser is Chromium, unless more names Firefox.
func (s *furnished) drive(script string, more ...M) string {
	s.T.Helper()
	setting := M{
		"url": s.URL, "cookie": s.cookie("owner", access.Admin), "chromium": gittest.Need(s.T, "chromium"),
		"directToken": s.admin.Token, "dir": s.Path, "pages": s.Pages, "shots": os.Getenv("GALLEY_SCREENSHOTS"),
	}
	if s.agent != nil {
		setting["reviewedToken"] = s.agent.Token
	}
	for _, m := range more {
		maps.Copy(setting, m)
	}
	text, err := json.Marshal(setting)
	if err != nil {
		s.T.Fatal(err)
	}
	node := exec.CommandContext(s.T.Context(), "node", script)
	node.Dir, node.Stdin = sitetest.NodeDir(s.T), bytes.NewReader(text)
	output, err := node.CombinedOutput()
	if err != nil {
		s.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (s *furnished) cookie(name string, role access.Role) M {
	cookie := s.SignedIn(name, role).Cookie
	return M{"name": cookie.Name, "value": cookie.Value}
}

func TestEveryPageInABrowser(t *testing.T) {
	t.Parallel()
	suffix := markup
	if os.Getenv("GALLEY_SCREENSHOTS") != "" {
		suffix = ""
	}
	furnish(t, suffix).drive("console-tour.mjs")
}

func TestDialogsAndSigningInInABrowser(t *testing.T) {
	t.Parallel()
	furnish(t, "").drive("console-dialogs.mjs")
}

func TestWritingInABrowser(t *testing.T) {
	t.Parallel()
	s := bare(t)
	s.Commit("Save on Windows", "content/walks/windows.md", "\ufeff---\r\ntitle: Mixed\r\n---\r\nOne  \r\n\r\nTwo\r\nThree\n\tFour\r\nno end")
	s.Settle()
	s.drive("console-writing.mjs")
}

func TestManagingInABrowser(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	s.drive("console-managing.mjs", M{"tree": publishing.TreePath("home")})
	if log := s.Git("log", "--format=%an: %s"); !strings.Contains(log, "owner: Merge writer/1: Update the river walk") {
		t.Errorf("the merge is not the reviewer's:\n%s", log)
	}
}

func TestEveryFormSurvivesMishaps(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	s.drive("console-forms.mjs", M{"subscriber": s.cookie("reader", access.Subscriber)})
}

func TestFormsOfRandomSchemasStoreWhatWasEntered(t *testing.T) {
	t.Parallel()
	bare(t).drive("console-schemas.mjs")
}

// starterWithByline is a new site, with the one thing that the console cannot make.
func starterWithByline(t testing.TB) gittest.Dir {
	dir := sitetest.Init(gittest.New(t), fixtures.Starter())
	dir.Commit("Add a byline", "data/bylines/staff.yaml", "displayName: The staff\n")
	return dir
}

func served(dir gittest.Dir, options app.Options) *furnished {
	s := &furnished{Site: sitetest.Serve(dir, options)}
	s.admin = s.Admin()
	return s
}

// expectBuilt builds a checkout with Hugo, and looks for what console-starter.mjs has made.
func expectBuilt(t *testing.T, dir gittest.Dir) {
	t.Helper()
	built := gittest.Dir{T: t, Path: t.TempDir()}
	hugo := exec.CommandContext(t.Context(), gittest.Need(t, "hugo"), "--source", dir.Path, "--destination", built.Path, "--panicOnWarning", "--noBuildLock")
	if output, err := hugo.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for file, wanted := range map[string][]string{
		"index.html": {
			"<title>Hedgerow Diary</title>", `<li><a href="/posts/foxgloves/">Foxgloves</a>`, `<li><a href="/tags/wild-flowers/">Wild Flowers</a>`,
			"March 17, 2025", "Older posts", "https://github.com/hedgerow",
			"<h2><a href=\"/posts/foxgloves/\">Foxgloves</a></h2>\n  <p>Tall and purple.</p>", // on the first page, since it has a date
		},
		"posts/foxgloves/index.html":   {`<img src="/media/foxglove.png"`, "By The staff", `<a href="/tags/summer/">Summer</a>`},
		"tags/wild-flowers/index.html": {"<h1>Wild Flowers</h1>", "What grows unasked.", "/posts/foxgloves/"},
		"media/foxglove.png":           {"PNG"},
	} {
		text := built.Read(file)
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %s:\n%s", file, want, text)
			}
		}
	}
	if posts, _ := filepath.Glob(filepath.Join(built.Path, "posts", "[fn]*")); len(posts) != 1 {
		t.Errorf("the new posts are %q", posts)
	}
}

// inEachBrowser gives a test what drive needs to use that browser.
func inEachBrowser(t *testing.T, test func(t *testing.T, browser M)) {
	for _, browser := range []string{"chromium", "firefox-esr"} {
		t.Run(browser, func(t *testing.T) {
			t.Parallel()
			program := gittest.Need(t, browser)
			if browser != "chromium" {
				_, err := os.Stat("../web/tooling/node_modules/playwright-core")
				gittest.Lacks(t, "the packages that `npm ci` installs in server/web/tooling", err)
			}
			test(t, M{strings.TrimSuffix(browser, "-esr"): program})
		})
	}
}

func TestWhatIsMadeInTheBrowserIsInTheStartersBuild(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, browser M) {
		s := served(starterWithByline(t), app.Options{})
		s.drive("console-starter.mjs", browser)
		expectBuilt(t, s.Dir)
	})
}

func TestAnotherLocalServerGetsNothingOfTheSession(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, browser M) {
		s := bare(t)
		link, err := s.App.Accounts.Invite(accounts.Invitation{Name: "ada", Role: access.Editor})
		if err != nil {
			t.Fatal(err)
		}
		s.drive("console-host.mjs", browser, M{"link": link.URL(s.URL)})
	})
}

func TestOnAProtectedBranchAllWaitsInAChange(t *testing.T) {
	t.Parallel()
	host, dir := forgetest.New(t, forge.Gitea), starterWithByline(t)
	host.Seed(dir)
	host.Protect(forgetest.Rules{Review: true})
	dir.Git("remote", "add", "origin", host.Remote)
	s := served(dir, app.Options{Review: app.ReviewOptions{Sync: true, Remote: remote.Options{Forge: host.Options}}})
	head := s.Head()
	s.drive("console-starter.mjs", M{"isProtected": true})
	if s.Head() != head {
		t.Error("the live branch has moved")
	}
	expectBuilt(t, s.Clone("--branch", "galley/owner/1"))
}

// BenchmarkTyping reports how long a key takes to show in a page of 200 KB.
func BenchmarkTyping(b *testing.B) {
	dir := starterWithByline(b)
	const section = "## A heading\n\nThe path leaves the **village** by the [mill](/posts/hello/) and keeps to the _north_ bank.\n\n- One\n- Two\n\n"
	dir.Commit("Add a long page", "content/posts/long.md", "---\ntitle: Long\n---\n"+strings.Repeat(section, 200_000/len(section)))
	var median, slowest float64
	if _, err := fmt.Sscan(served(dir, app.Options{}).drive("console-typing.mjs"), &median, &slowest); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(median, "ms/key")
	b.ReportMetric(slowest, "p99-ms/key")
}
