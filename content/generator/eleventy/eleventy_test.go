package eleventy_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	eleventy := files{".eleventy.js": ""}
	generatortest.Expect(t, []generatortest.Case{
		{Site: eleventy, Pattern: "/{slug}/", File: "a.md", Matter: "permalink: '/{{ title | upcase }}/'", Want: "unknown"},
		{Site: eleventy, File: "a.md", Matter: "title: A b\npermalink: '/{{ title | slugify }}/'", Want: "/a-b/"},
		{Site: eleventy, File: "a.md", Matter: "draft: true", Want: "/a/"},
	})
}
