package adopt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
)

func TestKindsOfEntry(t *testing.T) {
	testLayouts(t, []layoutCase{
		{"HTML with and without front matter", site{"_config.yml": "", "raw.html": "<p>", "demo/a.html": "<p>"}.with(`
			index.html _layouts/a.html _posts/2026-01-01-a.md _posts/2026-01-02-b.html`), `jekyll[en]
			pages_html {slug}.html 1
			posts _posts/{date}-{slug}.md 1
			posts_html _posts/{date}-{slug}.html 1`},
		{"data, but not beside pages", site{
			"astro.config.mjs": "", "src/content/team/a.yml": "name: A", "src/content/cars/a.json": `{"a": 1}`, "src/content/blog/a/chart.json": "{}",
		}.with(`src/content/blog/a/index.md`), `astro[en]
			blog src/content/blog/{slug}.md 1
			cars src/content/cars/{slug}.json 1
			team src/content/team/{slug}.yml 1`},
	})
}

func TestDecapAddsWhatTheFilesFit(t *testing.T) {
	plan := survey(t, site{
		"hugo.toml":         "",
		"content/blog/a.md": "---\ntitle: A\nkind: essay\nrank: high\n---\n",
		"static/admin/config.yml": `media_folder: static/uploads
public_folder: /site/uploads
slug: {encoding: ascii}
collections:
  - name: articles
    label: All articles
    folder: content/blog
    fields:
      - {name: title, label: Headline}
      - {name: kind, widget: select, options: [note], required: false}
      - {name: rank, widget: number}
      - {name: cover, widget: image}
      - {name: body, widget: markdown}
  - {name: people, folder: data/people, format: json, fields: [{name: name}]}
  - {name: settings, files: []}
`})
	got, _ := codec.Marshal("a.yaml", "", plan.Collections[0])
	want := "label: All articles\npath: content/blog/{slug}.md\nbody: body\ndraftKey: draft\ntitleField: title\nasciiSlugs: true\nfields:\n" +
		"  - slug: title\n    label: Headline\n    type: string\n    required: true\n  - slug: kind\n    type: select\n  - slug: rank\n    type: string\n" +
		"  - slug: cover\n    type: image\n  - slug: body\n    type: markdown\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
	if got := fmt.Sprint(outline(plan), "\n", plan.Config.Folders.Media, plan.Site.MediaPrefix()); got !=
		"hugo[en]\narticles content/blog/{slug}.md 1\npeople data/people/{slug}.json 0\nstatic/uploads/site/uploads/" {
		t.Errorf("got\n%s", got)
	}
}

func TestOtherToolsAreKeptOutOfGalleysFolder(t *testing.T) {
	for _, c := range []struct {
		site        site
		files, note string
	}{
		{site{".gitignore": "public/\n"}, "", ""},
		{site{".gitignore": "# wip\r\ndrafts/\r\n"}, ".gitignore", ""},
		{site{".gitignore": ".*\n", ".prettierrc": ""}, ".gitignore .prettierignore", ""},
		{site{".prettierignore": "**/.*\n"}, "", ""},
		{site{".eleventy.js": ""}, ".eleventyignore", ""},
		{site{".eleventy.js": "module.exports = () => ({dir: {input: 'src'}})"}, "", ""},
		{site{".nojekyll": ""}, "", "will serve the drafts"},
	} {
		plan := survey(t, c.site.with("a.md"))
		var files []string
		for _, ignore := range plan.Ignores {
			files = append(files, ignore.Path)
		}
		aboutTools := slices.DeleteFunc(plan.Notes, func(note string) bool { return !strings.Contains(note, ".galley") })
		if notes := strings.Join(aboutTools, ""); strings.Join(files, " ") != c.files || !strings.Contains(notes, c.note) || (c.note == "") != (notes == "") {
			t.Errorf("%v: got %v and %q", c.site, files, notes)
		}
	}
}
