// Package mkdocs is what Galley knows of MkDocs, and of its theme Material.
package mkdocs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// Generator is MkDocs.
var Generator = generator.Generator{Name: "mkdocs", Title: "MkDocs", Found: found, Open: open}

var settingsNames = []string{"mkdocs.yml", "mkdocs.yaml"}

func found(r *generator.Repository, dir string) bool { return r.First(dir, settingsNames...) != "" }

func (m *model) Traits() generator.Traits {
	t := generator.Traits{
		Content: []string{m.docs}, Static: []string{m.docs},
		Files: generator.OwnFiles{
			Settings:   m.files,
			Navigation: slices.Concat(m.files, generator.In(m.docs, "**/{.pages,.nav.yml}")),
			Data:       append(generator.In(m.docs, "**/.{authors,meta}.yml"), generator.In(m.root, "data/**")...),
			Redirects:  slices.Concat(m.files, generator.In(m.docs, "_redirects")),
			Templates: []string{
				path.Join(m.root, cmp.Or(m.settings.Table("theme").Text("custom_dir"), "overrides"), "**"),
				path.Join(m.docs, "**/*.{css,js}"),
			},
		},
		Build: generator.Build{
			Command: []string{"mkdocs", "build"}, Output: path.Join(m.root, cmp.Or(m.settings.Text("site_dir"), "site")),
			Caches: generator.In(m.root, ".cache"), Dependencies: generator.In(m.root, ".venv"),
		},
		Links:   generator.Links{ByFile: true, NeedBase: true, LocaleFallback: len(m.locales) > 0},
		Bundles: generator.Bundles{CopiedAlways: true, Imported: true},
		Code: generator.Code{
			TemplateTags: m.hasPlugin("macros") || m.hasPlugin("markdownextradata"),
			Snippets:     m.hasExtension("pymdownx.snippets") || m.hasPlugin("include-markdown"),
		},
		Navigation: navigation,
		Keys:       keys,

		NeedsNoNavigation: m.needsNoNavigation,
		PrintsEmptyMatter: true,
	}
	for _, b := range m.blogs {
		t.Keys = slices.Concat(keys, postKeys)
		t.Links.PathKeys = map[string][]string{"links": append(t.Links.PathKeys["links"], path.Join(m.docs, b.posts))}
	}
	t.Origin, t.BasePath = generator.SplitBase(m.settings.Text("site_url"))
	return t
}

// needsNoNavigation holds for a post, which its blog lists, and for what not_in_nav names.
func (m *model) needsNoNavigation(file string) bool {
	return m.blogOf(file) != nil || m.notInNav.Match(strings.Split(generator.Relative(m.docs, file), "/"), false)
}

func (m *model) Survey(l *generator.Layout) {
	l.Content, l.Data = m.docs, l.At("data")
	l.ChooseMedia(path.Join(m.docs, "assets"), m.docs)
	l.References.Relative = true // MkDocs checks and rewrites only relative paths
	l.Locales.Default = generator.LocaleCode(cmp.Or(m.defaultLocale, m.settings.Table("theme").Text("language")))
	dir := m.docs
	for _, locale := range m.locales {
		l.AddLocale(generator.LocaleCode(locale))
		if m.hasLocaleFolders {
			dir = path.Join(m.docs, generator.RequiredLocale)
		}
	}
	for _, b := range m.blogs {
		l.Areas = append(l.Areas, generator.Area{Dir: path.Join(m.docs, b.posts), Name: "posts", DraftKey: schema.KeyDraft})
	}
	a := generator.Area{Dir: dir, Name: "pages", Sections: true, Exclude: generator.In(m.docs, "templates")}
	if len(m.locales) > 0 {
		l.Areas = append(l.Areas, a)
	} else {
		l.AddWithLocales(a)
	}
}

var postKeys = slices.Concat(
	generator.KeysOf(generator.Text, "slug"),
	generator.KeysOf(generator.Flag, "draft", "pin"),
	generator.KeysOf(generator.List, "authors", "categories"),
	generator.KeysOf(generator.Anything, "date", "links", "readtime"),
)

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "template", "icon", "status", "subtitle"),
	generator.KeysOf(generator.List, "hide", "tags"),
	generator.KeysOf(generator.Anything, "search"),
)

const settingsFiles = "mkdocs.{yml,yaml}"

const byFileOrURL = generator.ByFile | generator.ByRootedURL

var navigation = []generator.Navigation{
	{
		Files: settingsFiles, Keys: []string{"nav"}, Complete: true,
		Links: map[string]generator.Naming{generator.ListItem: byFileOrURL, generator.AnyKey: byFileOrURL},
	},
	{
		Files: settingsFiles, Keys: []string{"plugins.redirects.redirect_maps"}, Redirects: true,
		Links: map[string]generator.Naming{generator.AnyKey: generator.ByFile},
	},
}
