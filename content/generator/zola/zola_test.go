package zola_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	zola := files{"zola.toml": "[languages.fr]", "content/wip/_index.md": "+++\ndraft = true\n+++\n"}
	generatortest.Expect(t, []generatortest.Case{
		{Site: zola, File: "content/blog/привет.md", Want: "/blog/privet/"},
		{Site: zola, File: "content/a/2026-01-02-Café_1.0.md", Want: "/a/cafe-1-0/"},
		{Site: zola, File: "content/a/b/index.fr.md", Matter: "slug: c", Want: "/fr/a/c/"},
		{Site: zola, File: "content/a.md", Matter: "path: 2020/x", Want: "/2020/x/"},
		{Site: zola, Pattern: "/{slug}/", File: "content/東京.md", Want: "unknown"},
		{Site: zola, File: "content/wip/deep/a.md", Matter: "draft: false", Want: "draft"},
		{Site: files{"zola.toml": "[slugify]\npaths = 'safe'"}, File: "content/My Page?.md", Want: "/My Page/"},
	})
}
