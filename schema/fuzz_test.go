package schema_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/schema"
)

var fuzzLocales = schema.Locales{Default: "en", Others: []string{"fr", "pt-BR"}}

func addTemplates(f *testing.F, with func(template string, n int)) {
	f.Helper()
	for n, template := range []string{
		"content/posts/{slug}.md", "{locale}/news/_posts/{date}-{slug}.md", "docs/{slug}/index.md", "a/{locale?}/{year}/{month}/{id}-{slug}.yaml",
		"a/{slug}_{locale?}.json", "docs/{slug}.md | i18n/{locale}/docs/{slug}.md", "{slug}.{locale}.html",
	} {
		with(template, n)
	}
}

// Whatever the template and the slug, a file that the router gives lies in the collection's folder, and can be made on every system.
func FuzzTemplatePath(f *testing.F) {
	addTemplates(f, func(template string, n int) {
		for _, slug := range []string{"hello", "a/b.fr", "../x", "é/index"} {
			f.Add(template, slug, uint8(n))
		}
	})
	f.Fuzz(func(t *testing.T, text, slug string, locale uint8) {
		if derived := schema.Slugify(slug); schema.CheckSlug(derived) != nil || schema.CheckSlug(schema.SlugifyASCII(slug)) != nil {
			t.Fatalf("%q gives the slug %q: %v", slug, derived, schema.CheckSlug(derived))
		}
		template, err := schema.ParseTemplate(text)
		if err != nil || schema.CheckSlug(slug) != nil {
			return
		}
		router, err := schema.NewRouter([]*schema.Collection{{Slug: "posts", Path: text}}, fuzzLocales)
		if err != nil {
			t.Fatal(err)
		}
		place := schema.Place{Slug: slug, ID: "01ARZ3NDEKTSV4RRFFQ69G5FAV", Locale: []string{"en", "fr", "pt-BR"}[locale%3], Date: "2026-03-02"}
		file, err := router.Path("posts", place)
		if err != nil {
			return
		}
		if !filepath.IsLocal(file) || path.Clean(file) != file || template.Root() != "" && !strings.HasPrefix(file, template.Root()+"/") || schema.CheckFolder(file) != nil {
			t.Fatalf("%q puts %q at %q (%v)", text, slug, file, schema.CheckFolder(file))
		}
	})
}

// A file that a template covers is written back at the same path.
func FuzzTemplateMatch(f *testing.F) {
	addTemplates(f, func(template string, n int) {
		f.Add(template, []string{
			"content/posts/a/b.fr.mdx", "fr/news/_posts/2026-03-02-a/index.md", "docs/a/index.en.md", "a/pt-BR/2026/03/x-y-z.yml", "a/b_fr.json", "i18n/fr/docs/a.md", "a.en.html",
		}[n])
	})
	f.Fuzz(func(t *testing.T, text, file string) {
		template, err := schema.ParseTemplate(text)
		if err != nil {
			return
		}
		if place, covered := template.Match(file, fuzzLocales); covered && (template.Path(place, fuzzLocales) != file || !filepath.IsLocal(file)) {
			t.Fatalf("%q reads %q as %+v, whose path is %q", text, file, place, template.Path(place, fuzzLocales))
		}
	})
}
