// Package vitepress is what Galley knows of VitePress.
package vitepress

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// Generator is VitePress.
var Generator = generator.Generator{Name: "vitepress", Title: "VitePress", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, generator.ScriptNames(".vitepress/config", ".vitepress/config/index")...) != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("."), Static: at("public"),
		Files: generator.OwnFiles{
			Settings:   at(".vitepress/config.*", ".vitepress/config/**"),
			Navigation: at(".vitepress/config.*", ".vitepress/config/**"),
			Redirects:  at("public/_redirects"),
			Templates:  at(".vitepress/theme/**", "**/*.vue"),
		},
		Build:   generator.Build{Command: []string{"npx", "--no", "vitepress", "build"}, Output: path.Join(m.root, ".vitepress/dist"), Caches: at(".vitepress/cache"), Dependencies: generator.NodeFolders(m.root)},
		Links:   generator.Links{ByFile: true},
		Bundles: generator.Bundles{Imported: true},
		Code:    generator.Code{Vue: true, Snippets: true},
		Keys:    keys,
	}
}

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "pageClass"),
	generator.KeysOf(generator.Flag, "navbar", "sidebar", "editLink", "footer"),
	generator.KeysOf(generator.Anything, "layout", "titleTemplate", "aside", "outline", "lastUpdated", "prev", "next", "hero", "features"),
)

func (m *model) Dialect(string) markup.Dialect {
	return markup.Dialect{Attributes: true, Snippets: true}
}
