package adopt_test

import "testing"

func TestHugo(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"sections, bundles and what is not content", site{"hugo.toml": ""}.with(`
			README.md archetypes/default.md themes/t/exampleSite/content/a.md node_modules/m/a.md .github/a.md
			content/_index.md content/about.md content/trip/index.md content/trip/notes.md
			content/posts/_index.md content/posts/2026/a.md content/lone/page.md`), `hugo[en]
			lone content/lone/{slug}.md 1
			pages content/{slug}.md 4
			posts content/posts/{slug}.md 2
			-.github/
			-README.md
			-archetypes/
			-node_modules/
			-themes/`},
		{"suffixes", site{"config.toml": "defaultContentLanguage = 'fr'\n[languages.fr]\n[languages.pt-BR]"}.with(`
			content/a.md content/a.pt-br.md content/v1.2.md`), `hugo[fr pt-br]
			pages content/{slug}.md 3`},
		{"a contentDir for each language", site{
			"config/_default/hugo.toml":      "",
			"config/_default/languages.toml": "[en]\ncontentDir = 'content/english'\n[fr]\ncontentDir = 'content/french'",
		}.with(`content/english/_index.md content/english/blog/a.md content/french/blog/a.md`), `hugo[en fr]
			blog content/{locale}/blog/{slug}.md 2
			pages content/{locale}/{slug}.md 1`},
		{"the default language has no folder", site{"hugo.yaml": "languages:\n  en: {}\n  de: {contentDir: content/de}"}.with(`
			content/a.md content/de/index.md content/docs/a.md content/de/docs/a.md`), `hugo[en de]
			docs content/{locale?}/docs/{slug}.md 2
			pages content/{locale?}/{slug}.md 2`},
		{"folders side by side", site{"hugo.yaml": "languages:\n  en: {}\n  zh: {contentDir: content.zh}"}.with(`
			README.md content/docs/a.md content.zh/docs/a.md`), `hugo[en zh]
			docs {locale}/docs/{slug}.md 2
			-README.md`},
		{"language folders that the settings do not name", site{"hugo.toml": "[languages.en]\n[languages.fr]"}.with(`
			content/en/a.md content/fr/a.md`), `hugo[en fr]
			pages content/{locale}/{slug}.md 2`},
		{"mounts", site{"site/hugo.toml": `
			[[module.mounts]]
			source = 'content/en'
			target = 'content'
			sites.matrix.languages = ['en']
			[[module.mounts]]
			source = 'content/ja'
			target = 'content'
			lang = 'ja'
			[[module.mounts]]
			source = '../manual'
			target = 'content/docs'`,
		}.with(`site/content/en/a.md site/content/ja/a.md manual/x/a.md tool/README.md`), `hugo[en ja]
			docs manual/{slug}.md 1
			pages site/content/{locale}/{slug}.md 2
			-tool/`},
		{"new files look like their neighbours", site{"hugo.toml": ""}.with(`
			content/log/_index.md content/log/2026-01-01-a.md content/log/2026-01-02-b.md
			content/weekly/2026-01-01-news.md content/weekly/2026-01-08-news.md
			content/trips/a/index.md content/trips/b/index.md content/notes/a.markdown`), `hugo[en]
			log content/log/{date}-{slug}.md 2
			notes content/notes/{slug}.markdown 1
			pages content/{slug}.md 1
			trips content/trips/{slug}/index.md 2
			weekly content/weekly/{slug}.md 2`},
		{"awkward section names", site{"hugo.toml": "", "content/Été 2026/a.md": ""}.with(`
			content/a.md content/pages/a.md content/media/a.md content/2020/a.md content/東京/a.md
			content/a-b/a.md content/a_b/a.md content/{x}/a.md`), `hugo[en]
			a_b content/a-b/{slug}.md 1
			a_b_2 content/a_b/{slug}.md 1
			ete_2026 content/Été 2026/{slug}.md 1
			pages content/pages/{slug}.md 1
			pages_2 content/{slug}.md 2
			section content/東京/{slug}.md 1
			section_2020 content/2020/{slug}.md 1
			section_media content/media/{slug}.md 1`},
	})
}
