package address_test

import (
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/schema"
)

// What the tests in fixtures/generators see real generators do is not repeated here.
func TestOf(t *testing.T) {
	for _, c := range []struct{ generator, pattern, file, matter, want string }{
		{"", "/notes/{year}/{slug}", "a/B.md", "slug: c", "/notes/2026/a/B"},
		{"", "", "a.md", "", ""},
		{"hugo", "", "a.fr.md", "", "/fr/posts/a/"},
		{"hugo", schema.UnknownURL, "a.md", "", ""},
		{"hugo", schema.UnknownURL, "a.md", "url: /a.html", "/a.html"},
		{"hugo", "/{locale?}/{slug}/", "a.fr.md", "url: b", "/fr/b/"},
		{"hugo", address.FromHugo("/:sections/:filename", "posts"), "a/b.md", "", "/posts/a/b/"},
		{"zola", "/{locale?}/{slug}/", "a/2026-01-02-Café_1.0.fr.md", "", "/fr/a/cafe-1-0/"},
		{"zola", "/{slug}/", "a/_index.md", "", "/a/"},
		{"zola", "/{slug}/", "a/b/index.md", "slug: c", "/a/c/"},
		{"zola", "/{slug}/", "a.md", "path: 2020/x", "/2020/x/"},
		{"jekyll", address.FromJekyll("pretty"), "a.md", "categories: b C", "/b/c/2026/03/02/a/"},
		{"jekyll", address.FromJekyll("date"), "a.md", "permalink: /:year/:title/", "/2026/a/"},
		{"jekyll", address.FromJekyll("date"), "a.md", "permalink: /:short_year/", ""},
		{"eleventy", "/{slug}/", "a.md", "permalink: false", ""},
		{"eleventy", "/{slug}/", "a.md", "permalink: '/{{ title }}/'", ""},
		{"docusaurus", "/{locale?}/docs/{slug}", "01-guide/02-start.fr.md", "", "/fr/docs/guide/start"},
		{"docusaurus", "/docs/{slug}", "guide/a.md", "id: b", "/docs/guide/b"},
		{"docusaurus", "/docs/{slug}", "guide/a.md", "slug: /top", "/docs/top"},
		{"docusaurus", "/docs/{slug}", "guide/README.md", "", "/docs/guide"},
		{"docusaurus", "/blog/{year}/{month}/{day}/{slug}", "a.md", "slug: b", "/blog/b"},
	} {
		site := config.Default("main")
		site.Generator, site.Locales.Others = c.generator, []string{"fr"}
		posts := &schema.Collection{Slug: "posts", Path: "content/posts/{slug}.md", URLPattern: c.pattern}
		template, _ := posts.Template()
		place, _ := template.Match("content/posts/"+c.file, site.Locales)
		doc, err := codec.Parse("matter.yaml", c.matter)
		if err != nil {
			t.Fatal(err)
		}
		if got := address.Of(&site, posts, address.Page{Place: place, Fields: doc.Fields, Time: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
