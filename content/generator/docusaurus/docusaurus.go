// Package docusaurus is what Galley knows of Docusaurus.
package docusaurus

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// Generator is Docusaurus.
var Generator = generator.Generator{Name: "docusaurus", Title: "Docusaurus", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, generator.ScriptNames("docusaurus.config")...) != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("docs", "blog", "src/pages"), Static: at("static"),
		Files: generator.OwnFiles{
			Settings:   at("docusaurus.config.*"),
			Navigation: at("sidebars*.{js,mjs,cjs,ts,json}", "versioned_sidebars/*.json", "**/_category_.{json,yml,yaml}"),
			Data:       at("src/data/**", "**/{authors,tags}.yml"),
			Redirects:  at("static/_redirects", "_redirects"),
			Templates:  at("src/**/*.{css,scss,js,jsx,ts,tsx}"),
		},
		Build:   generator.Build{Command: []string{"npx", "--no", "docusaurus", "build"}, Output: path.Join(m.root, "build"), Caches: at(".docusaurus"), Dependencies: generator.NodeFolders(m.root)},
		Links:   generator.Links{ByFile: true, ByDocumentID: true, LocaleFallback: true, Aliases: map[string]string{"@site": m.root}},
		Bundles: generator.Bundles{Imported: true},
		Keys:    keys,
	}
}

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "id", "slug", "image", "sidebar_label", "pagination_label"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.Flag, "draft", "unlisted", "hide_title", "hide_table_of_contents"),
	generator.KeysOf(generator.Number, "sidebar_position", "toc_min_heading_level", "toc_max_heading_level"),
	generator.KeysOf(generator.List, "keywords", "tags"),
	generator.KeysOf(generator.Anything, "authors", "last_update", "pagination_next", "pagination_prev"),
)

func (m *model) Dialect(string) markup.Dialect {
	return markup.Dialect{Syntax: markup.MDX, Attributes: true}
}
