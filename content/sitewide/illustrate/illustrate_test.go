package illustrate_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/png"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp/localfiles"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func picture(t *testing.T, width int) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func newSite(t *testing.T) *sitetest.Site {
	t.Parallel()
	page := func(body string) string { return "---\ntitle: T\n---\n" + body + "\n" }
	return sitetest.New(t, "hugo.toml", "title = 'x'\n", "static/media/old.png", "a",
		"content/trips/alps/index.md", page(""), "content/trips/alps/Shot.png", "b", "content/trips/coast/index.md", page(""),
		"content/docs/a.md", page("![](a.png)"), "content/docs/a.png", "c", "content/docs/b.md", page(""),
		"content/news/a.md", page("![](/media/old.png)"), "content/notes/a.md", page("![](../../static/media/old.png)"))
}

func TestAFileGoesWhereTheSiteKeepsSuchFiles(t *testing.T) {
	s := newSite(t)
	c := s.Admin()
	for i, test := range []struct{ entry, path, target string }{
		{"content/trips/alps/index.md", "content/trips/alps/shot-1.png", "shot-1.png"},
		{"content/docs/b.md", "content/docs/shot.png", "shot.png"},
		{"content/news/a.md", "static/media/shot.png", "/media/shot.png"},
		{"content/notes/a.md", "static/media/shot-1.png", "../../static/media/shot-1.png"},
	} {
		arguments := M{"filename": "Shot.png", "base64": base64.StdEncoding.EncodeToString(picture(t, i+1)), "alt": "A [b]", "entry": test.entry}
		c.Call("media_upload", arguments).Expect("path", test.path, "markdown", `![A \[b\]](`+test.target+")")
		if s.Read(test.path) != string(picture(t, i+1)) {
			t.Errorf("%s has other bytes", test.path)
		}
		c.Call("media_upload", arguments).Expect("path", test.path, "deduplicated", true)
		s.Direct("author", access.Author).Refused("INSUFFICIENT_PERMISSIONS", "media_upload", arguments)
	}
}

func TestEleventysPathPrefixIsWrittenUnlessItsPluginAddsIt(t *testing.T) {
	t.Parallel()
	for plugin, want := range map[string]string{"": "![](/book/", "c.addPlugin(HtmlBasePlugin)": "![](/"} {
		settings := "export default (c) => { " + plugin + " }\nexport const config = {pathPrefix: '/book/'}\n"
		c := sitetest.New(t, "eleventy.config.mjs", settings, "docs/a.md", "---\ntitle: T\n---\n").Admin()
		added := c.Call("media_upload", M{"filename": "a.png", "base64": base64.StdEncoding.EncodeToString(picture(t, 1)), "entry": "docs/a.md"})
		added.Expect("markdown", want+strings.TrimPrefix(added.String("item.src"), "/")+")")
	}
}

func TestUnderABasePathAnImageHasItUnlessThePagesLeaveItOut(t *testing.T) {
	t.Parallel()
	const entry = "content/docs/a.md"
	for body, target := range map[string]string{
		"No image.": "/book/media/a.png", "![](/book/media/old.png)": "/book/media/a.png", "![](/media/old.png)": "/media/a.png",
	} {
		c := sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/book/'\n", "static/media/old.png", "a",
			entry, "---\ntitle: T\n---\n"+body+"\n").Admin()
		added := c.Call("media_upload", M{"filename": "a.png", "base64": base64.StdEncoding.EncodeToString(picture(t, 1)), "entry": entry})
		added.Expect("markdown", "![]("+target+")")
		c.Call("media_get", M{"id": target}).Expect("item.id", added.String("item.id"))

		image := M{"_type": "image", "asset": M{"_ref": added.String("item.id")}}
		c.Call("schema_create_field", M{"collection": "docs", "slug": "aside", "label": "Aside", "type": "portableText"})
		page := c.Call("content_get", M{"id": entry})
		c.Call("content_update", page.Entry("data", M{"aside": []M{image}}))
		if aside := c.Call("content_get", M{"id": entry, "markdown": true}).String("item.data.aside"); !strings.Contains(aside, "("+target+")") {
			t.Errorf("rich text has %q, and not %s", aside, target)
		}
	}
}

func TestADraftsFileIsNotOnTheSiteBeforeIt(t *testing.T) {
	s := newSite(t)
	c := s.Admin()
	draft := c.Call("content_create", M{"collection": "trips", "data": M{"title": "Fjord"}})
	c.Call("media_upload", M{"filename": "a.png", "base64": base64.StdEncoding.EncodeToString(picture(t, 1)), "entry": draft.String("item.id")})
	s.Expect("", "ls-files", "content/trips/fjord")
	c.Call("content_publish", draft.Entry())
	s.Expect("content/trips/fjord/a.png\ncontent/trips/fjord/index.md", "ls-files", "content/trips/fjord")
}

func TestALinkWorksOnce(t *testing.T) {
	s := newSite(t)
	agent, visitor := s.Reviewed("agent", access.Editor), s.Admin() // whose token the page ignores
	post := func(link string, data []byte, want int) {
		t.Helper()
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		part, _ := form.CreateFormFile("file", "IMG 1.png")
		_, _ = part.Write(data)
		_ = form.Close()
		reply, text := visitor.Do("POST", strings.TrimPrefix(link, s.URL), body.Bytes(), "Content-Type", form.FormDataContentType())
		if reply.StatusCode != want {
			t.Fatalf("got %d, want %d: %s", reply.StatusCode, want, text)
		}
	}
	ask := func() string {
		return agent.Call("media_upload", M{"link": "new", "filename": "view.jpg", "alt": "<b>", "entry": "content/trips/coast/index.md"}).String("link")
	}
	branch := agent.Call("change_start", M{"title": "Pictures"}).String("change.branch")
	link, head := ask(), s.Head()
	if _, page := visitor.Do("GET", strings.TrimPrefix(link, s.URL), nil); !bytes.Contains(page, []byte("&lt;b&gt;")) {
		t.Errorf("page: %s", page)
	}
	agent.Call("media_upload", M{"link": link}).Expect("link", link, "markdown", nil)
	post(link, []byte("no picture"), 400)
	post(link, picture(t, 1), 200)
	post(link, picture(t, 2), 404)
	agent.Call("media_upload", M{"link": link}).Expect("markdown", `![\<b>](view.png)`)
	visitor.Refused("NOT_FOUND", "media_upload", M{"link": link})
	s.Expect("content/trips/coast/view.png", "diff", "--name-only", head, branch)
	s.Expect(head, "rev-parse", "HEAD")

	link = ask()
	agent.Call("change_close", M{})
	post(link, picture(t, 2), 400)
	link = ask()
	s.Skip(time.Hour)
	post(link, picture(t, 2), 404)
	link = ask()
	for _, token := range s.App.Accounts.ListTokens() {
		if err := s.App.Accounts.RevokeToken(token.ID); err != nil {
			t.Fatal(err)
		}
	}
	post(link, picture(t, 2), 404)
}

func TestAPathIsTakenOnlyLocallyAndInsideANamedFolder(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	allowed := filepath.Join(dir, "shots")
	inside, outside := filepath.Join(allowed, "in.png"), allowed+"-out.png"
	if err := errors.Join(os.Mkdir(allowed, 0o700), os.WriteFile(inside, picture(t, 1), 0o600), os.WriteFile(outside, picture(t, 2), 0o600),
		os.Symlink(outside, filepath.Join(allowed, "link.png"))); err != nil {
		t.Fatal(err)
	}
	call := func(folders []string, tool string, arguments M) error {
		text, _ := json.Marshal(arguments)
		_, err := localfiles.From(folders, s.App.Catalogue.For(access.Owner("owner", true))).Call(t.Context(), tool, text)
		return err
	}
	folders := []string{allowed}
	for _, file := range []string{outside, allowed + "/../shots-out.png", allowed + "/link.png", allowed, allowed + "/none.png"} {
		if call(folders, "media_upload", M{"path": file}) == nil {
			t.Errorf("took %s", file)
		}
	}
	if call(nil, "media_upload", M{"path": inside}) == nil {
		t.Error("took a path though no folder was named")
	}
	s.Admin().Refused("VALIDATION_ERROR", "media_upload", M{"path": inside})
	if err := call(folders, "batch", M{"calls": []M{{"tool": "media_upload", "arguments": M{"path": inside}}}}); err != nil {
		t.Fatal(err)
	}
	s.Expect("static/media/in.png\nstatic/media/old.png", "ls-files", "static")
	listing, err := localfiles.From(folders, s.App.Catalogue.For(access.Owner("owner", true))).List(t.Context())
	if text, _ := json.Marshal(listing); err != nil || !bytes.Contains(text, []byte("Instead of base64")) {
		t.Errorf("path is not offered: %v", err)
	}
}
