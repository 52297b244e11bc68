package main

import (
	"bufio"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// TestTransferOnAServer does at each step what the last message says to.
func TestTransferOnAServer(t *testing.T) {
	t.Parallel()
	s, home, file := sitetest.Serve(emptySite(t), app.Options{}), t.TempDir(), packageFile(t, 3, 1)
	admin := s.SignedIn("ada", access.Admin)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command("galley", args...)
		cmd.Env = append(cmd.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "AppData="+home)
		return cmd
	}
	advice := func(args ...string) []string {
		said, err := command(args...).CombinedOutput()
		match := regexp.MustCompile("`galley ([^`]+)`").FindSubmatch(said)
		if err == nil || match == nil {
			t.Fatalf("%v: %v\n%s", args, err, said)
		}
		return strings.Fields(string(match[1]))
	}
	expectOK := func(page sitetest.Page) {
		if page.Status != http.StatusOK {
			t.Fatalf("%d: %s", page.Status, page.Body)
		}
	}

	login := command(advice("site", "import", file, "--server", s.URL, "--yes")...)
	said, _ := login.StderrPipe()
	if err := login.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = login.Process.Kill() })
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if _, page, isLink := strings.Cut(lines.Text(), s.URL); isLink {
			expectOK(admin.Post(page, url.Values{"action": {"approve"}, "writes": {"review"}, "scope": strings.Split(login.Args[len(login.Args)-1], ",")}))
		}
	}
	if err := login.Wait(); err != nil {
		t.Fatal(err)
	}

	again := advice("site", "import", file, "--server", s.URL, "--yes")
	expectOK(admin.Do(http.MethodPost, "/admin/call/console_decide", []byte(`{"id": "`+again[len(again)-1]+`", "approve": true}`), "Content-Type", "application/json"))
	for _, args := range [][]string{again, {"site", "export", filepath.Join(home, "site.galley"), "--server", s.URL}} {
		if said, err := command(args...).CombinedOutput(); err != nil || !strings.Contains(string(said), "entry: 3") {
			t.Fatalf("%v: %v\n%s", args, err, said)
		}
	}
	s.Admin().Call("content_list", sitetest.M{"collection": "posts"}).Expect("total", 3)
}
