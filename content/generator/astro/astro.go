// Package astro is what Galley knows of Astro.
package astro

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Astro.
var Generator = generator.Generator{Name: "astro", Title: "Astro", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, generator.ScriptNames("astro.config")...) != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("src/content", "src/pages"), Static: at("public"),
		Files: generator.OwnFiles{
			Settings:   at("astro.config.*"),
			Navigation: at("astro.config.*", "astro.sidebar.*"),
			Data:       at("src/data/**"),
			Redirects:  at("public/_redirects"),
			Templates:  at("src/**/*.{astro,css,scss,js,jsx,ts,tsx,vue,svelte}"),
		},
		Build:   generator.Build{Command: []string{"npx", "--no", "astro", "build"}, Output: path.Join(m.root, "dist"), Caches: at(".astro"), Dependencies: generator.NodeFolders(m.root)},
		Links:   generator.Links{LocaleFallback: true, Aliases: map[string]string{"~": path.Join(m.root, "src"), "@": path.Join(m.root, "src")}},
		Bundles: generator.Bundles{Imported: true},
		Keys:    keys,
	}
}

var keys = slices.Concat(
	[]generator.Key{{Name: "slug", Kind: generator.Text, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description"),
)
