// Package docusaurus is what Galley knows of Docusaurus.
package docusaurus

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// Generator is Docusaurus.
var Generator = generator.Generator{Name: "docusaurus", Title: "Docusaurus", Found: found, Open: open}

var settingsNames = generator.ScriptNames("docusaurus.config")

func found(r *generator.Repository, dir string) bool { return r.First(dir, settingsNames...) != "" }

func (m *model) static() []string {
	if listed := m.settings.Names("staticDirectories"); listed != nil {
		return generator.In(m.root, listed...)
	}
	return generator.In(m.root, "static")
}

func (m *model) Traits() generator.Traits {
	at := func(names ...string) []string { return generator.In(m.root, names...) }
	t := generator.Traits{
		Static: m.static(),
		Files: generator.OwnFiles{
			Settings:   at("docusaurus.config.*"),
			Navigation: at("sidebars*.{js,mjs,cjs,ts,json}", "versioned_sidebars/*.json"),
			Data:       at("src/data/**"),
			Redirects:  append(at("_redirects"), path.Join(m.static()[0], "_redirects")),
			Templates:  at("src/**/*.{css,scss,js,jsx,ts,tsx}"),
		},
		Build: generator.Build{
			Command: generator.NodeCommand(m.root, "docusaurus", "build"), Output: path.Join(m.root, "build"),
			Caches: at(".docusaurus"), Dependencies: generator.NodeFolders(m.root),
		},
		Links:      generator.Links{ByFile: true, ByDocumentID: true, LocaleFallback: true, Aliases: map[string]string{"@site": m.root}},
		Bundles:    generator.Bundles{Imported: true},
		Navigation: append([]generator.Navigation{m.builtSidebars()}, navigation...),
		Keys:       keys,
	}
	t.Origin, t.BasePath = generator.SplitBase(strings.TrimSuffix(m.settings.Text("url"), "/") + m.settings.Text("baseUrl"))
	for _, s := range m.sources {
		t.Content = append(t.Content, s.dir)
		if s.kind == docs {
			t.Files.Navigation = append(t.Files.Navigation, path.Join(s.dir, "**/_category_.{json,yml,yaml}"))
		}
		if sidebars := s.options.Text("sidebarPath"); sidebars != "" {
			t.Files.Navigation = append(t.Files.Navigation, path.Join(m.root, sidebars))
		}
		if s.kind != pages {
			t.Files.Data = append(t.Files.Data, path.Join(s.dir, "{authors,tags}.yml"))
		}
	}
	return t
}

func (m *model) Survey(l *generator.Layout) {
	l.DraftKey, l.Content, l.Data = schema.KeyDraft, l.At("docs"), l.At("src/data")
	l.ChooseMedia(m.static()...)
	l.Locales.Default = generator.LocaleCode(m.defaultLocale)
	for _, folder := range l.Markdown.Folders(m.translations) {
		l.AddLocaleFolder(folder)
	}
	isTranslated := slices.ContainsFunc(l.Locales.Others, func(locale string) bool { return locale != l.Locales.Default })
	translations := path.Join(m.translations, generator.RequiredLocale)
	add := func(a generator.Area) {
		if !l.HasArea(a.Dir) {
			a.Exclude = append(l.NotPages(a.Dir), generator.Underscored)
			l.Areas = append(l.Areas, a)
		}
	}
	for _, s := range slices.Backward(m.sources) {
		if s.kind == docs && s.version == current {
			l.Content = s.dir
		}
	}
	for _, s := range m.sources {
		a := generator.Area{Dir: s.dir, Name: s.name}
		if isTranslated {
			a.Translations = path.Join(translations, s.translated)
		}
		add(a)
	}
	add(generator.Area{Dir: l.At("versioned_docs"), Name: "versioned_docs"})
	add(generator.Area{Dir: translations, Name: "other_translations"})
}

func (m *model) Dialect(file string) markup.Dialect {
	format := m.settings.Table("markdown").Text("format")
	if format == "md" || format == "detect" && path.Ext(file) != ".mdx" {
		return markup.Dialect{Attributes: true}
	}
	return markup.Dialect{Syntax: markup.MDX, Attributes: true}
}

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	keepsCase, taken := m.settings.Table("markdown", "anchors").Get("maintainCase") == true, generator.IDs{}
	anchors := generator.EachAnchor(headings, func(h markup.Heading) string {
		if !keepsCase {
			h.Text = strings.ToLower(h.Text)
		}
		return taken.Unique(generator.GitHubSlug(h.Text))
	})
	for i, h := range headings {
		if h.Level == 1 { // the theme shows it without its id
			anchors[i] = ""
		}
	}
	return anchors
}

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "id", "slug", "image", "sidebar_label", "pagination_label"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.Flag, "draft", "unlisted", "hide_title", "hide_table_of_contents"),
	generator.KeysOf(generator.Number, "sidebar_position", "toc_min_heading_level", "toc_max_heading_level"),
	generator.KeysOf(generator.List, "keywords", "tags"),
	generator.KeysOf(generator.Anything, "authors", "last_update", "pagination_next", "pagination_prev"),
)
