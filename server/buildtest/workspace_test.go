//go:build unix

package buildtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/builds/sandbox"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// report builds a change with a script before the generator, and returns what that printed in the change's build.
func (s site) report(script string, settings builds.Settings) string {
	s.T.Helper()
	settings.Command, settings.Output = []string{"sh", "-c", "(" + script + ") >report 2>&1; . ./build.sh; mv report out/report.txt"}, "out"
	s.set(settings)
	return s.nextReport()
}

func (s site) nextReport() string {
	s.T.Helper()
	_, text := fetch(s.T, 200, s.build().Expect("state", "passed", "notice", nil).String("previewUrl")+"report.txt")
	return text
}

func TestABuildGetsNothingPrivate(t *testing.T) {
	if !sandbox.Confines() {
		gittest.Lacks(t, "Landlock", errors.New("the kernel does not offer it"))
	}
	t.Setenv("GALLEY_FORGE_TOKEN", "classified-token")
	t.Setenv("WANTED", "wanted-value")
	s := newSite(t, "documents/notes/a.json", `{"a": "classified document"}`, "storage/default/a.txt", "classified object")
	editor := s.Direct("editor", access.Editor)
	editor.Call("content_create", M{"collection": "posts", "data": M{"title": "Classified plan", "body": "classified draft"}})
	editor.Call("content_create", M{"collection": "posts", "slug": "bin", "data": M{"title": "Bin", "body": "classified trash"}})
	editor.Call("content_delete", M{"collection": "posts", "id": "bin"})
	s.Write("posts/hello.md", "---\ntitle: Hello\n---\nclassified hand edit\n", ".env", "classified file", ".git/galley/probe", "classified state")
	s.update("other", M{"title": "Another"})

	report := s.report(fmt.Sprintf(`env; find . -type f ! -name report ! -path './.git/*' -print -exec cat {} +
		git cat-file --batch-all-objects --batch; cat %[1]s/.git/galley/probe %[1]s/.env /proc/%[2]d/environ; ls %[1]s/.git/galley
		echo >%[1]s/site.css`, s.Path, os.Getpid()), builds.Settings{Env: []string{"WANTED"}})
	expectIn(t, report, "WANTED=wanted-value", "title: Another", "committer ", "probe: Permission denied", "environ: Permission denied")
	if at := strings.Index(strings.ToLower(report), "classified"); at >= 0 {
		t.Errorf("the build read: %.200q", report[max(0, at-100):])
	}
	expectIn(t, s.Read("site.css"), "main {")
	if err := s.App.Builds().Set(builds.Settings{Command: []string{"true"}, Output: "out", Env: []string{"GALLEY_FORGE_TOKEN"}}); err == nil {
		t.Error("the token can be passed on")
	}
}

func TestTheLogHidesWhatIsPassedOn(t *testing.T) {
	t.Setenv("API_KEY", "a-long-secret")
	s := newSite(t)
	s.set(builds.Settings{Command: []string{"sh", "-c", `printf '\033[31merror\033[0m in %s/x: %s' $PWD $API_KEY; exit 1`}, Output: "out", Env: []string{"API_KEY"}})
	s.update("other", M{"title": "Another"})
	s.build().Expect("log", "error in x: $API_KEY")
}

func TestABuildHasHistorySubmodulesDependenciesAndCaches(t *testing.T) {
	theme := gittest.New(t, "theme.txt", "pinned theme\n")
	dir := repository(t, ".gitignore", "node_modules\n.env\n", "ü \"x\".txt", "odd name")
	dir.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", theme.Path, "themes/plain")
	dir.Git("commit", "-qm", "Add a theme")
	dir.Write("posts/hello.md", "---\ntitle: Hello\n---\n# intro\n")
	dir.Git("commit", "-qam", "Shorten", "--date=2020-02-03T04:05:06Z")
	dir.Write("themes/plain/theme.txt", "edited theme\n", "node_modules/kit/index.js", "first kit\n", ".env", "chosen file\n")
	s := serve(dir, app.Options{})
	s.update("other", M{"title": "Another"})

	report := s.report(`git log --follow --format='hello %as' -- posts/hello.md; git log -1 --format='other by %an' -- posts/other.md
		git status --short | grep -v '^??'; cat themes/plain/theme.txt node_modules/kit/index.js .env site.css
		mkdir -p cache; echo run >>cache/runs; echo runs $(wc -l <cache/runs); ls stray
		echo spoilt >site.css; echo >stray; echo >node_modules/kit/written; ln -s / parts`,
		builds.Settings{Use: []string{".env"}, Keep: []string{"cache"}})
	expectIn(t, report, "hello 2020-02-03\nhello 20", "other by bot\npinned theme\nfirst kit\nchosen file\nmain {", "runs 2", "No such file")
	if _, err := os.Stat(filepath.Join(s.Path, "node_modules/kit/written")); err == nil {
		t.Error("the build wrote to the checkout")
	}

	s.Write("node_modules/more/index.js", "", "node_modules/kit/index.js", "second kit\n")
	s.Git("commit", "-q", "--amend", "--no-edit", "--date=2021-02-03T04:05:06Z")
	s.Settle()
	s.update("other", M{"title": "Yet another"})
	expectIn(t, s.nextReport(), "hello 2021-02-03", "second kit", "runs 4")
}

func TestABareRepositoryIsBuilt(t *testing.T) {
	s := serve(repository(t).Clone("--bare"), app.Options{})
	s.update("other", M{"body": "More.\n"})
	expectIn(t, s.report("git rev-list --count HEAD -- posts/other.md", builds.Settings{}), "2\n")
	s.build().Expect("pages.changed", []string{"/other/"})
}

func TestANewerHeadReplacesAWaitingOneAndNoWriteWaits(t *testing.T) {
	gate := gittest.Dir{T: t, Path: t.TempDir()}
	s := newSite(t)
	s.set(builds.Settings{Output: "out", Keep: []string{"seen"}, Read: []string{gate.Path}, Command: []string{"sh", "-c", `mkdir -p seen
		grep title posts/other.md >>seen/titles; until test -e ` + gate.Path + `/open; do sleep 0.05; done; . ./build.sh; cp seen/titles out/report.txt`,
	}})
	for _, title := range []string{"First", "Second", "Third"} {
		s.update("other", M{"title": title})
		s.submit().Expect("build", "running")
		gittest.Eventually(t, "a build runs", func() bool {
			_, err := os.Stat(filepath.Join(s.App.Builds().Setup().Folder, "site/seen/titles"))
			return err == nil
		})
	}
	gate.Write("open", "")
	if got := s.nextReport(); got != "title: Other\ntitle: First\ntitle: Third\n" {
		t.Fatalf("built %q", got)
	}
}

func TestResultsOutlastTheServerAndEndWithTheirChange(t *testing.T) {
	dir := repository(t)
	options := app.Options{Review: app.ReviewOptions{Builds: app.BuildOptions{Folder: t.TempDir()}}}
	s := serve(dir, options)
	s.setScript("")
	s.update("other", M{"body": "Unmistakable.\n"})
	head := s.submit().String("change.head")
	s.build()
	s.Stop()

	again := sitetest.Serve(dir, options)
	service := again.App.Builds()
	if state := service.StateOf("bot/1", head); state != builds.Passed {
		t.Fatalf("got %q", state)
	}
	site{Site: again}.merge(M{"change": "bot/1"})
	service.Tidy()
	if left, _ := os.ReadDir(filepath.Join(service.Setup().Folder, "files")); len(left) > 0 {
		t.Errorf("%d files are left", len(left))
	}
	if err := service.Remove(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(options.Review.Builds.Folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
