package navigation_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// siteOf has the pages guide/one, guide/two and about in a folder, beside its other files.
func siteOf(t *testing.T, folder string, files ...string) *sitetest.Site {
	t.Helper()
	var own []string
	for i := 0; i < len(files); i += 2 {
		own = append(own, files[i])
	}
	for _, name := range []string{"guide/one", "guide/two", "about"} {
		files = append(files, folder+name+".md", "---\ntitle: "+name+"\n---\nText\n")
	}
	return sitetest.New(t, files...).ListFiles(own...)
}

// Each file is written with the text that it has at first, after the folder guide has moved to
// manual, and after manual/two has then been deleted. «a|b|c» gives the three; «a|b» has b twice.
var generators = []struct {
	name, folder string
	files        []string
}{
	{"hugo", "content/docs/", []string{
		"hugo.toml", "baseURL = 'https://example.org/'\n[menus]\n  [[menus.main]]\n    name = 'One'\n    pageRef = '/docs/«guide|manual»/one'\n" +
			"«  [[menus.main]]\n    name = 'Two'\n    url = 'https://example.org/docs/guide/two/#top'\n|" +
			"  [[menus.main]]\n    name = 'Two'\n    url = 'https://example.org/docs/manual/two/#top'\n|»",
		"data/cards.yaml", "- url: /docs/«guide|manual»/one/ # first\n  label: docs/guide/one\n",
		"static/_redirects", "/old   /docs/«guide|manual»/one/ 301\n«/older /docs/guide/two/\n|/older /docs/manual/two/\n|»",
	}},
	{"jekyll", "docs/", []string{
		"_config.yml", "title: A\nheader_pages:\n  - docs/«guide|manual»/one.md\n  - docs/about.md\n",
		"_data/navigation.yml", "main:\n  - title: One\n    url: /docs/«guide|manual»/one.html\n" +
			"«  - title: More\n    children:\n      - {title: Two, url: /docs/guide/two}\n|  - title: More\n    children:\n      - {title: Two, url: /docs/manual/two}\n|»",
	}},
	{"eleventy", "docs/", []string{
		"eleventy.config.js", "export default function () {}\n",
		"_data/navigation.json", `[{"url": "/docs/«guide|manual»/one/"}«, {"url": "/docs/guide/two/"}|, {"url": "/docs/manual/two/"}|»]` + "\n",
	}},
	{"zola", "content/docs/", []string{
		"config.toml", "base_url = 'https://example.org'\n[extra]\nmain_menu = [\n  { name = \"One\", url = \"@/docs/«guide|manual»/one.md\" },\n" +
			"«  { name = \"Two\", url = \"$BASE_URL/docs/guide/two\" },\n|  { name = \"Two\", url = \"$BASE_URL/docs/manual/two\" },\n|»]\n",
	}},
	{"astro", "src/content/docs/", []string{
		"astro.config.mjs", "import starlight from '@astrojs/starlight'\nexport default defineConfig({\n  redirects: {\n" +
			"«|    '/guide/one/': '/manual/one/',\n    '/guide/two/': '/manual/two/',\n|    '/guide/one/': '/manual/one/',\n»    '/old': '/«guide|manual»/one',\n  },\n" +
			"  integrations: [starlight({ sidebar: [\n    { label: 'All', autogenerate: { directory: '«guide|manual»' } },\n" +
			"    { label: 'Some', items: [{ slug: '«guide|manual»/one' }«, 'guide/two'|, 'manual/two'|»] },\n  ] })],\n})\n",
	}},
	{"docusaurus", "docs/", []string{
		"docusaurus.config.js", "export default {\n  presets: [['classic', {docs: {sidebarPath: './sidebars.ts'}}]],\n" +
			"  themeConfig: {navbar: {items: [{to: 'docs/«guide|manual»/one'}, {type: 'doc', docId: '«guide|manual»/one'}]}},\n}\n",
		"sidebars.ts", "const sidebars: Config = {\n  docs: [\n    'about',\n    {type: 'doc', id: '«guide|manual»/one', label: 'guide/one'},\n" +
			"«    {type: 'category', label: 'More', items: ['guide/two']},\n|    {type: 'category', label: 'More', items: ['manual/two']},\n|»  ],\n}\nexport default sidebars\n",
		"versioned_sidebars/version-1-sidebars.json", `{"docs": ["guide/one", "guide/two"]}`,
		"static/_redirects", "«|/docs/guide/one /docs/manual/one\n/docs/guide/two /docs/manual/two\n|/docs/guide/one /docs/manual/one\n»/v1/* /:splat\n",
	}},
	{"vitepress", "", []string{
		".vitepress/config.mts", "export default defineConfig({\n  themeConfig: {\n    nav: [{ text: 'Guide', link: '/«guide|manual»/one.html', activeMatch: '^/«guide|manual»/' }],\n" +
			"    sidebar: { '/«guide|manual»/': { base: '/«guide|manual»/', items: guide() } },\n  },\n})\n" +
			"function guide() {\n  return [{ text: 'One', link: 'one' }«, { text: 'Two', link: 'two' }|, { text: 'Two', link: 'two' }|»]\n}\n",
	}},
	{"mkdocs", "docs/", []string{
		"mkdocs.yml", "site_name: A\nnav:\n  - about.md\n  - One: «guide|manual»/one.md\n«  - More:\n      - guide/two.md\n|  - More:\n      - manual/two.md\n|»" +
			"plugins:\n  - redirects:\n      redirect_maps:\n«|        guide/one.md: manual/one.md\n        guide/two.md: manual/two.md\n|        guide/one.md: manual/one.md\n»" +
			"        old.md: «guide|manual»/one.md\n",
	}},
}

// atStage picks one of the texts between each « and ».
func atStage(files []string, stage int) (chosen []string) {
	for _, file := range files {
		var text strings.Builder
		for part := range strings.SplitSeq(file, "»") {
			same, choice, _ := strings.Cut(part, "«")
			choices := strings.Split(choice, "|")
			text.WriteString(same + choices[min(stage, len(choices)-1)])
		}
		chosen = append(chosen, text.String())
	}
	return chosen
}

func TestNavigationFollowsOnEveryGenerator(t *testing.T) {
	for _, g := range generators {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			site := siteOf(t, g.folder, atStage(g.files, 0)...)
			admin := site.Admin()
			expect := func(stage int, reply sitetest.JSON) {
				t.Helper()
				want := atStage(g.files, stage)
				for i := 0; i < len(want); i += 2 {
					if got := site.Read(want[i]); got != want[i+1] {
						t.Errorf("%s at stage %d:\n%s\nwant:\n%s\nafter %.600s", want[i], stage, got, want[i+1], reply.Text(""))
					}
				}
			}
			expect(1, admin.Call("content_move", M{"from": g.folder + "guide", "to": g.folder + "manual"}))
			expect(2, admin.Call("content_delete", M{"id": g.folder + "manual/two.md"}).Expect("change", nil))
			if menus := admin.Call("menu_list", nil); menus.String("0.path") == "" {
				t.Errorf("menus: %s", menus.Text(""))
			}
		})
	}
}

func siteFor(t *testing.T, name string) *sitetest.Site {
	t.Parallel()
	for _, g := range generators {
		if g.name == name {
			return siteOf(t, g.folder, atStage(g.files, 0)...)
		}
	}
	return nil
}

func TestANewSlugTakesTheNavigationAlongAndBack(t *testing.T) {
	site := siteFor(t, "mkdocs")
	admin := site.Admin()
	rename := func(from, slug string) sitetest.JSON {
		entry := admin.Call("content_get", M{"id": from})
		return admin.Call("content_update", M{"id": from, "_rev": entry.String("_rev"), "slug": strings.TrimSuffix(entry.String("item.slug"), "one") + slug, "status": "published"})
	}
	rename("docs/guide/one.md", "uno").Expect("references.files", []string{"mkdocs.yml"})
	admin.Call("content_move", M{"from": "docs/guide/uno.md", "to": "docs/guide/one.md"})
	if got := site.Read("mkdocs.yml"); !strings.Contains(got, "One: guide/one.md") || !strings.Contains(got, "guide/uno.md: guide/one.md") || strings.Contains(got, "guide/one.md:") {
		t.Error(got)
	}
}

func TestAPageThatLeavesItsBaseGetsOneOfItsOwn(t *testing.T) {
	site := siteFor(t, "vitepress")
	site.Admin().Call("content_move", M{"from": "guide/two.md", "to": "two.md"})
	if got := site.Read(".vitepress/config.mts"); !strings.Contains(got, "{ base: '/', text: 'Two', link: 'two' }") || !strings.Contains(got, "'/guide/': { base: '/guide/'") {
		t.Error(got)
	}
}

func TestWhatCannotFollowIsNamed(t *testing.T) {
	site := siteFor(t, "mkdocs").ListFiles("data")
	before := site.Read("mkdocs.yml")
	site.Admin().Call("content_delete", M{"id": "docs/about.md"}).Expect("references.broken.0.path", "mkdocs.yml", "references.broken.0.line", 3)
	if site.Read("mkdocs.yml") != before {
		t.Error("a file that is not listed was written")
	}
}

func TestANewPageIsToldWhereToGo(t *testing.T) {
	site := siteFor(t, "docusaurus")
	agent := site.Reviewed("agent", access.Editor)
	created := agent.Call("file_edit", M{"path": "docs/guide/three.md", "text": "# Three\n"}).
		Expect("navigation.path", "sidebars.ts", "navigation.link", "guide/three", "navigation.line", 5)
	near := created.String("navigation.near")
	add := func(id string) sitetest.JSON {
		return agent.Call("file_edit", M{"path": "sidebars.ts", "edits": []M{{"find": near, "replace": near + "\n    '" + id + "',"}}})
	}
	add("guide/three").Expect("held", nil, "deadLinks", nil)
	add("guide/four").Expect("deadLinks.*.target", []string{"guide/four"})
	agent.Call("change_submit", M{"title": "More"}).Expect("findings.*.path", []string{"sidebars.ts"}, "findings.0.warning", nil)
	agent.Call("content_create", M{"collection": "docs", "slug": "guide/four", "data": M{"title": "Four"}}).Expect("navigation", nil)
	agent.Call("content_create", M{"collection": "docs", "slug": "five", "data": M{"title": "Five"}}).Expect("navigation.near", "    'about',")
}

func TestAFolderThatTheSidebarListsReachesItsPages(t *testing.T) {
	admin := siteFor(t, "astro").Admin()
	admin.Call("file_edit", M{"path": "src/content/docs/guide/three.md", "text": "---\ntitle: Three\n---\n"}).Expect("navigation", nil)
	admin.Call("file_edit", M{"path": "src/content/docs/four.md", "text": "---\ntitle: Four\n---\n"}).Expect("navigation.link", "four")
}

func TestTheMenusThatASiteReallyHas(t *testing.T) {
	site := siteFor(t, "hugo")
	admin := site.Admin()
	admin.Call("content_set", M{"entries": []M{{"path": "content/docs/about.md", "data": M{"menus": "footer"}}}, "status": "published"})
	admin.Call("menu_list", nil).Expect("*.name", []string{"main", "footer"}, "*.itemCount", []int{2, 1}, "0.path", "hugo.toml")
	admin.Call("menu_get", M{"name": "main"}).Expect("items.*.label", []string{"One", "Two"}, "items.0.customUrl", "/docs/guide/one")
	if text := admin.Refused("VALIDATION_ERROR", "menu_set_items", M{"name": "main", "items": []M{}}).Text; !strings.Contains(text, "hugo.toml") {
		t.Error(text)
	}
	if notice := admin.Call("menu_create", M{"name": "side", "label": "Side"}).String("notice"); !strings.Contains(notice, "hugo.toml") {
		t.Error(notice)
	}
	if notice := admin.Call("file_edit", M{"path": "content/docs/new.md", "text": "---\ntitle: New\n---\n"}).String("navigation.notice"); !strings.Contains(notice, "menus") {
		t.Error(notice)
	}
	site.Commit("Show the menus", "layouts/_partials/side.html", "{{ range site.Data.menus.side.items }}{{ end }}")
	site.Settle()
	admin.Call("menu_update", M{"name": "side", "label": "Aside"}).Expect("notice", nil)
}

func TestOnlyTheSidebarsOfVersionsThatAreBuiltCanFailTheCheck(t *testing.T) {
	t.Parallel()
	const sidebar = `{"docs": ["gone"]}`
	site := siteOf(t, "docs/", "docusaurus.config.js", "export default {presets: [['classic', {}]]}\n", "versions.json", `["2"]`,
		"versioned_sidebars/version-1-sidebars.json", sidebar, "versioned_sidebars/version-2-sidebars.json", sidebar)
	site.Admin().Call("content_check", M{}).Expect("findings.*.path", []string{"versioned_sidebars/version-2-sidebars.json"})
}

func TestPostsAndWhatIsMeantToBeUnlistedNeedNoNavigation(t *testing.T) {
	t.Parallel()
	admin := siteOf(t, "docs/", "mkdocs.yml", "site_name: A\nplugins: [blog]\nnot_in_nav: /legal*\nnav:\n  - index.md\n",
		"docs/index.md", "# Home\n", "docs/blog/posts/one.md", "---\ndate: 2026-03-01\n---\n# One\n").Admin()
	for file, want := range map[string]any{"blog/posts/two.md": nil, "legal.md": nil, "moss.md": "mkdocs.yml"} {
		admin.Call("file_edit", M{"path": "docs/" + file, "text": "---\ndate: 2026-03-02\n---\n# New\n"}).Expect("navigation.path", want)
	}
}
