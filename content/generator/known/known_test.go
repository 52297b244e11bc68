package known_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

type files = generatortest.Files

func TestWithoutAGeneratorThePatternGivesTheURL(t *testing.T) {
	generatortest.Expect(t, []generatortest.Case{
		{Site: files{}, Pattern: "/notes/{slug}", File: "a.md", Matter: "slug: b", Want: "/notes/Own_Slug"},
	})
}

func TestAnchors(t *testing.T) {
	headings := []markup.Heading{{Level: 2, Text: "Привет, Mir"}, {Level: 2, Text: "Привет, Mir"}}
	for want, site := range map[string]files{
		"privet-mir privet-mir-1": {"zola.toml": ""},
		"привет-mir привет-mir-1": {"hugo.toml": ""},
		"mir mir_1":               {"mkdocs.yml": "markdown_extensions:\n- pymdownx.tabbed:\n    slugify: !!python/name:pymdownx.slugs.uslugify\n- toc"},
		"":                        {".vitepress/config.js": "export default {markdown: {anchor: {slugify: (s) => s}}}"},
	} {
		if got := strings.Join(site.Open().Anchors(generator.Page{}, headings), " "); got != want {
			t.Errorf("%v: got %q, want %q", site, got, want)
		}
	}
}

func BenchmarkAHugoPage(b *testing.B) {
	site := files{"hugo.toml": "", "content/posts/_index.md": ""}.Open()
	doc, _ := codec.Parse("a.md", "---\ntitle: A page\ndate: 2026-03-01\ntags: [a, b]\n---\n")
	p := generator.Page{Path: "content/posts/a-page.md", Fields: doc.Fields}
	for b.Loop() {
		site.Standing(p)
		site.Address(p)
	}
}
