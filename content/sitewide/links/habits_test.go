package links_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/sitewide/check"
)

func TestCheckIsRightBothWaysOnTheHabitsOfHugosDocs(t *testing.T) {
	const sample = "{{< code-toggle file=cats.md >}}\n[[resources]]\n  src = 'images/a.jpg'\n{{< /code-toggle >}}"
	const good = "[a](/docs/glossary/#sites-matrix) [b](docs/terms/) [c](docs/terms/#spore) " +
		"[d](/docs/terms/#same-1) [e](/docs/terms/#the-init-call)\n"
	const bad = "[f](/docs/terms/#same-2)\n[g](/docs/terms/#The-Init-Call)\n[h](/docs/terms/#front-matter)\n" +
		"[i][undefined]\n[j](docs/none/)"
	e := hugoEditor(t, "[markup.goldmark.parser]\nautoDefinitionTermID = true\n",
		"layouts/_markup/render-link.html", "{{ .Page.GetPage .Destination }}",
		"layouts/_shortcodes/glossary.html", "{{ range .Page.Pages }}\n{{ .Title }}\n: {{ .RawContent }}\n{{ end }}",
		"content/docs/glossary.md", page("Glossary", "{{% glossary %}}"),
		"content/docs/terms.md", page("Terms", "## Same\n## Same\n## The init call\n## Frontmatter\n\nSpore\n: A seed."),
		"content/docs/sample.md", page("Sample", sample),
		"content/news/from.md", page("From", good+bad))
	var lines []int
	found := check.New().Site(e.App.Site.Live())
	for _, f := range found {
		lines = append(lines, f.Line)
	}
	if !slices.Equal(lines, []int{5, 6, 7, 8, 9}) {
		t.Errorf("check says %v", found)
	}
}

func TestDocusaurusWithItsDocsOutsideItsFolder(t *testing.T) {
	const settings = "module.exports = {presets: [['classic', " +
		"{docs: {path: '../docs', routeBasePath: '/', sidebarPath: './sidebars.js'}}]]}\n"
	e := newEditor(t, "website/docusaurus.config.js", settings,
		"website/sidebars.js", "module.exports = {docs: ['intro', 'api/hooks']}\n",
		"docs/api/01-hooks.md", page("Hooks", "Text."),
		"docs/intro.md", page("Intro\npagination_next: api/hooks", "[a](api/hooks) [b](api/01-hooks.md)"))
	e.Call("content_get", M{"id": "docs/api/01-hooks.md"}).Expect("item.url", "/api/hooks")

	e.Call("content_move", M{"from": "docs/api", "to": "docs/reference"})
	e.expectIn("docs/intro.md", "pagination_next: reference/hooks", "[a](reference/hooks) [b](reference/01-hooks.md)")
	e.expectIn("website/sidebars.js", "'reference/hooks'")
	e.expectSound()
}

func TestAMoveRespellsTheAddressesInHTMLAndStyles(t *testing.T) {
	const body = "<img src=pic.png>\n<object data=\"pic.png\"></object>\n<style>p { background: url('pic.png') }</style>"
	e := newEditor(t, "docs/pic.png", "x", "docs/one.md", page("One", body), "docs/two.md", page("Two", "![](pic.png)"))
	e.Call("content_move", M{"from": "docs/one.md", "to": "docs/sub/one.md"})
	e.expectIn("docs/sub/one.md", "src=../pic.png>", `data="../pic.png"`, "url('../pic.png')")
}
