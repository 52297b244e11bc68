package githttp_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func addressOf(site *sitetest.Site, c *sitetest.Client) string {
	return strings.Replace(site.URL, "://", "://anyone:"+c.Token+"@", 1) + "/site.git"
}

func publish(c *sitetest.Client, title string) {
	c.Call("content_create", sitetest.M{"collection": "posts", "status": "published", "data": sitetest.M{"title": title}})
}

func TestCloneAndFetch(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	admin, address := site.Admin(), addressOf(site, site.Direct("backup", access.Admin, access.TransferExport))
	for _, version := range []string{"0", "2"} {
		publish(admin, "Before")
		clone := gittest.Dir{T: t, Path: t.TempDir()}
		clone.Git("clone", "-q", "-c", "protocol.version="+version, "-c", "user.name=Person", "-c", "user.email=person@example.test", "--depth=1", address, ".")
		clone.Expect(site.Head(), "rev-list", "HEAD")
		for range 20 { // more than one round of negotiation holds
			clone.Git("commit", "-qm", "Only here", "--allow-empty")
		}
		publish(admin, "After")
		clone.Git("fetch", "-q")
		clone.Git("fetch", "-q", "--unshallow")
		clone.Expect(site.Git("rev-list", "main"), "rev-list", "origin/main")
		clone.ExpectSound()
		if out, err := clone.Try("push", "origin", "HEAD:other"); err == nil || !strings.Contains(out, "clone and fetch only") {
			t.Errorf("a push gives %s", out)
		}
	}
}

func TestOnlyTheLiveBranchIsServed(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	admin := site.Admin()
	publish(site.Reviewed("agent", access.Editor), "Under review")
	site.Git("tag", "-am", "Private", "private")
	parent := site.Git("commit-tree", "-m", "Private", "main^{tree}")
	site.Git("branch", "private", site.Git("commit-tree", "-m", "Private too", "-p", parent, "main^{tree}"))
	clone := gittest.New(t)
	clone.Expect(fmt.Sprintf("%s\tHEAD\n%[1]s\trefs/heads/main", site.Head()), "-c", "http.extraHeader=Authorization: Bearer "+admin.Token, "ls-remote", site.URL+"/site.git")
	for _, hidden := range []string{"galley/agent/1", "galley/agent/1^{tree}", "refs/tags/private"} {
		if _, err := clone.Try("fetch", addressOf(site, admin), site.Git("rev-parse", hidden)); err == nil {
			t.Errorf("%s was served by its id", hidden)
		}
	}
	request := "0012command=fetch\n0001" + "0032want " + site.Head() + "\n0035shallow " + site.Git("rev-parse", "refs/heads/private") + "\n0016deepen 2147483647\n0009done\n0000"
	reply, body := admin.Do(http.MethodPost, "/site.git/git-upload-pack", []byte(request), "Git-Protocol", "version=2") //nolint:bodyclose // Do has closed it
	if reply.StatusCode != http.StatusOK || !strings.Contains(string(body), "packfile") || strings.Contains(string(body), "unshallow") {
		t.Errorf("a claim to be shallow elsewhere gives %d %.200q", reply.StatusCode, body)
	}
}

func TestCloningNeedsTheRoleAndTheScope(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	const path = "/site.git/info/refs?service=git-upload-pack"
	for token, want := range map[string]int{
		"wrong": http.StatusUnauthorized,
		site.Direct("editor", access.Editor, access.TransferExport).Token:  http.StatusForbidden,
		site.Direct("analyst", access.Admin, access.TransferAnalyze).Token: http.StatusForbidden,
		site.Reviewed("backup", access.Admin, access.TransferExport).Token: http.StatusOK,
	} {
		if page := site.Visitor().Get(path, "Authorization", "Bearer "+token); page.Status != want {
			t.Errorf("want %d, got %d %s", want, page.Status, page.Body)
		}
	}
	if page := site.SignedIn("owner", access.Admin).Get(path); page.Status != http.StatusUnauthorized {
		t.Errorf("a cookie gets %d", page.Status)
	}
}

func TestLFSFilesCanBePulled(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "git-lfs")
	site := sitetest.New(t, ".gitattributes", "*.pdf filter=lfs diff=lfs merge=lfs -text\n")
	admin := site.Admin()
	admin.Call("media_upload", sitetest.M{"filename": "a.pdf", "contentType": "application/pdf", "base64": "JVBERi0xLjQK"})
	clone := gittest.Dir{T: t, Path: t.TempDir()}
	clone.Git("clone", "-q", addressOf(site, admin), ".")
	clone.Git("lfs", "install", "--local")
	clone.Git("lfs", "pull")
	if got := clone.Read(site.App.Site.Live().Config.Folders.Media + "/a.pdf"); got != "%PDF-1.4\n" {
		t.Errorf("got %q", got)
	}
}
