// Package zola is what Galley knows of Zola.
package zola

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Zola.
var Generator = generator.Generator{Name: "zola", Title: "Zola", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	if r.Has(path.Join(dir, "zola.toml")) {
		return true
	}
	// Hugo's config.toml spells the key baseURL.
	return r.Table(path.Join(dir, "config.toml")).Get("base_url") != nil && r.HasFolder(path.Join(dir, "content"))
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("content"), Static: at("static"),
		Files: generator.OwnFiles{
			Settings:  at("{zola,config}.toml"),
			Data:      at("data/**"),
			Redirects: at("static/_redirects"),
			Templates: at("templates/**", "sass/**", "themes/**"),
		},
		Build:     generator.Build{Command: []string{"zola", "build"}, Output: path.Join(m.root, "public"), Caches: at("static/processed_images")},
		Links:     generator.Links{Aliases: map[string]string{"@": path.Join(m.root, "content")}},
		Bundles:   generator.Bundles{HoldPages: true},
		Redirects: generator.Redirects{Key: "aliases"},
		Keys:      keys,
	}
}

var keys = slices.Concat(
	[]generator.Key{{Name: "path", Kind: generator.Text, Pins: true}, {Name: "aliases", Kind: generator.List, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description", "slug", "template"),
	generator.KeysOf(generator.Date, "date", "updated"),
	generator.KeysOf(generator.Flag, "draft", "render", "in_search_index"),
	generator.KeysOf(generator.Number, "weight"),
	generator.KeysOf(generator.List, "authors"),
	generator.KeysOf(generator.Anything, "taxonomies", "extra"),
)
