// Package jekyll is what Galley knows of Jekyll.
package jekyll

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Jekyll.
var Generator = generator.Generator{Name: "jekyll", Title: "Jekyll", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, "_config.yml", "_config.yaml", "_config.toml") != ""
}

type model struct {
	generator.Defaults
	root string
}

func open(_ *generator.Repository, root string) generator.Model { return &model{root: root} }

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	return generator.Traits{
		Content: at("."), Static: at("."),
		Files: generator.OwnFiles{
			Settings:   at("_config.{yml,yaml,toml}"),
			Navigation: at("_data/{nav,menu}*"),
			Data:       at("_data/**"),
			Redirects:  at("_redirects"),
			Templates:  at("_layouts/**", "_includes/**", "_sass/**", "**/*.{css,scss,sass,js}"),
		},
		Build:       generator.Build{Command: []string{"jekyll", "build"}, Output: path.Join(m.root, "_site"), Caches: at(".jekyll-cache"), Dependencies: at("vendor/bundle", ".bundle")},
		Links:       generator.Links{ByPostName: true},
		Bundles:     generator.Bundles{CopiedAlways: true},
		Redirects:   generator.Redirects{Key: "redirect_from"},
		Code:        generator.Code{TemplateTags: true, AnyFrontMatter: true},
		SpacedTerms: []string{"tags", "categories"},
		Keys:        keys,
	}
}

var keys = slices.Concat(
	[]generator.Key{{Name: "permalink", Kind: generator.Text, Pins: true}, {Name: "redirect_from", Kind: generator.List, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description", "excerpt", "layout", "slug", "category"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.Flag, "published"),
	generator.KeysOf(generator.List, "categories", "tags"),
)
