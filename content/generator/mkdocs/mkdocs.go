// Package mkdocs is what Galley knows of MkDocs.
package mkdocs

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// Generator is MkDocs.
var Generator = generator.Generator{Name: "mkdocs", Title: "MkDocs", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, "mkdocs.yml", "mkdocs.yaml") != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("docs"), Static: at("docs"),
		Files: generator.OwnFiles{
			Settings:   at("mkdocs.{yml,yaml}"),
			Navigation: at("mkdocs.{yml,yaml}"),
			Redirects:  at("mkdocs.{yml,yaml}"),
			Templates:  at("overrides/**", "docs/**/*.{css,js}"),
		},
		Build:   generator.Build{Command: []string{"mkdocs", "build"}, Output: path.Join(m.root, "site"), Caches: at(".cache"), Dependencies: at(".venv")},
		Links:   generator.Links{ByFile: true},
		Bundles: generator.Bundles{CopiedAlways: true, Imported: true},
		Keys:    keys,
	}
}

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "template", "icon", "status", "subtitle"),
	generator.KeysOf(generator.List, "hide", "tags"),
	generator.KeysOf(generator.Anything, "search"),
)

func (m *model) Dialect(string) markup.Dialect {
	return markup.Dialect{Syntax: markup.PythonMarkdown, Attributes: true, Admonitions: true, Snippets: true}
}
