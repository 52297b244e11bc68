package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func post(front, body string) string { return "---\ntitle: A\n" + front + "\n---\n" + body + "\n" }

func TestWhatCountsAsAUse(t *testing.T) {
	cases := []struct{ path, text, field string }{ // NAME is the image's
		{"", post("cover: /media/NAME", ""), "cover"},
		{"", post("cover: NAME", ""), "cover"},
		{"", post("seo: {image: 'https://example.org/media/NAME?v=1'}", ""), "seo.image"},
		{"", post("blocks: [{rows: [{photo: {src: /media/NAME, alt: x}}]}]", ""), "blocks.0.rows.0.photo.src"},
		{"", post("intro: 'See ![it](/media/NAME).'", ""), "intro"},
		{"", post("", "![a](../../media/NAME)"), "body"},
		{"", post("", "[a][1]\n\n[1]: /_emdash/api/media/file/NAME"), "body"},
		{"", post("", `<img srcset="/media/other.png 1x, /media/NAME 2x">`), "body"},
		{"", post("", `{{< figure src="/media/NAME" >}}`), "body"},
		{"", post("", `{{< img "NAME" >}}`), "body"},
		{"", post("", `{% picture NAME --alt x %}`), "body"},
		{"", post("", "![a]({{ site.baseurl }}/media/NAME)"), "body"},
		{"", post("", "import a from '@site/media/NAME'"), "body"},
		{"", "\ufeff" + strings.ReplaceAll(post("cover: /media/NAME", ""), "\n", "\r\n"), "cover"},
		{"", post("cover: [/media/NAME", ""), "unreadable"},
		{"data/settings.yaml", "logo: /media/NAME\n", "logo"},
		{"data/bylines/a.yaml", "avatar: /media/NAME\n", "avatar"},
		{"data/list.yaml", "- /media/NAME\n", "unreadable"},
		{"", post("", `<object data="/media/NAME"></object>`), "body"},
		{"", post("", `<p style="background: url(/media/NAME)">`), "body"},
		{"", post("", "The file NAME and `![a](/media/NAME)` are only spoken of."), ""},
		{"", post("cover: /elsewhere/NAME", ""), ""},
		{"", post("cover: /media/sub/NAME", ""), ""},
		{"content/posts/bundle/index.md", post("", "![its own](NAME)"), ""},
	}
	site := sitetest.Starter(t)
	admin := site.Admin()
	admin.Call("media_usage_repair", M{"scope": "all"}) // what follows is then an update of the index
	name := func(i int) string { return fmt.Sprintf("p%d.png", i) }
	for i := range cases {
		c := &cases[i]
		if c.path == "" {
			c.path = fmt.Sprintf("content/posts/p%d.md", i)
		}
		site.Write("media/"+name(i), name(i), c.path, strings.ReplaceAll(c.text, "NAME", name(i)))
	}
	site.Commit("Add files", "content/posts/bundle/"+name(len(cases)-1), "x")
	site.Settle()
	for i, c := range cases {
		_, failure := admin.Try("media_delete", M{"id": "/media/" + name(i)})
		switch {
		case (failure == nil) != (c.field == ""):
			t.Errorf("with %q, deleting gives %v", c.text, failure)
		case c.field == "unreadable":
			failure.Meta.Expect("code", "MEDIA_IN_USE", "details.items.*.state", []string{c.field})
		case c.field != "":
			failure.Meta.Expect("code", "MEDIA_IN_USE", "details.items.*.field", []string{c.field}, "details.items.0.path", c.path)
		}
	}
}

func TestUseThroughAnEntrysLife(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add a picture", "media/my moss.png", "x")
	site.Settle()
	admin, agent := site.Admin(), site.Reviewed("agent", access.Editor)
	id := admin.Call("media_list", M{}).String("items.0.id")
	expect := func(c *sitetest.Client, states ...string) {
		t.Helper()
		_, reply := c.REST("GET", "/media/"+id+"/usage", nil)
		if reply.Expect("data.total", len(states)); len(states) > 0 {
			reply.Expect("data.items.*.state", states)
		}
	}
	data := M{"body": "![Moss](/media/my%20moss.png)"}
	entry := admin.Call("content_get", M{"collection": "posts", "id": "hello"})
	agent.Call("content_update", entry.Entry("data", data))
	expect(agent, "draft")
	expect(admin)

	entry = admin.Call("content_update", entry.Entry("data", data))
	expect(admin, "draft")
	entry = admin.Call("content_publish", entry.Entry())
	expect(admin, "live")
	admin.Call("schema_create_collection", M{"slug": "notes", "label": "Notes"})
	expect(admin, "live")
	site.Direct("janitor", access.Editor, access.MediaWrite).Refused("MEDIA_IN_USE", "media_delete", M{"id": id}).
		Meta.Expect("details.total", 0, "details.elsewhere", true, "details.items", []string{})
	admin.Call("content_delete", entry.Target())
	expect(admin, "trash")
	admin.Refused("MEDIA_IN_USE", "media_delete", M{"id": id})
	admin.Call("batch", M{"calls": []M{
		{"tool": "content_permanent_delete", "arguments": entry.Target()},
		{"tool": "media_delete", "arguments": M{"id": id}},
	}})
	admin.Refused("NOT_FOUND", "media_get", M{"id": id})
}

func TestTemplatesStylesSettingsAndIndentedMarkupUseMedia(t *testing.T) {
	uses := []string{
		"hugo.toml", "[params]\r\nlogo = '/images/0.png'\r\n",
		"layouts/_default/baseof.html", `<img src="{{ "images/1.png" | relURL }}">`,
		"static/css/site.css", "body{background:url(../images/2.png?v=1)}",
		"content/posts/html.html", post("", "<div>\n\n    <img src=\"/images/3.png\">\n</div>"),
		"content/posts/tabs.mdx", post("", "<Tabs>\n  <Tab>\n\n    ![a](/images/4.png)\n\n  </Tab>\n</Tabs>"),
		"assets/app.ts", "const icon = `/images/5.png`",
	}
	files := append(uses, "content/posts/p.md", post("", "![a](/images/shown.png)"), "static/images/shown.png", "x",
		"static/images/unused.png", "x", "layouts/404.html", `<img src="/other/unused.png">`, "package-lock.json", `{"a": "/images/unused.png"}`)
	for i := range len(uses) / 2 {
		files = append(files, fmt.Sprintf("static/images/%d.png", i), fmt.Sprint(i))
	}
	admin := sitetest.New(t, files...).Admin()
	for i := range len(uses) / 2 {
		admin.Refused("MEDIA_IN_USE", "media_delete", M{"id": fmt.Sprintf("/images/%d.png", i)}).Meta.Expect("details.items.*.path", uses[2*i:2*i+1])
	}
	admin.Call("media_delete", M{"id": "/images/unused.png"})
}

func TestAnOpenChangeUsesMedia(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add a picture", "media/a.png", "x")
	site.Settle()
	agent, picture := site.Reviewed("agent", access.Editor), M{"id": "/media/a.png"}
	change := agent.Call("content_create", M{"collection": "posts", "data": M{"title": "New", "body": "![a](/media/a.png)"}}).String("change.id")
	site.Admin().Refused("MEDIA_IN_USE", "media_delete", picture)
	site.Reviewed("other", access.Editor).Refused("MEDIA_IN_USE", "media_delete", picture).Meta.Expect("details.total", 0, "details.elsewhere", true)
	agent.Call("change_close", M{"change": change})
	site.Admin().Call("media_delete", picture)
}

func TestForceDeletesAFileInUse(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add a logo", "media/a.png", "x", "data/settings.yaml", "logo: /media/a.png\n")
	site.Settle()
	site.Admin().Call("media_delete", M{"id": "/media/a.png", "force": true})
	site.Expect("media/a.png", "show", "--name-only", "--format=")
}

func TestRepairStates(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	admin.Call("media_usage_repair", M{"scope": "all"}).Expect("status", "complete", "indexedSourceCount", 5)
	admin.Call("media_usage_repair", M{"scope": "collection", "collection": "nope"}).Expect("status", "failed", "collections.0.lastErrorCode", "COLLECTION_NOT_FOUND")
	admin.Refused("VALIDATION_ERROR", "media_usage_repair", M{"scope": "collection"})
	admin.Refused("VALIDATION_ERROR", "media_usage_repair", M{"scope": "all", "collection": "posts"})

	before, err := site.App.Site.View(access.Owner("owner", true), "")
	if err != nil {
		t.Fatal(err)
	}
	site.Commit("Slip", "content/posts/bad.md", "---\na: [\n---\n")
	site.Settle()
	if result, _ := usage.Repair(before, usage.RepairInput{Scope: "all"}); result.Status != "stale" || result.Skipped != 1 {
		t.Errorf("overtaken by a write, the repair gives %+v", result.Outcome)
	}
	admin.Call("media_usage_repair", M{"scope": "all"}).Expect("status", "partial", "failedSourceCount", 1, "collections.*.status", []string{"complete", "partial"})
}

func BenchmarkBuild(b *testing.B) {
	files := []string{"hugo.toml", ""}
	for i := range 2000 {
		body := strings.Repeat("Some *words* about moss, with [a link](https://example.org/moss).\n\n", 30)
		files = append(files, fmt.Sprintf("content/posts/%d.md", i), post(fmt.Sprintf("cover: /images/%d.png", i), body))
	}
	state := sitetest.New(b, files...).App.Site.Live().State
	for b.Loop() {
		b.StopTimer()
		fresh := snapshot.New(state)
		b.StartTimer()
		usage.Build(fresh)
	}
}

func TestDocumentsAndObjectsUseMediaUnseen(t *testing.T) {
	site := sitetest.Starter(t)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		site.Commit("Add a picture", "media/"+name+".png", name)
	}
	site.Settle()
	admin := site.Admin()
	id := admin.Call("media_get", M{"id": "/media/d.png"}).String("item.id")
	uses := []string{
		"documents/orders/1.yaml", "items: [{picture: /media/a.png}]\n", "documents/orders/2.yaml", "broken: [/media/b.png\n",
		"storage/default/mail.html", `<img src="https://example.org/media/c.png">`, "storage/default/ids.csv", "1," + id + "\n",
	}
	site.Commit("Use them", uses...)
	site.Settle()
	outsider := site.Direct("outsider", access.Editor, access.MediaRead, access.MediaWrite, access.ContentRead)
	for i, name := range []string{"a", "b", "c", "d"} {
		picture := M{"id": "/media/" + name + ".png"}
		admin.Refused("MEDIA_IN_USE", "media_delete", picture).Meta.Expect("details.items.*.path", uses[2*i:2*i+1])
		outsider.Refused("MEDIA_IN_USE", "media_delete", picture).Meta.
			Expect("details.total", 0, "details.items", []any{}, "details.elsewhere", true)
	}
	site.Commit("Use another", uses[0], "picture: /media/e.png\n")
	site.Settle()
	admin.Call("media_delete", M{"id": "/media/a.png"})

	admin.Call("content_create", M{"collection": "posts", "data": M{"title": "Soon", "body": "![a](/media/e.png)"}})
	live := site.App.Site.Live()
	if !usage.IsUnpublished(live, media.Find(live, "/media/e.png"), site.Now()) {
		t.Error("a document has published a draft's picture")
	}
}
