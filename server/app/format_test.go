package app_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// newerSettings give a key a shape that format 1 cannot read.
const newerSettings = "format: 2\nbranch: main\nfolders: [content, data]\n"

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // a folder has none
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestANewerFormatIsNotOpened(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, state string }{
		"settings":              {file: config.Path},
		"state":                 {file: ".git/galley/format"},
		"state elsewhere":       {".git/elsewhere/format", ".git/elsewhere"},
		"journal beside others": {".git/galley/format", ".git/elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, options := sitetest.Init(gittest.New(t), nil), app.Options{}
			if c.state != "" {
				options.State = filepath.Join(dir.Path, c.state)
			}
			sitetest.Serve(dir, options).Stop()
			if c.file == config.Path {
				dir.Commit("Upgrade", c.file, newerSettings)
				if _, err := app.Open(dir.Path, options); !fault.Is(err, fault.FormatTooNew) {
					t.Errorf("opening where Galley has run gives %v", err)
				}
				dir = dir.Clone()
				if _, err := offline.Open(t.Context(), dir.Path, ""); !fault.Is(err, fault.FormatTooNew) {
					t.Errorf("reading offline gives %v", err)
				}
			} else {
				if mark := dir.Read(c.file); mark != "1\n" {
					t.Errorf("the mark is %q", mark)
				}
				dir.Write(c.file, "2\n")
			}
			before := filesIn(t, dir.Path)
			if _, err := app.Open(dir.Path, options); !fault.Is(err, fault.FormatTooNew) || !strings.Contains(err.Error(), "format 2") {
				t.Errorf("opening gives %v", err)
			}
			if !maps.Equal(before, filesIn(t, dir.Path)) {
				t.Error("files were written")
			}
		})
	}
}

func TestANewerFormatThatIsPulledStopsAllTools(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	other, admin, agent := s.Clone(), s.Admin(), s.Reviewed("agent", access.Editor)
	other.Commit("Upgrade", config.Path, newerSettings)
	s.Git("pull", "-q", other.Path, "main")
	refs := s.Git("for-each-ref")
	for _, c := range []*sitetest.Client{admin, agent} {
		c.Refused("FORMAT_TOO_NEW", "content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "Moss"}})
		c.Refused("FORMAT_TOO_NEW", "content_list", sitetest.M{"collection": "posts"})
	}
	if err := s.App.Site.Move(t.Context(), func(*core.Move) error { return nil }); !fault.Is(err, fault.FormatTooNew) {
		t.Errorf("a merge gives %v", err)
	}
	if page := s.Visitor().Get("/healthz"); page.Status != http.StatusServiceUnavailable {
		t.Errorf("the health check gives %d", page.Status)
	}
	s.Expect(refs, "for-each-ref")

	s.Git("revert", "--no-edit", "HEAD")
	s.Settle()
	admin.Call("content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "Moss"}})
}

func TestSyncDoesNotTakeInANewerFormat(t *testing.T) {
	t.Parallel()
	dir := sitetest.Init(gittest.New(t), fixtures.Starter())
	other := dir.Clone()
	other.Commit("Upgrade", config.Path, newerSettings)
	origin := other.Clone("--bare")
	dir.Git("remote", "add", "origin", origin.Path)
	head := dir.Git("rev-parse", "main")
	s := sitetest.Serve(dir, app.Options{Review: app.ReviewOptions{Sync: true}})
	admin := s.Admin()
	gittest.Eventually(t, "the metrics name the trouble", func() bool {
		return scrape(t, admin)[`galley_remote_trouble{kind="`+string(remote.TooNew)+`"}`] == 1
	})
	if failures := scrape(t, admin)["galley_remote_failures_total"]; failures == 0 {
		t.Error("no failure was counted")
	}
	s.Expect(head, "rev-parse", "main")
	admin.Call("content_list", sitetest.M{"collection": "posts"})
}
