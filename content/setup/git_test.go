package setup_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const (
	page = "---\ntitle: A\n---\nText\n"
	post = "content/posts/a.md"
)

func hugoSite(t *testing.T, more ...string) gittest.Dir {
	t.Parallel()
	return gittest.New(t, append([]string{"hugo.toml", "", post, page}, more...)...)
}

func adopt(dir gittest.Dir) *sitetest.Client {
	return sitetest.Serve(sitetest.Init(dir, nil), app.Options{}).Admin()
}

func get(c *sitetest.Client, slug string) sitetest.JSON {
	return c.Call("content_get", M{"collection": "posts", "id": slug})
}

// editAndMove retitles the post by way of a draft, and gives it the slug b.
func editAndMove(dir gittest.Dir, c *sitetest.Client) {
	c.Call("content_publish", c.Call("content_update", get(c, "a").Entry("data", M{"title": "B"}, "slug", "b")).Entry())
	dir.ExpectClean()
	dir.ExpectSound()
}

func TestModesSurviveAMove(t *testing.T) {
	dir := hugoSite(t)
	if err := os.Chmod(filepath.Join(dir.Path, post), 0o755); err != nil {
		t.Fatal(err)
	}
	dir.Commit("Make it executable")
	editAndMove(dir, adopt(dir))
	dir.Expect("100755", "ls-files", "--format=%(objectmode)", "content")
}

func TestLineEndsAreGits(t *testing.T) {
	for name, c := range map[string]struct{ attributes, autocrlf string }{"attributes": {"*.md text eol=crlf\n", "false"}, "autocrlf": {"", "true"}} {
		t.Run(name, func(t *testing.T) {
			dir := hugoSite(t, ".gitattributes", c.attributes).Clone("-c", "core.autocrlf="+c.autocrlf)
			editAndMove(dir, adopt(dir))
			if listed := strings.Fields(dir.Git("ls-files", "--eol", "content")); listed[0] != "i/lf" || listed[1] != "w/crlf" {
				t.Errorf("the line ends are %v", listed)
			}
		})
	}
}

func TestIgnoredPaths(t *testing.T) {
	dir := hugoSite(t, ".gitignore", "drafts/\n*.local.md")
	dir.Write("content/posts/mine.local.md", page)
	c := adopt(dir)
	c.Call("content_list", M{"collection": "posts"}).Expect("items.*.slug", []string{"a"})
	c.Call("content_update", get(c, "a").Entry("data", M{"title": "Pending"}))
	dir.Expect("", "ls-files", "--cached", "--ignored", "--exclude-standard")
	if _, failure := c.Try("content_create", M{"collection": "posts", "slug": "mine.local", "status": "published", "data": M{"title": "B"}}); failure == nil || dir.Read("content/posts/mine.local.md") != page {
		t.Error("a file that Git ignores was written over")
	}
}

func TestShallowClonesAndLinkedWorktrees(t *testing.T) {
	origin := hugoSite(t)
	origin.Commit("Second", "content/posts/z.md", page)
	linked := gittest.Dir{T: t, Path: filepath.Join(t.TempDir(), "linked")}
	origin.Git("worktree", "add", "-qb", "live", linked.Path)
	for _, dir := range []gittest.Dir{origin.Clone("--depth=1"), linked} {
		editAndMove(dir, adopt(dir))
		dir.Expect("content/posts/b.md\ncontent/posts/z.md", "ls-files", "content")
	}
	origin.ExpectClean()
	origin.Expect("Second", "log", "-1", "--format=%s")
}

func TestSubmodulesAreLeftAlone(t *testing.T) {
	dir, module := hugoSite(t, "content/posts/trip/index.md", page), gittest.New(t, "theirs.md", page)
	for _, at := range []string{"themes/plain", "content/posts/shared", "content/posts/trip/demo"} {
		dir.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", module.Path, at)
	}
	dir.Commit("Add submodules")
	before, c := dir.Git("submodule", "status"), adopt(dir)
	c.Call("content_list", M{"collection": "posts"}).Expect("total", 2)
	c.Refused("CONFLICT", "content_create", M{"collection": "posts", "slug": "shared/mine", "status": "published", "data": M{}})
	c.Call("content_delete", get(c, "trip").Target())
	editAndMove(dir, c)
	dir.Expect(before, "submodule", "status")
}

func TestLFS(t *testing.T) {
	gittest.Need(t, "git-lfs")
	dir, film := hugoSite(t), strings.Repeat("frame ", 1000)
	dir.Git("lfs", "install", "--local")
	dir.Commit("Add a film", ".gitattributes", "*.mp4 filter=lfs -text\n*.png filter=lfs -text\n", "content/posts/trip/index.md", page, "content/posts/trip/film.mp4", film)
	c := adopt(dir)
	trip := c.Call("content_update", get(c, "trip").Entry("slug", "journey", "status", "published"))
	c.Call("content_publish", c.Call("content_unpublish", trip.Entry()).Entry())
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	c.Call("media_upload", M{"filename": "a.png", "contentType": "image/png", "base64": base64.StdEncoding.EncodeToString(picture.Bytes())})

	dir.Expect("content/posts/journey/film.mp4\nstatic/media/a.png", "lfs", "ls-files", "--name-only")
	if dir.Read("content/posts/journey/film.mp4") != film || dir.Read("static/media/a.png") != picture.String() {
		t.Error("the working tree does not hold the bytes")
	}
	dir.Git("lfs", "fsck")
	dir.ExpectClean()
}

func TestADryRunWritesNothingAndSaysWhatInitDoes(t *testing.T) {
	dir := hugoSite(t, ".gitignore", "/web/content/old\n", ".prettierrc", "", "web/_config.yml", "", "web/content/a.md", page, "web/content/old/a.md", page)
	site := filepath.Join(dir.Path, "web")
	preview, err := setup.Options{}.Preview(site)
	if _, missing := os.Stat(filepath.Join(dir.Path, ".git", "galley")); err != nil || missing == nil {
		t.Fatalf("%v, %v", err, missing)
	}
	dir.ExpectClean()
	report, err := setup.Init(t.Context(), site, nil)
	if err != nil {
		t.Fatal(err)
	}
	preview.DryRun, preview.Site = false, report.Site // which is no part of what is printed
	if !reflect.DeepEqual(preview, report) || report.Generator != "jekyll" || report.Collections[0].Entries != 1 {
		t.Errorf("previewed %+v, did %+v", preview, report)
	}
}
