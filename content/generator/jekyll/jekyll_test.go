package jekyll_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	jekyll := files{"_config.yml": "timezone: Asia/Tokyo\ncollections: {g: {output: true, permalink: '/:name'}}"}
	generatortest.Expect(t, []generatortest.Case{
		{Site: jekyll, File: "_g/My_Guide.md", Want: "/my-guide"},
		{Site: jekyll, File: "_posts/2024-01-02-A_B.c.md", Matter: "permalink: /:slug", Want: "/a-b-c"},
		{Site: jekyll, File: "_posts/2024-5-9-a.md", Matter: "categories: [2024, news]", Want: "/2024/news/2024/05/09/a.html"},
		{Site: jekyll, File: "_posts/2024-05-10-a.md", Matter: "date: 2024-05-10 22:30:00 -0700", Want: "/2024/05/11/a.html"},
		{Site: jekyll, File: "_posts/2099-01-02-a.md", Want: "withheld"},
		{Site: files{"_config.yml": "plugins: [jekyll-polyglot]"}, File: "a.md", Want: "unknown"},
	})
}
