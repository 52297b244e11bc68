package vitepress_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	vitepress := files{".vitepress/config.js": "export default {}"}
	generatortest.Expect(t, []generatortest.Case{
		{Site: files{".vitepress/config.mts": "export default {rewrites: (id) => id}"}, File: "a.md", Want: "unknown"},
		{Site: vitepress, File: "guide/a.md", Want: "/guide/a.html"},
		{Site: vitepress, File: "guide/index.md", Want: "/guide/"},
		{Site: files{".vitepress/config.js": "export default {cleanUrls: true}"}, File: "a.md", Want: "/a"},
	})
}
