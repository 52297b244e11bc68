package docusaurus_test

import (
	"testing"

	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestURLsDraftsAndWithheldPages(t *testing.T) {
	docusaurus := files{"docusaurus.config.js": "module.exports = {presets: [['classic', {}]]}"}
	versioned := files{"docusaurus.config.ts": "export default {i18n: {locales: ['en', 'fr']}}", "versions.json": `["2.0", "1.0"]`, "docs/a.md": ""}
	generatortest.Expect(t, []generatortest.Case{
		{Site: docusaurus, Pattern: "/blog/{slug}", File: "blog/2024-01-02-hello.md", Want: "/blog/2024/01/02/hello"},
		{Site: docusaurus, File: "blog/2024-01-06-d.md", Matter: "date: 2024-05-05", Want: "/blog/2024/01/06/d"},
		{Site: docusaurus, File: "docs/01-foo/foo.md", Want: "/docs/foo/foo"},
		{Site: docusaurus, File: "docs/01-foo/02-bar.md", Want: "/docs/foo/bar"},
		{Site: docusaurus, File: "docs/03-baz/01-index.md", Want: "/docs/baz/index"},
		{Site: docusaurus, File: "docs/low/readme.md", Want: "/docs/low/"},
		{Site: docusaurus, File: "docs/cat/Cat.md", Want: "/docs/cat/"},
		{Site: docusaurus, File: "docs/01-a.md", Matter: "parse_number_prefixes: false", Want: "/docs/01-a"},
		{Site: docusaurus, File: "src/pages/01-num.md", Want: "/01-num"},
		{Site: docusaurus, File: "src/pages/team/team.md", Want: "/team/team"},
		{Site: docusaurus, File: "docs/a (b).md", Want: "withheld"},
		{Site: docusaurus, File: "docs/a (b).md", Matter: "slug: c", Want: "/docs/c"},
		{Site: versioned, File: "docs/a.md", Want: "/docs/next/a"},
		{Site: versioned, File: "versioned_docs/version-2.0/a.md", Want: "/docs/a"},
		{Site: versioned, File: "versioned_docs/version-1.0/a.md", Want: "/docs/1.0/a"},
		{Site: versioned, File: "i18n/fr/docusaurus-plugin-content-docs/current/a.md", Want: "/fr/docs/next/a"},
		{Site: versioned, File: "i18n/fr/docusaurus-plugin-content-docs/current/gone.md", Want: "withheld"},
		{Site: files{"docusaurus.config.js": "export default {presets: [['classic', {docs: {routeBasePath: process.env.A}}]]}"}, File: "docs/a.md", Want: "unknown"},
	})
}
