package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/builds/workspace"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/history"
)

// bench is a person's repository, and a workspace for it.
type bench struct {
	gittest.Dir
	*workspace.Workspace
	found *gitdir.Dir
}

func newBench(t *testing.T, files ...string) bench {
	t.Helper()
	dir := gittest.New(t, files...)
	found, err := gitdir.Find(dir.Path)
	if err != nil {
		t.Fatal(err)
	}
	return bench{dir, workspace.New(t.TempDir(), found), found}
}

// plan is that of the last commit, without the folder private.
func (b bench) plan() workspace.Plan {
	b.T.Helper()
	reader := repo.NewReader(b.found)
	b.T.Cleanup(reader.Close)
	state, err := reader.At(b.T.Context(), b.Git("rev-parse", "HEAD"))
	if err != nil {
		b.T.Fatal(err)
	}
	return workspace.Plan{
		Files: state, Live: state, Branch: "main",
		Author:     history.Identity{Name: "Agent", Email: "agent@example.test"},
		IsPrivate:  func(path string) bool { return strings.HasPrefix(path, "private/") },
		Unrecorded: []string{"private"},
		Caches:     []string{"cache"}, Dependencies: []string{"node_modules"},
	}
}

// prepare returns the folder that a build would run in.
func (b bench) prepare() gittest.Dir {
	b.T.Helper()
	ready, err := b.Prepare(b.T.Context(), b.plan())
	if err != nil || ready.Lacks != nil {
		b.T.Fatal(err, ready.Lacks)
	}
	return gittest.Dir{T: b.T, Path: b.Site()}
}

func expectGone(t *testing.T, folder string, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			t.Errorf("%s is there", name)
		}
	}
}

func TestABuildGetsTheHistoryWithoutWhatIsPrivate(t *testing.T) {
	b := newBench(t, "page.md", "One\n")
	b.Commit("Draft the surprise", "private/draft.md", "Surprise\n", "page.md", "Two\n")
	b.Commit("Third", "page.md", "Three\n")

	site := b.prepare()
	if got := site.Read("page.md"); got != "Three\n" {
		t.Errorf("the page is %q", got)
	}
	expectGone(t, site.Path, "private")
	site.Expect("", "status", "--porcelain")
	site.Expect("Third\n\nFirst", "log", "--format=%s", "--", "page.md")
	if _, err := site.Try("cat-file", "-e", b.Git("rev-parse", "HEAD:private/draft.md")); err == nil {
		t.Error("the build can read the draft")
	}
}

func TestOnlyCachesOutlastABuild(t *testing.T) {
	b := newBench(t, "page.md", "Page\n", "old.md", "Old\n", "same.md", "Same\n")
	site := b.prepare()
	before, err := os.Stat(filepath.Join(site.Path, "same.md"))
	if err != nil {
		t.Fatal(err)
	}
	site.Write("page.md", "Overwritten by the build\n", "public/index.html", "", "cache/warm", "Warm\n")
	gittest.Dir{T: t, Path: b.Temp()}.Write("scrap", "")
	b.Git("rm", "-q", "old.md")
	b.Commit("Second", "new.md", "New\n")

	b.prepare()
	for name, want := range map[string]string{"page.md": "Page\n", "new.md": "New\n", "cache/warm": "Warm\n"} {
		if got := site.Read(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	expectGone(t, site.Path, "old.md", "public")
	expectGone(t, b.Temp(), "scrap")
	if after, err := os.Stat(filepath.Join(site.Path, "same.md")); err != nil || !os.SameFile(before, after) {
		t.Errorf("a file that has not changed was written again (%v)", err)
	}
}

func TestInstalledPackagesAreCopiedWithoutTheirCaches(t *testing.T) {
	b := newBench(t, ".gitignore", "node_modules\n")
	b.Write("node_modules/theme/index.js", "theme", "node_modules/.cache/stale", "")
	site := b.prepare()
	expectGone(t, site.Path, "node_modules/.cache")
	site.Write("node_modules/theme/index.js", "written by the build")
	if got := b.Read("node_modules/theme/index.js"); got != "theme" {
		t.Errorf("the person's package is now %q", got)
	}

	b.Write("node_modules/plugin/index.js", "plugin")
	if got := b.prepare().Read("node_modules/plugin/index.js"); got != "plugin" {
		t.Errorf("a package that was installed later is %q", got)
	}
}

func TestTheKeyFollowsWhatABuildGets(t *testing.T) {
	b := newBench(t, "page.md", "One\n")
	first := b.Key(b.plan())
	if again := b.Key(b.plan()); again != first {
		t.Error("one plan has two keys")
	}
	b.Commit("Second", "page.md", "Two\n")
	second := b.Key(b.plan())
	b.Write("node_modules/theme/index.js", "")
	if second == first || b.Key(b.plan()) == second {
		t.Error("an edit or a new package leaves the key as it was")
	}
}
