// Package hugo is what Galley knows of Hugo.
package hugo

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// Generator is Hugo.
var Generator = generator.Generator{Name: "hugo", Title: "Hugo", Found: found, Open: open}

func found(r *generator.Repository, dir string) bool {
	if r.First(dir, settingsNames("hugo", "config/_default/hugo", "config/_default/config")...) != "" {
		return true
	}
	// Many programs have a config.yaml, and sites of other generators a content folder.
	file := r.First(dir, settingsNames("config")...)
	if file == "" {
		return false
	}
	has := func(folder string) bool { return r.HasFolder(path.Join(dir, folder)) }
	if has("content") && (path.Ext(file) == ".toml" || has("layouts") || has("archetypes") || has("themes")) {
		return true
	}
	text := strings.ToLower(r.Text(file))
	return strings.Contains(text, "baseurl") && (has("content") || strings.Contains(text, "contentdir"))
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
			Settings:   at("{hugo,config}.{toml,yaml,yml,json}", "config/**/*.{toml,yaml,yml,json}"),
			Navigation: at("config/*/menu*.{toml,yaml,yml,json}"),
			Data:       at("data/**", "i18n/**"),
			Redirects:  at("static/_redirects"),
			Templates:  at("layouts/**", "assets/**", "themes/**", "archetypes/**"),
		},
		Build:     generator.Build{Command: []string{"hugo"}, Output: path.Join(m.root, "public"), Caches: at("resources/_gen"), Dependencies: generator.NodeFolders(m.root)},
		Links:     generator.Links{ByLogicalPath: true},
		Bundles:   generator.Bundles{HoldPages: true},
		Redirects: generator.Redirects{Key: "aliases"},
		Code:      generator.Code{InlineShortcodes: true},
		FoldsKeys: true,
		Keys:      keys,
	}
}

var keys = slices.Concat(
	[]generator.Key{{Name: "url", Kind: generator.Text, Pins: true}, {Name: "aliases", Kind: generator.List, Pins: true}},
	generator.KeysOf(generator.Text, "title", "linkTitle", "description", "summary", "slug", "layout", "type", "translationKey"),
	generator.KeysOf(generator.Date, "date", "publishDate", "expiryDate", "lastmod"),
	generator.KeysOf(generator.Flag, "draft", "headless"),
	generator.KeysOf(generator.Number, "weight"),
	generator.KeysOf(generator.List, "keywords", "outputs"),
	generator.KeysOf(generator.Anything, "build", "cascade", "menu", "menus", "params", "resources", "sitemap"),
)

func settingsNames(stems ...string) []string {
	return generator.WithExtensions(stems, ".toml", ".yaml", ".yml", ".json")
}

func (m *model) RedirectRoot(p generator.Page, url string) string {
	if root := "/" + strings.ToLower(p.Place.Locale); strings.HasPrefix(url, root+"/") {
		return root
	}
	return ""
}
