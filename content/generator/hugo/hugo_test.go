package hugo_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
	"github.com/galley-cms/galley/schema"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	hugo := files{
		"hugo.toml": "[permalinks]\nt = '/:title/'\nf = '/:filename/'", "content/leaf/index.md": "",
		"content/next/_index.md": "---\ncascade: {draft: true}\n---\n",
	}
	generatortest.Expect(t, []generatortest.Case{
		{Site: hugo, Pattern: "/t/{titleSlug}/", File: "content/t/a.md", Matter: "title: Go - the good parts\nslug: b", Want: "/go-the-good-parts/"},
		{Site: hugo, File: "content/t/a.md", Matter: "title: Q & A", Want: "/q-a/"},
		{Site: hugo, Pattern: schema.UnknownURL, File: "content/f/a.md", Matter: "slug: b", Want: "/a/"},
		{Site: hugo, File: "content/a.md", Matter: "url: /:year/a/\ndate: 2024-01-02", Want: "/2024/a/"},
		{Site: hugo, File: "content/a.md", Matter: "headless: true", Want: "withheld"},
		{Site: hugo, File: "content/a.md", Matter: "build: {render: never}", Want: "withheld"},
		{Site: hugo, File: "content/a.md", Matter: "publishDate: 2099-01-02", Want: "withheld"},
		{Site: hugo, File: "content/a.md", Matter: "expiryDate: 2020-01-02", Want: "withheld"},
		{Site: hugo, File: "content/leaf/a.md", Want: "withheld"},
		{Site: hugo, File: "content/a.md", Matter: "draft: yes", Want: "/a/"},
		{Site: hugo, File: "content/a.md", Matter: "Draft: true", Want: "draft"},
		{Site: hugo, File: "content/next/deep/a.md", Want: "draft"},
		{Site: hugo, File: "content/next/a.md", Matter: "draft: false", Want: "/next/a/"},
		{Site: files{"hugo.toml": "broken"}, Pattern: "/{slug}/", File: "content/a.md", Want: "unknown"},
	})
}
