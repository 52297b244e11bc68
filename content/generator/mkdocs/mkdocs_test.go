package mkdocs_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	mkdocs := files{"mkdocs.yml": "plugins: [meta, blog, {i18n: {languages: [{locale: en, default: true}, {locale: fr}]}}]", "docs/blog/posts/wip/.meta.yml": "draft: true"}
	generatortest.Expect(t, []generatortest.Case{
		{Site: mkdocs, File: "docs/a/b.fr.md", Matter: "draft: true", Want: "/fr/a/b/"},
		{Site: mkdocs, File: "docs/blog/posts/wip/a.md", Matter: "date: 2024-01-02", Want: "draft"},
	})
}
