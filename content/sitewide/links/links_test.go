package links_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const target = "---\ntitle: Target\naliases: [/was/]\n---\n# A `<b>` & [c](/)\n\nSetext\n---\n\n## Twice\n## Twice\n## Named {#own}\n<p id=\"html\">\n\n```\n# Code\n```\n"

func newSite(t *testing.T, body string) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/'\n", "static/a b.pdf", "pdf", "content/docs/target.md", target,
		"content/docs/hidden.md", "---\ntitle: Hidden\ndraft: true\n---\n[t](/docs/target/)\n", "content/docs/from.md", "---\ntitle: From\n---\n"+body)
}

func linkChecker() *check.Checker {
	checker := &check.Checker{}
	checker.Add(check.BrokenLinks)
	return checker
}

func TestBrokenLinksAndAnchors(t *testing.T) {
	body, isBroken := "", map[int]bool{}
	good := []string{
		"/docs/target", "/docs/target/#a-b--c", "../target/#setext", "/docs/target/#twice-1", "/was/#own", "/docs/target/index.html#html", "#top", "/docs/", "/",
		"/a%20b.pdf", "/tags/x/", "/index.xml", "mailto:a@example.org", "https://example.com/none", "word", `{{< ref "target" >}}`,
	}
	bad := []string{
		"/docs/none/", "none.md", "target.md", "./target", "../none/", "/docs/target/#code", "/docs/target/#setext-1", "#none", "/docs/hidden/", "https://example.org/none",
		`{{< ref "none" >}}`, "/none.pdf",
	}
	targets := slices.Concat(good, bad)
	for _, link := range targets {
		body += "[a](" + link + ")\n"
	}
	for _, f := range linkChecker().Site(newSite(t, body).App.Site.Live()) {
		if isBroken[f.Line-4] = true; f.Path != "content/docs/from.md" {
			t.Error(f)
		}
	}
	for i, link := range targets {
		if isBroken[i] != (i >= len(good)) {
			t.Errorf("%s: broken is %v", link, isBroken[i])
		}
	}
}

func TestACommitIsBlamedForTheLinksThatItBreaksElsewhere(t *testing.T) {
	s := newSite(t, "[a](/docs/target/#setext)\n[a](/docs/none/)\n[a](/docs/target/)\n")
	for _, step := range []struct {
		act   func()
		lines string
	}{
		{func() { s.Commit("Drop the headings", "content/docs/target.md", "---\ntitle: Target\n---\n") }, "[4]"},
		{func() { s.Git("rm", "content/docs/target.md"); s.Git("commit", "-m", "Drop the page") }, "[4 6]"},
	} {
		before := s.App.Site.Live()
		step.act()
		s.Settle()
		var lines []int
		for _, f := range linkChecker().Introduced(before, s.App.Site.Live()) {
			if f.Path == "content/docs/from.md" {
				lines = append(lines, f.Line)
			}
		}
		if fmt.Sprint(lines) != step.lines {
			t.Errorf("got the lines %v, want %s", lines, step.lines)
		}
	}
}

func TestBacklinksShowOnlyWhatTheCallerMayRead(t *testing.T) {
	s := newSite(t, "One.\n[a](../target/#setext) [b](/docs/from/)\n")
	c, arguments := s.Admin(), M{"collection": "docs", "id": "target", "backlinks": true}
	c.Call("content_edit", M{"collection": "docs", "id": "from", "edits": []M{{"find": "One.", "replace": "[old](/was/)"}}})
	c.Call("content_get", arguments).Expect("backlinks.*.target", []string{"/was/", "../target/#setext", "/docs/target/"}, "backlinks.0.draft", true)
	s.Direct("reader", access.Subscriber).Call("content_get", arguments).
		Expect("backlinks", []M{{"path": "content/docs/from.md", "line": 5, "target": "../target/#setext"}})
}

func TestALinkLeadsToThePageOfItsOwnLocale(t *testing.T) {
	e := hugoEditor(t, "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n[languages.fr]\nweight = 3\n",
		"content/docs/a.md", page("A", ""), "content/docs/a.de.md", page("A", ""), "content/docs/b.de.md", page("B", ""), "content/docs/b.fr.md", page("B", ""))
	live := e.App.Site.Live()
	for from, want := range map[string]string{"content/docs/b.de.md": "content/docs/a.de.md", "content/docs/b.fr.md": "content/docs/a.md"} {
		if to := links.Of(live).Resolve(live.AtFile(from), markup.HugoRef, "/docs/a"); to.Entry != live.AtFile(want) {
			t.Errorf("from %s the link leads to %+v", from, to.Entry)
		}
	}
}

// The time for each link must not grow with the locales that share its target's name.
func BenchmarkResolveAmongLocales(b *testing.B) {
	for _, count := range []int{20, 200} {
		settings, files := "[languages.en]\nweight = 1\n", []string{"content/docs/a.md", page("A", "")}
		for i := range count {
			locale := string([]byte{'f' + byte(i/20), 'a' + byte(i%20)})
			settings += "[languages." + locale + "]\nweight = 2\n"
			files = append(files, "content/docs/a."+locale+".md", page("A", ""))
		}
		live := sitetest.New(b, append(files, "hugo.toml", settings)...).App.Site.Live()
		site, from := links.Of(live), live.AtFile(files[len(files)-2])
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				site.Resolve(from, markup.HugoRef, "/docs/a")
			}
		})
	}
}

func TestANewLinkIsSpelledForTheGenerator(t *testing.T) {
	for settings, want := range map[[2]string]string{
		{"hugo.toml", "baseURL = '/'"}:                      "/docs/b-c/",
		{"config.toml", "base_url = 'https://example.org'"}: "@/docs/b%20c.md",
		{"notes.txt", ""}:                                   "./b%20c.md",
	} {
		live := sitetest.New(t, settings[0], settings[1], "content/docs/a.md", page("A", ""), "content/docs/b c.md", page("B", "")).App.Site.Live()
		if got := links.Of(live).Spell(live.AtFile("content/docs/a.md"), live.AtFile("content/docs/b c.md")); got != want {
			t.Errorf("with %s: got %s, want %s", settings[0], got, want)
		}
	}
}

func TestWhatMkDocsAndItsPluginsMayAddIsNoFault(t *testing.T) {
	e := newEditor(t, "mkdocs.yml", "site_name: A\nmarkdown_extensions: [admonition, pymdownx.tabbed, pymdownx.snippets]\n", "includes/all.md", "[shared]: https://example.org\n",
		"docs/api.md", "# API\n\n::: moss.Grow\n",
		"docs/hooked.md", "# Hooked\n\n## <!-- md:setting a.b -->\n\n<!-- md:option c -->\n\n[a](#+c) [b][c]\n",
		"docs/index.md", "# Home\n\n=== \"On Linux\"\n\n    [a](api.md#moss.Grow) [b](hooked.md#a.b) [c](#home-on-linux) [d][shared] [e][moss.Grow]\n\n"+
			"    [f](#none) [g][lost] [h](hooked.md#a.c)\n\n[unused]: gone.md\n")
	var lines []int
	for _, f := range linkChecker().Site(e.App.Site.Live()) {
		lines = append(lines, f.Line)
	}
	if !slices.Equal(lines, []int{7, 7, 7}) {
		t.Errorf("the findings are on the lines %v", lines)
	}
}

func TestLabelsWithheldPagesAndTemplatesIDs(t *testing.T) {
	e := hugoEditor(t, "", "layouts/_default/baseof.html", `<main id="main">`, "layouts/_shortcodes/options.html", `<h3 id="{{ .Name }}">`,
		"content/docs/options.md", page("Options", "{{< options >}}"), "content/docs/later.md", page("Later\npublishDate: 2999-01-02", "[a](/docs/later/)"),
		"content/docs/from.md", page("From", "[a][lost] note[^1]\n[b](#main) [c](/docs/options/#any)\n[d](#any)\n[e](/docs/later/)"))
	var got []string
	for _, f := range linkChecker().Site(e.App.Site.Live()) {
		got = append(got, fmt.Sprintf("%d %.12s", f.Line, f.Message))
	}
	if want := []string{"4 The footnote", `4 The label "l`, `6 The page "Fr`, "7 The link to "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInHugoALinkToAPagesFileNeedsAHook(t *testing.T) {
	const embedded = "[markup.goldmark.renderHooks.link]\nuseEmbedded = "
	const languages = "[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n"
	for _, c := range []struct {
		settings, file string
		warnings       int
	}{
		{"", "layouts/all.html", 1},
		{"", "layouts/_markup/render-link.html", 0},
		{embedded + "'fallback'\n", "layouts/all.html", 0},
		{languages, "layouts/all.html", 0},
		{languages + embedded + "'never'\n", "layouts/all.html", 1},
		{"theme = 'a'\n", "themes/a/layouts/all.html", 1},
		{"theme = 'a'\n", "themes/a/layouts/_default/_markup/render-link.html", 0},
		{"theme = 'a'\n", "layouts/all.html", 0},
		{"[[module.imports]]\npath = 'example.org/a'\n", "layouts/all.html", 0},
	} {
		s := sitetest.New(t, "hugo.toml", "title = 'A'\n"+c.settings, c.file, "a",
			"content/docs/a.md", page("A", "[b](b.md) [b](../b/)"), "content/docs/b.md", page("B", ""))
		if found := linkChecker().Site(s.App.Site.Live()); len(found) != c.warnings {
			t.Errorf("with %q and %s: %v", c.settings, c.file, found)
		}
	}
}

func TestHugosRelativeAliasesKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	const from = "[a](/docs/deep/old/) [b](/docs/up/) [c](/old/)"
	s := sitetest.New(t, "hugo.toml", "title = 'A'\n", "content/docs/from.md", page("From", from),
		"content/docs/deep/a.md", page("A\naliases: [old, ../up]", ""))
	admin := s.Admin()
	expect := func(file, aliases string) {
		t.Helper()
		if text := s.Read(file); !strings.Contains(text, "aliases: "+aliases) {
			t.Error(text)
		}
		if found := linkChecker().Site(s.App.Site.Live()); len(found) != 1 || !strings.Contains(found[0].Message, `"/old/"`) {
			t.Error(found)
		}
	}
	expect("content/docs/deep/a.md", "[old, ../up]")
	admin.Call("content_move", M{"from": "content/docs/deep/a.md", "to": "content/docs/deep/up.md"})
	expect("content/docs/deep/up.md", "[old, ../up, /docs/deep/a/]")
	admin.Call("content_move", M{"from": "content/docs/deep/up.md", "to": "content/docs/up.md"})
	expect("content/docs/up.md", "[/docs/deep/old/, /docs/deep/a/, /docs/deep/up/]")
}

func TestALinkIntoWhatGitIgnoresIsNotCalledDead(t *testing.T) {
	e := newEditor(t, ".gitignore", "dist\n/site/docs/api\n", "site/.gitignore", "docs/charts/*\n*.html\n",
		"site/mkdocs.yml", "site_name: A\nnav:\n  - index.md\n  - api/index.md\n  - none.md\n",
		"site/docs/index.md", "[a](/api/) [b](api/moss.md#grow) [c](/api/moss.Grow.html) ![d](charts/a.png)\n\n"+
			"[e](/apis/)\n\n[f](/none.html)\n\n![g](none.png)\n")
	e.Call("content_check", nil).Expect("findings.*.line", []int{3, 5, 7, 5})
}

func TestMentionsLeaveOutWhatOnlyLooksLikeTheOldPlace(t *testing.T) {
	named := []string{
		`<a href="/manual/plugins/search/">`, `See https://example.org/manual/plugins/search.html.`,
		`resolve("plugins/search.md")`,
		`{{ "plugins/search/" | url }}`, `${base}/plugins/search`, `https://forge.example/a/b/blob/main/docs/plugins/search.md`,
		`{{ GetPage "search" }}`, `{{ 'plugins' | url }}`, `exclude: plugins/**`,
	}
	lookalikes := []string{
		`"const": "search"`, `- search`, `<a href="/" class="search">`, `</plugins>`, `<a href="/search/">`, `"plugins": {`,
		`https://example.com/plugins/search/`, `https://example.org/other/plugins/search/`, `src/plugins/search`,
		`"$ref": "plugins/search.json"`, `import "./plugins/own"`, `template = "plugins.html"`,
		`get("search") + url.search`, strings.Repeat(`to("search");`, 200),
	}
	e := newEditor(t, "mkdocs.yml", "site_name: A\nsite_url: https://example.org/manual/\nplugins:\n  - search\n",
		"docs/index.md", "# Home\n", "docs/plugins/search.md", "# Search\n", "overrides/plugins/own.js", "",
		"data/cards.yaml", "search: 1\nfirst: search\n", "docs/plugins/order.txt", "search.md\n",
		"overrides/a.html", strings.Join(named, "\n"), "overrides/b.html", strings.Join(lookalikes, "\n"))
	e.Call("content_move", M{"from": "docs/plugins/search.md", "to": "docs/plugins/find.md", "dryRun": true}).Expect(
		"mentions.0.path", "data/cards.yaml", "mentions.0.line", 2, "mentions.1.path", "docs/plugins/order.txt", "mentionTotal", 2+7)
	e.Call("content_move", M{"from": "docs/plugins", "to": "docs/addons"}).Expect("mentionTotal", len(named)-1)
}

func TestAnIDThatAMovedPageKeepsIsNoMention(t *testing.T) {
	e := newEditor(t, "docusaurus.config.js", "export default {presets: [['classic', {}]]}\n",
		"sidebars.js", "export default {docs: ['api/hooks']}\n", "docs/index.md", "# Home\n", "docs/api/hooks.md", "---\nid: hooks\n---\n")
	e.Call("content_move", M{"from": "docs/api/hooks.md", "to": "docs/api/use.md"}).Expect("mentionTotal", nil)
}
