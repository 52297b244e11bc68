package adopt_test

import "testing"

func TestZola(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"languages", site{"config.toml": "# Zola\nbase_url = '/'\ndefault_language = 'de'\n[languages.fr]"}.with(`
			content/a.md content/b/index.md content/b/index.fr.md content/blog/_index.md`), `zola[de fr]
			blog content/blog/{slug}.md 1
			pages content/{slug}.md 3`},
		{"a Hugo parameter named base_url", site{"config.toml": "[params]\nbase_url = '/'"}.with(`content/a.md`), `hugo[en]
			pages content/{slug}.md 1`},
	})
}

func TestAstro(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"collections", site{"astro.config.ts": "", "src/content.config.ts": "export const collections = {notes: {loader: glob({ base: './src/data/notes' })}}"}.with(`
			src/content/blog/a.md src/content/home/index.md src/data/notes/a.md src/pages/about.md src/pages/_part.md`), `astro[en]
			blog src/content/blog/{slug}.md 1
			home src/content/home/{slug}.md 1
			notes src/data/notes/{slug}.md 1
			pages src/pages/{slug}.md 1
			-src/pages/_part.md`},
		{"no settings", site{}.with(`src/content/docs/en/a.mdx src/content/docs/pt-br/b.mdx src/content/docs/404.md`), `astro[en pt-br]
			docs src/content/docs/{locale}/{slug}.mdx 2
			docs_2 src/content/docs/{slug}.md 1`},
		{"a root locale", site{"docs/astro.config.mjs": "starlight({ defaultLocale: 'root', locales: { root: { label: 'Deutsch', lang: 'de' } } })"}.with(`
			docs/src/content/docs/index.mdx docs/src/content/docs/ui/a.mdx docs/src/content/docs/fr/index.mdx`), `astro[de fr]
			docs docs/src/content/docs/{locale?}/{slug}.mdx 3`},
	})
}

func TestJekyll(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"posts, collections and pages", site{
			"_config.yml": "collections:\n  recipes: {output: true}\nexclude: [notes/, TODO.md]\ninclude: [_pages]",
			"LICENSE.md":  "Terms",
		}.with(`
			README.md TODO.md notes/a.md index.md help/a.md _pages/a.md _recipes/a.md _drafts/a.md _site/a.md _includes/a.md
			_posts/2026-01-01-a.md _posts/travel/2026-01-02-b.markdown _posts/undated.md`), `jekyll[en]
			help help/{slug}.md 1
			pages {slug}.md 1
			pages_2 _pages/{slug}.md 1
			posts _posts/{date}-{slug}.markdown 2
			recipes _recipes/{slug}.md 1
			-LICENSE.md
			-README.md
			-TODO.md
			-_drafts/
			-_includes/
			-_posts/undated.md
			-_site/
			-notes/`},
		{"locales above the posts", site{}.with(`
			404.md en/index.md en/about/a.md zh_cn/about/a.md en/news/_posts/2026-01-01-a.md zh_cn/news/_posts/2026-01-01-a.md`), `jekyll[en zh-cn]
			about {locale}/about/{slug}.md 2
			news {locale}/news/_posts/{date}-{slug}.md 2
			pages {locale}/{slug}.md 1
			pages_2 {slug}.md 1`},
		{"dates without zeros, in a subfolder", site{"docs/_config.yml": ""}.with(`
			docs/_posts/2026-01-01-a.md docs/_posts/2026-1-2-b.md`), `jekyll[en]
			posts docs/_posts/{date}-{slug}.md 2`},
	})
}

func TestEleventy(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"an input folder", site{
			"eleventy.config.js": "// input: 'old'\nexport const config = { dir: { input: \"src\", includes: 'parts' } }",
			".eleventyignore":    "# not yet\nsrc/wip/**\n",
		}.with(`README.md src/index.md src/posts/index.md src/posts/a.md src/parts/a.md src/wip/a.md`), `eleventy[en]
			pages src/{slug}.md 1
			posts src/posts/{slug}.md 2
			-README.md
			-src/parts/
			-src/wip/`},
		{"the top folder", site{".eleventy.js": ""}.with(`README.md a.md _site/a.md _includes/a.md`), `eleventy[en]
			pages {slug}.md 1
			-README.md
			-_includes/
			-_site/`},
	})
}

func TestDocusaurus(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"plugins and translations", site{"website/docusaurus.config.ts": "export default {plugins: [['content-docs', { id: 'community', path: 'community' }]]}"}.with(`
			website/docs/a/b.md website/docs/_partial.mdx website/community/a.md website/src/pages/a.mdx
			website/blog/2026-01-01-a.md website/blog/2026-01-02-b/index.md
			website/i18n/fr/docusaurus-plugin-content-docs/current/a/b.md`), `docusaurus[en fr]
			blog website/blog/{date}-{slug}.md | website/i18n/{locale}/docusaurus-plugin-content-blog/{date}-{slug}.md 2
			community website/community/{slug}.md | website/i18n/{locale}/docusaurus-plugin-content-docs-community/current/{slug}.md 1
			docs website/docs/{slug}.md | website/i18n/{locale}/docusaurus-plugin-content-docs/current/{slug}.md 2
			pages website/src/pages/{slug}.mdx | website/i18n/{locale}/docusaurus-plugin-content-pages/{slug}.mdx 1
			-website/docs/_partial.mdx`},
	})
}

func TestPlainFolders(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"sections that only look like locales", site{"config.yaml": "port: 80", "examples/a/hugo.toml": ""}.with(`
			README.md CONTRIBUTING.md dist/a.md intro.md it/vpn.md hr/leave.md examples/a/content/a.md`), `[en]
			examples examples/{slug}.md 1
			hr hr/{slug}.md 1
			it it/{slug}.md 1
			pages {slug}.md 1
			-CONTRIBUTING.md
			-README.md
			-dist/`},
		{"a wrapper and one locale", site{}.with(`README.md files/en-us/web/index.md files/en-us/web/a/index.md files/en-us/web/a/b/index.md`), `[en-us]
			pages files/{locale}/{slug}/index.md 1
			web files/{locale}/web/{slug}/index.md 2
			-README.md`},
		{"suffixes", site{}.with(`docs/a.md docs/a.fr.md docs/b.de.md docs/v1.2.md docs/node.js.md`), `[en de fr]
			pages docs/{slug}.md 5`},
		{"no English", site{}.with(`de/a.md de/b.md fr/a.md`), `[de fr]
			pages {locale}/{slug}.md 3`},
	})
}
