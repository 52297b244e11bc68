package console_test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// drive runs a script of fixtures/node in Chromium, signed in as an admin.
func (s *furnished) drive(script string) {
	s.T.Helper()
	cookie := s.SignedIn("owner", access.Admin).Cookie
	setting, err := json.Marshal(M{
		"url": s.URL, "cookie": M{"name": cookie.Name, "value": cookie.Value}, "chromium": gittest.Need(s.T, "chromium"),
		"directToken": s.admin.Token, "reviewedToken": s.agent.Token, "dir": s.Path, "pages": s.Pages, "shots": os.Getenv("GALLEY_SCREENSHOTS"),
	})
	if err != nil {
		s.T.Fatal(err)
	}
	node := exec.CommandContext(s.T.Context(), "node", script)
	node.Dir, node.Stdin = sitetest.NodeDir(s.T), bytes.NewReader(setting)
	if output, err := node.CombinedOutput(); err != nil {
		s.T.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestEveryPageInABrowser(t *testing.T) {
	t.Parallel()
	suffix := markup
	if os.Getenv("GALLEY_SCREENSHOTS") != "" {
		suffix = ""
	}
	furnish(t, suffix).drive("console-tour.mjs")
}

func TestWritingInABrowser(t *testing.T) {
	t.Parallel()
	bare(t).drive("console-writing.mjs")
}

func TestManagingInABrowser(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	s.drive("console-managing.mjs")
	if log := s.Git("log", "--format=%an: %s"); !strings.Contains(log, "owner: Merge writer/1: Update the river walk") {
		t.Errorf("the merge is not the reviewer's:\n%s", log)
	}
}
