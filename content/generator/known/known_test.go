package known_test

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/schema"
)

// files maps paths to texts.
type files map[string]string

func (f files) Text(file string) string { return f[file] }

func (f files) Has(file string) bool {
	_, has := f[file]
	return has
}

func (f files) Starting(prefix string) iter.Seq[string] {
	isOther := func(file string) bool { return !strings.HasPrefix(file, prefix) }
	return slices.Values(slices.DeleteFunc(slices.Sorted(maps.Keys(f)), isOther))
}

func (f files) open() *generator.Site { return known.Open(f, new(config.Default("main"))) }

// fate is "draft", "withheld", "unknown" or the URL of a page in a collection with that pattern.
func fate(t *testing.T, site *generator.Site, pattern, file, matter string) string {
	t.Helper()
	doc, err := codec.Parse(file, "---\n"+matter+"\n---\n")
	if err != nil {
		t.Fatal(err)
	}
	p := generator.Page{Path: file, Fields: doc.Fields, Document: doc, Collection: &schema.Collection{URLPattern: pattern}}
	p.Place = schema.Place{Slug: "Own_Slug", Locale: "en"}
	switch standing := site.Standing(p); {
	case standing.Draft:
		return "draft"
	case standing.Withheld(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)) != "":
		return "withheld"
	}
	return cmp.Or(site.Address(p).URL, "unknown")
}

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	docusaurus := files{"docusaurus.config.js": "module.exports = {presets: [['classic', {}]]}"}
	versioned := files{"docusaurus.config.ts": "export default {i18n: {locales: ['en', 'fr']}}", "versions.json": `["2.0", "1.0"]`, "docs/a.md": ""}
	hugo := files{
		"hugo.toml": "[permalinks]\nt = '/:title/'\nf = '/:filename/'", "content/leaf/index.md": "",
		"content/next/_index.md": "---\ncascade: {draft: true}\n---\n",
	}
	jekyll := files{"_config.yml": "timezone: Asia/Tokyo\ncollections: {g: {output: true, permalink: '/:name'}}"}
	zola := files{"zola.toml": "[languages.fr]", "content/wip/_index.md": "+++\ndraft = true\n+++\n"}
	mkdocs := files{"mkdocs.yml": "plugins: [meta, blog, {i18n: {languages: [{locale: en, default: true}, {locale: fr}]}}]", "docs/blog/posts/wip/.meta.yml": "draft: true"}
	astro, eleventy := files{"astro.config.mjs": "export default {integrations: [starlight({})]}"}, files{".eleventy.js": ""}
	for _, c := range []struct {
		site                        files
		pattern, file, matter, want string
	}{
		// A pattern that adoption once wrote yields to the generator's rules.
		{docusaurus, "/blog/{slug}", "blog/2024-01-02-hello.md", "", "/blog/2024/01/02/hello"},
		{docusaurus, "", "blog/2024-01-06-d.md", "date: 2024-05-05", "/blog/2024/01/06/d"},
		{docusaurus, "", "docs/01-foo/foo.md", "", "/docs/foo/foo"},
		{docusaurus, "", "docs/01-foo/02-bar.md", "", "/docs/foo/bar"},
		{docusaurus, "", "docs/03-baz/01-index.md", "", "/docs/baz/index"},
		{docusaurus, "", "docs/low/readme.md", "", "/docs/low/"},
		{docusaurus, "", "docs/cat/Cat.md", "", "/docs/cat/"},
		{docusaurus, "", "docs/01-a.md", "parse_number_prefixes: false", "/docs/01-a"},
		{docusaurus, "", "src/pages/01-num.md", "", "/01-num"},
		{docusaurus, "", "src/pages/team/team.md", "", "/team/team"},
		{versioned, "", "docs/a.md", "", "/docs/next/a"},
		{versioned, "", "versioned_docs/version-2.0/a.md", "", "/docs/a"},
		{versioned, "", "versioned_docs/version-1.0/a.md", "", "/docs/1.0/a"},
		{versioned, "", "i18n/fr/docusaurus-plugin-content-docs/current/a.md", "", "/fr/docs/next/a"},
		{versioned, "", "i18n/fr/docusaurus-plugin-content-docs/current/gone.md", "", "withheld"},
		{files{"docusaurus.config.js": "export default {presets: [['classic', {docs: {routeBasePath: process.env.A}}]]}"}, "", "docs/a.md", "", "unknown"},

		{hugo, "/t/{titleSlug}/", "content/t/a.md", "title: Go - the good parts\nslug: b", "/go-the-good-parts/"},
		{hugo, "", "content/t/a.md", "title: Q & A", "/q-a/"},
		{hugo, schema.UnknownURL, "content/f/a.md", "slug: b", "/a/"},
		{hugo, "", "content/a.md", "url: /:year/a/\ndate: 2024-01-02", "/2024/a/"},
		{hugo, "", "content/a.md", "headless: true", "withheld"},
		{hugo, "", "content/a.md", "build: {render: never}", "withheld"},
		{hugo, "", "content/a.md", "publishDate: 2099-01-02", "withheld"},
		{hugo, "", "content/a.md", "expiryDate: 2020-01-02", "withheld"},
		{hugo, "", "content/leaf/a.md", "", "withheld"},
		{hugo, "", "content/a.md", "draft: yes", "/a/"},
		{hugo, "", "content/a.md", "Draft: true", "draft"},
		{hugo, "", "content/next/deep/a.md", "", "draft"},
		{hugo, "", "content/next/a.md", "draft: false", "/next/a/"},

		{jekyll, "", "_g/My_Guide.md", "", "/my-guide"},
		{jekyll, "", "_posts/2024-01-02-A_B.c.md", "permalink: /:slug", "/a-b-c"},
		{jekyll, "", "_posts/2024-5-9-a.md", "categories: [2024, news]", "/2024/news/2024/05/09/a.html"},
		{jekyll, "", "_posts/2024-05-10-a.md", "date: 2024-05-10 22:30:00 -0700", "/2024/05/11/a.html"},
		{jekyll, "", "_posts/2099-01-02-a.md", "", "withheld"},
		{files{"_config.yml": "plugins: [jekyll-polyglot]"}, "", "a.md", "", "unknown"},

		{astro, "/{slug}/", "src/pages/About_Us.md", "", "/About_Us/"},
		{astro, "", "src/pages/v1.2.md", "", "/v1.2/"},
		{astro, "", "src/content/docs/My Guide/index.mdx", "", "/my-guide/"},
		{astro, "", "src/content/docs/a.md", "draft: true", "draft"},
		{astro, "", "src/content/notes/a.md", "", "unknown"},
		{astro, "/n/{slug}/", "src/content/notes/Own_Slug.md", "", "/n/own_slug/"},

		{zola, "", "content/blog/привет.md", "", "/blog/privet/"},
		{zola, "", "content/a/2026-01-02-Café_1.0.md", "", "/a/cafe-1-0/"},
		{zola, "", "content/a/b/index.fr.md", "slug: c", "/fr/a/c/"},
		{zola, "", "content/a.md", "path: 2020/x", "/2020/x/"},
		{zola, "/{slug}/", "content/東京.md", "", "unknown"},
		{zola, "", "content/wip/deep/a.md", "draft: false", "draft"},
		{files{"zola.toml": "[slugify]\npaths = 'safe'"}, "", "content/My Page?.md", "", "/My Page/"},

		{mkdocs, "", "docs/a/b.fr.md", "draft: true", "/fr/a/b/"},
		{mkdocs, "", "docs/blog/posts/wip/a.md", "date: 2024-01-02", "draft"},
		{files{".vitepress/config.mts": "export default {rewrites: (id) => id}"}, "", "a.md", "", "unknown"},
		{eleventy, "/{slug}/", "a.md", "permalink: '/{{ title | upcase }}/'", "unknown"},
		{eleventy, "", "a.md", "title: A b\npermalink: '/{{ title | slugify }}/'", "/a-b/"},
		{eleventy, "", "a.md", "draft: true", "/a/"},
		{files{"hugo.toml": "broken"}, "/{slug}/", "content/a.md", "", "unknown"},
		{files{}, "/notes/{slug}", "a.md", "slug: b", "/notes/Own_Slug"},
	} {
		site := c.site.open()
		if got := fate(t, site, c.pattern, c.file, c.matter); got != c.want {
			t.Errorf("%s %s %q: got %s, want %s", site.Name, c.file, c.matter, got, c.want)
		}
	}
}

func TestAnchors(t *testing.T) {
	headings := []markup.Heading{{Level: 2, Text: "Привет, Mir"}, {Level: 2, Text: "Привет, Mir"}}
	for want, site := range map[string]files{
		"privet-mir privet-mir-1": {"zola.toml": ""},
		"привет-mir привет-mir-1": {"hugo.toml": ""},
		"mir mir_1":               {"mkdocs.yml": "markdown_extensions:\n- pymdownx.tabbed:\n    slugify: !!python/name:pymdownx.slugs.uslugify\n- toc"},
		"":                        {".vitepress/config.js": "export default {markdown: {anchor: {slugify: (s) => s}}}"},
	} {
		if got := strings.Join(site.open().Anchors(generator.Page{}, headings), " "); got != want {
			t.Errorf("%v: got %q, want %q", site, got, want)
		}
	}
}

func TestOnlyNewRulesReopenASite(t *testing.T) {
	before := files{"hugo.toml": "", "content/a/_index.md": "---\ntitle: A\n---\n", "content/b/c.md": ""}
	for _, c := range []struct {
		file, text string
		reopens    bool
	}{
		{"content/a/new.md", "", false},
		{"content/a/_index.md", "---\ntitle: B\n---\n", false},
		{"content/new/index.md", "", false},
		{"content/b/index.md", "", true},
		{"content/a/_index.md", "---\ncascade: {draft: true}\n---\n", true},
		{"hugo.toml", "uglyURLs = true", true},
		{"config/production/permalinks.toml", "", true},
	} {
		after := maps.Clone(before)
		after[c.file] = c.text
		if got := before.open().Advance(after, []string{c.file}) == nil; got != c.reopens {
			t.Errorf("%s %q: reopens is %t", c.file, c.text, got)
		}
	}
}

func BenchmarkAHugoPage(b *testing.B) {
	site := files{"hugo.toml": "", "content/posts/_index.md": ""}.open()
	doc, _ := codec.Parse("a.md", "---\ntitle: A page\ndate: 2026-03-01\ntags: [a, b]\n---\n")
	p := generator.Page{Path: "content/posts/a-page.md", Fields: doc.Fields}
	for b.Loop() {
		site.Standing(p)
		site.Address(p)
	}
}
