package astro_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	astro := files{"astro.config.mjs": "export default {integrations: [starlight({})]}"}
	generatortest.Expect(t, []generatortest.Case{
		{Site: astro, Pattern: "/{slug}/", File: "src/pages/About_Us.md", Want: "/About_Us/"},
		{Site: astro, File: "src/pages/v1.2.md", Want: "/v1.2/"},
		{Site: astro, File: "src/content/docs/My Guide/index.mdx", Want: "/my-guide/"},
		{Site: astro, File: "src/content/docs/a.md", Matter: "draft: true", Want: "draft"},
		{Site: astro, File: "src/content/notes/a.md", Want: "unknown"},
		{Site: astro, Pattern: "/n/{slug}/", File: "src/content/notes/Own_Slug.md", Want: "/n/own_slug/"},
	})
}
