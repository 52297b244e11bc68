package export_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/delivery/export"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// hugoSite has a post whose body is given, and things to link to.
func hugoSite(t *testing.T, body string) gittest.Dir {
	return sitetest.Init(gittest.New(t,
		"hugo.toml", "title = 'Garden'\n",
		"content/posts/moss/index.md", "---\ntitle: Moss\n---\n"+body,
		"content/posts/moss/a map.svg", "<svg/>", "content/posts/moss/notes.pdf", "%PDF",
		"content/posts/fougère.md", "---\ntitle: Fern\n---\n", "content/posts/later.md", "---\ntitle: Later\ndraft: true\n---\n",
		"content/posts/unseen/index.md", "---\ntitle: Unseen\ndraft: true\n---\n", "content/posts/unseen/plan.svg", "<svg/>",
		"content/shared/leaf.svg", "<svg/>", "static/images/logo.svg", "<svg/>", "private/plan.svg", "<svg/>",
	), nil)
}

func mossHTML(t *testing.T, files map[string]string) string {
	t.Helper()
	return sitetest.Parse(t, []byte(files["entries/posts/en/moss.json"])).String("data.body.html")
}

func TestHTMLThatAFrontEndCanShow(t *testing.T) {
	t.Parallel()
	const fern = "/posts/foug%C3%A8re/"
	cases := [][2]string{
		{"[a](../fougère.md)", `<a href="` + fern + `">a</a>`},
		{"[b](../foug%C3%A8re.md?x=1#Part 'Title')", `<a href="` + fern + `?x=1#Part" title="Title">b</a>`},
		{"[c][fern]\n\n[fern]: <../fougère.md>", `<a href="` + fern + `">c</a>`},
		{`[d]({{< ref "fougère.md#part" >}})`, `<a href="` + fern + `#part">d</a>`},
		{`<a href="../fougère.md">e</a>`, `<a href="` + fern + `">e</a>`},
		{`<a href="{{< relref "fougère" >}}">f</a>`, `<a href="` + fern + `">f</a>`},
		{"[g](#care) [h](https://example.org/a.md) [i](../later.md)", `<a href="#care">g</a> <a href="https://example.org/a.md">h</a> <a href="../later.md">i</a>`},
		{"`[j](../fougère.md)`", "<code>[j](../fougère.md)</code>"},
		{"![k](a%20map.svg)", `<img src="/assets/content/posts/moss/a%20map.svg" alt="k">`},
		{"[l](notes.pdf)", `<a href="/assets/content/posts/moss/notes.pdf">l</a>`},
		{"![m](../../shared/leaf.svg)", `<img src="/assets/content/shared/leaf.svg" alt="m">`},
		{"![n](../../../private/plan.svg)", `<img src="../../../private/plan.svg" alt="n">`},
		{"![q](../unseen/plan.svg)", `<img src="../unseen/plan.svg" alt="q">`},
		{"## Care", `<h2 id="care">Care</h2>`},
		{"## Care", `<h2 id="care-1">Care</h2>`},
		{"## [Ferns](../fougère.md) too {#own}", `<h2 id="own"><a href="` + fern + `">Ferns</a> too</h2>`},
		{"苔\n---", `<h2 id="苔">苔</h2>`},
		{"> ### In `code`", `<h3 id="in-code">In <code>code</code></h3>`},
		{"```go {linenos=true}\n# no heading\n```", `<code class="language-go"># no heading`},
		{`<a name="old"></a>r`, `<a name="old"></a>r`},
		{"Spore\n: A seed.", "<dt>Spore</dt>"},
		{"S[^1]\n\n[^1]: See [it](../fougère.md).", `<a href="#fn:1" class="footnote-ref" role="doc-noteref">1</a>`},
		{"", `<li id="fn:1">` + "\n" + `<p>See <a href="` + fern + `">it</a>.`},
		{"> [!NOTE]\n> Damp.", "<blockquote class=\"alert alert-note\"><p class=\"alert-title\">Note</p>\n<p>Damp.</p>"},
		{"> [!tip]- In *May*\n>\n> Dry.", "<p class=\"alert-title\">In <em>May</em></p>\n<p>Dry.</p>"},
		{"- [x] Done\n- [X](https://example.org)", `<li><input checked="" disabled="" type="checkbox"> Done`},
		{"```c++,ignore\n```", `<code class="language-c++">`},
		{`<code class="alert">o</code> <p class="language-go" onclick="x">p</p>`, `<code>o</code> <p>p</p>`},
	}
	body := "![logo](/images/logo.svg)\n\n"
	for _, c := range cases {
		body += c[0] + "\n\n"
	}
	for name, text := range map[string]string{"as it is": body, "with CRLF": strings.ReplaceAll(body, "\n", "\r\n")} {
		files := exported(t, hugoSite(t, text), "")
		html := mossHTML(t, files)
		for _, c := range cases {
			if !strings.Contains(html, c[1]) {
				t.Errorf("%s: %q does not give %s in\n%s", name, c[0], c[1], html)
			}
		}
		logo, _, _ := strings.Cut(strings.TrimPrefix(html, `<p><img src="/`), `"`)
		for _, file := range []string{logo, "assets/content/posts/moss/a map.svg", "assets/content/posts/moss/notes.pdf", "assets/content/shared/leaf.svg"} {
			if files[file] == "" {
				t.Errorf("%s: the export lacks %s", name, file)
			}
		}
		if files["assets/private/plan.svg"]+files["assets/content/posts/unseen/plan.svg"] != "" {
			t.Errorf("%s: a file that the generator would not publish got out", name)
		}
	}
}

func TestWhatOnlyTheGeneratorCanRenderIsNamed(t *testing.T) {
	t.Parallel()
	repo, dir := hugoSite(t, "{{< youtube a >}} <b>{{< youtube a >}}</b> [Fern]({{< ref \"fougère.md\" >}})\n"), t.TempDir()
	if report := write(t, repo, "", dir); !slices.Equal(report.Unrendered, []string{"content/posts/moss/index.md"}) {
		t.Errorf("reported: %q", report.Unrendered)
	}
	sitetest.Parse(t, []byte(filesIn(t, dir)["entries/posts/en/moss.json"])).Expect("data.body.unrendered", []string{"{{< youtube a >}}"})
}

func TestAPageWithoutATitleIsCalledByItsHeading(t *testing.T) {
	t.Parallel()
	repo := hugoSite(t, "Text.\n")
	repo.Write("content/posts/moss/index.md", "# All about *moss*\n")
	sitetest.Parse(t, []byte(exported(t, repo, "")["entries/posts/en/moss.json"])).Expect("title", "All about moss")
}

func TestTheStartersStaticImagesAreExported(t *testing.T) {
	t.Parallel()
	repo := sitetest.Init(gittest.New(t), fixtures.Starter())
	repo.Write(".galley/schema/collections/trips.yaml", "path: content/trips/{slug}.md\nbody: body\n"+
		"fields: [{slug: cover, type: image}, {slug: body, type: markdown}]\n",
		"content/trips/a.md", "---\ncover: /cover.svg\n---\n![](/inline.svg)\n",
		"data/settings.yaml", "logo: /logo.svg\n", "data/bylines/ada.yaml", "avatar: /ada.svg\n")
	namedIn := map[string]string{
		"cover.svg": "entries/trips/en/a.json", "inline.svg": "entries/trips/en/a.json", "logo.svg": "site.json", "ada.svg": "bylines.json",
	}
	for image := range namedIn {
		repo.Write("static/"+image, "<svg/>")
	}
	files := exported(t, repo, "")
	for image, file := range namedIn {
		if copied := "assets/static/" + image; files[copied] == "" || !strings.Contains(files[file], copied) {
			t.Errorf("%s is not exported, or not named in %s", image, files[file])
		}
	}
}

func TestMediaOfUnpublishedPagesIsNeitherExportedNorServed(t *testing.T) {
	t.Parallel()
	repo := sitetest.Init(gittest.New(t), fixtures.Starter())
	isPublic := map[string]bool{"draft.svg": false, "pending.svg": false, "future.svg": false, "both.svg": true, "logo.svg": true, "unused.svg": true}
	for name := range isPublic {
		repo.Commit("Add an image", "media/"+name, "<svg>"+name+"</svg>")
	}
	repo.Commit("Use them", "data/settings.yaml", "logo: /media/logo.svg\n",
		"content/posts/a.md", "---\ntitle: A\ndraft: true\n---\n![](/media/draft.svg) ![](/media/both.svg) ![](/media/logo.svg)\n",
		"content/posts/b.md", "---\ntitle: B\ndate: 2999-01-01\n---\n![](/media/future.svg)\n",
		"content/posts/c.md", "---\ntitle: C\n---\n![](/media/both.svg)\n")
	site := sitetest.Serve(repo, app.Options{})
	editor := site.Admin()
	hello := editor.Call("content_get", sitetest.M{"id": "content/posts/hello.md"})
	hello = editor.Call("content_update", hello.Entry("data", sitetest.M{"body": "![](/media/pending.svg)"}))
	expect := func() {
		t.Helper()
		files := exported(t, repo, "")
		for name, want := range isPublic {
			isServed := site.Visitor().Get("/api/media/file/"+name).Status == http.StatusOK
			if isServed != want || (files["media/"+name] != "") != want || strings.Contains(files["media.json"], name) != want {
				t.Errorf("%s: served %t, exported %q", name, isServed, files["media/"+name])
			}
		}
	}
	expect()
	editor.Call("content_publish", hello.Entry())
	isPublic["pending.svg"] = true
	expect()
}

func TestALinkFollowsItsTargetInASecondExport(t *testing.T) {
	t.Parallel()
	repo, dir := hugoSite(t, "[Later](../later.md) ![](a%20map.svg)\n"), t.TempDir()
	write(t, repo, "", dir)
	repo.Write("content/posts/later.md", "---\ntitle: Later\nurl: /now/\n---\n")
	if _, err := export.Write(t.Context(), open(t, repo, "").Snapshot, dir, export.Options{BasePath: "/garden/"}); err != nil {
		t.Fatal(err)
	}
	if html := mossHTML(t, filesIn(t, dir)); !strings.Contains(html, `href="/garden/now/"`) || !strings.Contains(html, `src="/garden/assets/`) {
		t.Error(html)
	}
}

func TestDefinitionListsFollowTheGenerator(t *testing.T) {
	t.Parallel()
	const body = "[Up](../fougère.md)\n\n## Spore\n\n`spore`\n: One.\n\n  More.\n\nFrond\n: Two.\n"
	for settings, want := range map[string]string{
		"": "<dl>\n<dt><code>spore</code></dt>\n<dd>One.\n<p>More.</p>\n</dd>\n<dt>Frond</dt>\n<dd>Two.</dd>\n</dl>",
		"[markup.goldmark.parser]\nautoDefinitionTermID = true\n": `<dt id="spore-1"><code>spore</code></dt>`,
		"[markup.goldmark.extensions]\ndefinitionList = false\n":  "<p>Frond\n: Two.</p>",
	} {
		repo := hugoSite(t, body)
		repo.Write("hugo.toml", "title = 'Garden'\n"+settings)
		if html := mossHTML(t, exported(t, repo, "")); !strings.Contains(html, want) {
			t.Errorf("with %q, no %s in\n%s", settings, want, html)
		}
	}
}

func TestUncommittedSettingsAndStaticFilesCount(t *testing.T) {
	t.Parallel()
	repo := hugoSite(t, "[Fern](../fougère.md) ![](/new.svg)\n")
	repo.Write("hugo.toml", "title = 'Garden'\nuglyURLs = true\n", "static/new.svg", "<svg/>")
	uncommitted := exported(t, repo, "")
	if html := mossHTML(t, uncommitted); !strings.Contains(html, `href="/posts/foug%C3%A8re.html"`) {
		t.Error(html)
	}
	repo.Git("add", "-A")
	repo.Git("commit", "-qm", "The same files")
	expectSame(t, "before the commit", uncommitted, exported(t, repo, "HEAD"))
}
