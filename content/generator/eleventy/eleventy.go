// Package eleventy is what Galley knows of Eleventy.
package eleventy

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Eleventy.
var Generator = generator.Generator{Name: "eleventy", Title: "Eleventy", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, append(generator.ScriptNames(".eleventy", "eleventy.config"), ".eleventyignore")...) != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("."), Static: at("public", "."),
		Files: generator.OwnFiles{
			Settings:  at("{.eleventy,eleventy.config}.*"),
			Data:      at("**/_data/**"),
			Redirects: at("**/_redirects"),
			Templates: at("**/_includes/**", "**/*.{njk,liquid,webc,css,scss,js}"),
		},
		Build:   generator.Build{Command: []string{"npx", "--no", "eleventy"}, Output: path.Join(m.root, "_site"), Caches: at(".cache"), Dependencies: generator.NodeFolders(m.root)},
		Bundles: generator.Bundles{CopiedAlways: true},
		Code:    generator.Code{TemplateTags: true, DataTemplates: true},
		Keys:    keys,
	}
}

var keys = slices.Concat(
	[]generator.Key{{Name: "permalink", Kind: generator.Anything, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description", "layout"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.List, "tags"),
	generator.KeysOf(generator.Anything, "eleventyNavigation", "eleventyExcludeFromCollections"),
)
