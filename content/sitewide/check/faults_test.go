package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

var garden = []string{
	".galley/config.yaml", "format: 1\nbranch: main\nlocales: {default: en}\n" +
		"folders: {content: content, data: data, media: media, documents: documents, storage: storage, components: components, pages: pages}\n",
	".galley/schema/collections/posts.yaml", `path: content/posts/{slug}.md
body: body
draftKey: draft
fields:
  - {slug: title, type: string, unique: true}
  - {slug: rows, type: repeater, validation: {subFields: [{slug: n, type: integer, required: true}]}}
  - {slug: cover, type: image}
  - {slug: next, type: reference, options: {collection: posts}}
  - {slug: body, type: markdown}
`,
	"content/posts/moss.md", "---\ntitle: Moss\n---\n",
	"content/posts/wip.md", "---\ndraft: true\n---\n",
	"content/posts/map.png", "x",
	"static/logo.png", "x",
	snapshot.Shelved("content/posts/waiting.png"), "x",
	"media/a b.png", "x",
}

func TestEachFaultHasItsFileLineAndRemedy(t *testing.T) {
	const post, draft, record = "content/posts/a.md", ".galley/drafts/AB/AB.draft", ".galley/entries/AB/AB.yaml"
	for _, c := range []struct {
		name, file, text string
		// want has a line for each finding: its start, "…", and its end.
		want string
	}{
		{"a nested value", post, "---\nrows:\n  - n: 1\n  - n: x\n---\n", "error content/posts/a.md:4: rows.1.n must be a number…the field in .galley/schema/collections/posts.yaml."},
		{"an absent value", post, "---\n\nrows:\n  - m: 1\n---\n", "error content/posts/a.md:4: rows.0.n is required…"},
		{"bad front matter", post, "---\na: 1\nb: \"x\"y\n---\n", "error content/posts/a.md:3: …Correct the file, or restore it from Git."},
		{"a repeated key", post, "---\na: 1\na: 2\n---\n", `warning content/posts/a.md:3: The key "a"…Remove the other.`},
		{"one slug twice", "content/posts/moss.markdown", "", "error content/posts/moss.markdown:1: This entry and content/posts/moss.md…Rename one of them.\nerror content/posts/moss.md:1: …"},
		{"a unique value", post, "+++\nx = 1\ntitle = 'Moss'\n+++\n", "error content/posts/a.md:3: title must be unique…Change one of them.\nerror content/posts/moss.md:2: …"},
		{"a dead reference", post, "---\nx: 1\nnext: gone\n---\n", `error content/posts/a.md:3: next refers to "gone"…remove the reference.`},
		{"a reference to a draft", post, "---\nnext: wip\n---\n", "warning content/posts/a.md:2: …Publish that, or remove the reference."},
		{"a missing cover", post, "---\ncover: {src: gone.png}\n---\n", `error content/posts/a.md:2: cover names the file "gone.png"…correct the address.`},
		{"missing images", post, "\ufeff---\r\n---\r\n\r\n![](/media/gone.png)\r\n\r\n![Made][og]\r\n\r\n[og]: /og.png\r\n", "error content/posts/a.md:4: body names…\nwarning content/posts/a.md:8: body names…"},
		{"images that are there, or not ours", post, "![](/media/a%20b.png) ![](map.png?v=1) <img src=\"/logo.png\"> ![](https://example.org/x.png) ![]({{site.cdn}}/x.png)\n\n```\n![](/media/code.png)\n```\n", ""},
		{"a fault in a draft", draft, "path: content/posts/new.md\n%%%% text\n---\nx: 1\nnext: gone\n---\n\n", "error " + draft + ":5: next refers…"},
		{"a draft's image that waits with it", draft, "path: content/posts/new.md\n%%%% text\n![](waiting.png)\n\n", ""},
		{"a draft that is none", draft, "text\n", "error " + draft + ":2: …"},
		{"a broken record", record, "path: [\n", "error " + record + ":…"},
		{"a dead menu item", "data/menus/main.yaml", "items:\n  - label: A\n    children:\n      - {label: B, entry: content/posts/gone.md}\n", `warning data/menus/main.yaml:4: The item "B"…or remove it.`},
		{"a misshapen byline", "data/bylines/ada.yaml", "bio: a\nisGuest: [1]\n", "error data/bylines/ada.yaml:2: …"},
		{"settings that do not parse", "data/settings.json", "{\n,\n", "error data/settings.json:2: …"},
		{"the site's own list", "data/friends.yaml", "- a\n- b\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Write(append(garden, c.file, c.text)...)
			site, err := offline.Open(t.Context(), repo.Path, "")
			if err != nil {
				t.Fatal(err)
			}
			defer site.Close()
			found, want := check.New().Site(site.Snapshot), strings.FieldsFunc(c.want, func(r rune) bool { return r == '\n' })
			if len(found) != len(want) {
				t.Fatalf("got %v", found)
			}
			for i, f := range found {
				start, end, _ := strings.Cut(want[i], "…")
				if got := fmt.Sprint(f.Severity(), " ", f); !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end) {
					t.Errorf("got %s\nwant %s", got, want[i])
				}
			}
		})
	}
}

func TestTheToolReportsWhatTheCallerMayRead(t *testing.T) {
	s := sitetest.Serve(gittest.New(t, append(garden, "content/posts/a.md", "---\na: 1\na: 2\n---\n", "documents/staff/ada.yaml", "pay: [\n")...), app.Options{})
	s.Admin().Call("content_check", nil).Expect("errors", 1, "warnings", 1, "findings.*.path", []string{"documents/staff/ada.yaml", "content/posts/a.md"})
	s.Admin().Call("content_check", sitetest.M{"path": "content/"}).Expect("errors", 0, "findings.*.line", []int{3})
	s.Direct("reader", access.Subscriber).Refused("INSUFFICIENT_PERMISSIONS", "content_check", nil)

	agent := s.Reviewed("agent", access.Author)
	post := agent.Call("content_create", sitetest.M{"collection": "posts", "slug": "new", "data": sitetest.M{"body": "![](/media/gone.png)"}})
	agent.Call("content_publish", post.Entry())
	agent.Call("content_check", nil).Expect("findings.*.path", []string{"content/posts/new.md", "content/posts/a.md"})
	agent.Call("content_check", sitetest.M{"introduced": true}).Expect("errors", 1, "warnings", 0)
}
