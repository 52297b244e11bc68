// Package zola is what Galley knows of Zola.
package zola

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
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
	root, content, defaultLanguage string
	settings                       generator.Table
}

func open(r *generator.Repository, root string) generator.Model {
	c := r.Settings(r.First(root, "zola.toml", "config.toml"))
	return &model{root: root, content: path.Join(root, "content"), defaultLanguage: cmp.Or(c.Text("default_language"), "en"), settings: c}
}

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	t := generator.Traits{
		Content: at("content"), Static: at("static"),
		Files: generator.OwnFiles{
			Settings:  at("{zola,config}.toml"),
			Data:      at("data/**"),
			Redirects: at("static/_redirects"),
			Templates: at("templates/**", "sass/**", "themes/**"),
		},
		Build: generator.Build{
			Command: []string{"zola", "build"}, Output: path.Join(m.root, cmp.Or(m.settings.Text("output_dir"), "public")),
			Caches: at("static/processed_images"),
		},
		Links:      generator.Links{AsWritten: true, NeedBase: true, Aliases: map[string]string{"@": m.content}},
		Bundles:    generator.Bundles{HoldPages: true},
		Redirects:  generator.Redirects{Key: "aliases"},
		Navigation: navigation,
		Keys:       keys,
	}
	t.Origin, t.BasePath = generator.SplitBase(m.settings.Text("base_url"))
	return t
}

func (m *model) Survey(l *generator.Layout) {
	l.DraftKey, l.Content, l.Data = schema.KeyDraft, m.content, l.At("data")
	l.ChooseMedia(l.At("static"))
	l.Locales.Default = generator.LocaleCode(m.settings.Text("default_language"))
	for _, language := range m.settings.Names("languages") {
		l.AddLocale(generator.LocaleCode(language))
	}
	l.Areas = []generator.Area{{Dir: m.content, Name: "pages", Sections: true, LeafBundles: true}}
}

func (m *model) Dialect(string) markup.Dialect {
	return markup.Dialect{Templates: markup.Tera, Attributes: true}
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

// Zola has no menus of its own. Themes keep them under extra, and pass them to get_url.
var navigation = []generator.Navigation{
	{
		Files: "{zola,config}.toml", Keys: []string{"extra.*menu*", "extra.*nav*", "languages.*.extra.*menu*", "languages.*.extra.*nav*"},
		Links: map[string]generator.Naming{
			"url": generator.ByFile | generator.ByURL, "path": generator.ByFile | generator.ByURL,
			"link": generator.ByFile | generator.ByURL, "href": generator.ByFile | generator.ByURL,
		},
	},
	generator.MenusInData("data"),
}
