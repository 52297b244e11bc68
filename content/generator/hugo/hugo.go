// Package hugo is what Galley knows of Hugo.
package hugo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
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

func (m *model) at(names ...string) []string { return generator.In(m.root, names...) }

func (m *model) folder(key, usual string) string {
	return path.Join(m.root, cmp.Or(m.settings.Text(key), usual))
}

func (m *model) Traits() generator.Traits {
	t := generator.Traits{
		Static: m.static(),
		Files: generator.OwnFiles{
			Settings:   m.at("{hugo,config}.{toml,yaml,yml,json}", "config/**/*.{toml,yaml,yml,json}"),
			Navigation: m.at("config/*/menu*.{toml,yaml,yml,json}"),
			Data:       []string{m.folder("dataDir", "data") + "/**", m.folder("i18nDir", "i18n") + "/**"},
			Redirects:  []string{path.Join(m.static()[0], "_redirects")},
			Templates:  m.at("layouts/**", "assets/**", "themes/**", "archetypes/**"),
		},
		Build: generator.Build{
			Command: []string{"hugo"}, Output: m.folder("publishDir", "public"),
			Caches: []string{m.folder("resourceDir", "resources") + "/_gen"}, Dependencies: generator.NodeFolders(m.root),
		},
		Links:      generator.Links{ByLogicalPath: true, NeedBase: true, Hooked: m.hooksLinks, AsWritten: !m.hooksLinks},
		Bundles:    generator.Bundles{HoldPages: true},
		Redirects:  generator.Redirects{Key: "aliases", PageRelative: true},
		Code:       generator.Code{InlineShortcodes: true},
		Navigation: navigation,
		Keys:       keys,
		FoldsKeys:  true,
		PairingKey: "translationKey",
	}
	t.Origin, t.BasePath = generator.SplitBase(m.settings.Text("baseURL"))
	for _, mount := range m.mounts {
		t.Content = append(t.Content, mount.source)
	}
	return t
}

func (m *model) static() (dirs []string) {
	for _, mount := range m.settings.Table("module").Tables("mounts") {
		if path.Clean(mount.Text("target")) == "static" {
			dirs = append(dirs, path.Join(m.root, mount.Text("source")))
		}
	}
	dirs = append(dirs, m.at(m.settings.Names("staticDir")...)...)
	if len(dirs) == 0 {
		return m.at("static")
	}
	return dirs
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

func (m *model) Survey(l *generator.Layout) {
	l.DraftKey, l.BuildsHTML, l.Data = schema.KeyDraft, true, m.folder("dataDir", "data")
	l.ChooseMedia(m.static()...)
	l.Locales.Default = cmp.Or(localeAsSpelt(l, m.settings.Text("defaultContentLanguage")), "en")
	locales := map[string]string{m.defaultLanguage: l.Locales.Default}
	for _, name := range m.settings.Names("languages") {
		locales[strings.ToLower(name)] = localeAsSpelt(l, name)
		l.AddLocale(localeAsSpelt(l, name))
	}
	l.Taxonomies = m.taxonomies

	byLocale := map[string]string{}
	var shared []mount
	for _, mount := range slices.Concat(m.mounts, guessedMounts(l, m)) {
		locale := cmp.Or(locales[mount.language], generator.LocaleCode(mount.language))
		if _, taken := byLocale[locale]; locale != "" && mount.section == "" && !taken {
			byLocale[locale] = mount.source
		} else {
			shared = append(shared, mount)
		}
	}
	whole := generator.Area{Name: "pages", Sections: true, LeafBundles: true}
	l.Content = cmp.Or(byLocale[l.Locales.Default], m.mounts[0].source)
	if len(byLocale) > 0 {
		byLocale[l.Locales.Default] = l.Content
		shared = slices.DeleteFunc(shared, func(other mount) bool { return other.source == l.Content })
		localized := whole
		localized.Dir = l.LocaleDir(byLocale)
		l.Areas = append(l.Areas, localized)
	}
	for _, mount := range shared {
		a := whole
		a.Dir, a.Name, a.Sections = mount.source, cmp.Or(mount.section, a.Name), mount.section == ""
		a.Exclude = l.NotPages(mount.source)
		l.Areas = append(l.Areas, a)
	}
}

// guessedMounts takes content/en for the default language's folder, since a theme or module may mount it.
func guessedMounts(l *generator.Layout, m *model) []mount {
	main := m.mounts[0]
	if dir := path.Join(main.source, l.Locales.Default); len(m.mounts) == 1 && l.Markdown.HasFolder(dir) {
		return []mount{{source: dir, language: m.defaultLanguage}}
	}
	return nil
}

// localeAsSpelt returns a language as a locale. File names may spell pt-BR as pt-br.
func localeAsSpelt(l *generator.Layout, name string) string {
	lower := strings.ToLower(name)
	hasSuffix := func(file string) bool { return path.Ext(generator.Stem(file)) == "."+lower }
	if lower != name && slices.ContainsFunc(l.Markdown, hasSuffix) {
		return generator.LocaleCode(lower)
	}
	return generator.LocaleCode(name)
}

var menuLinks = map[string]generator.Naming{"url": generator.ByURL, "pageRef": generator.ByLogicalPath}

var navigation = []generator.Navigation{
	{
		Files: "{,config/*/}{hugo,config}.{toml,yaml,yml,json}", Links: menuLinks, Named: true,
		Keys: []string{"menu", "menus", "languages.*.menu", "languages.*.menus"},
	},
	{Files: "config/*/languages.*", Keys: []string{"*.menu", "*.menus"}, Links: menuLinks, Named: true},
	{Files: "config/*/{menu,menus}.*", Keys: []string{""}, Links: menuLinks, Named: true},
	generator.MenusInData("data"),
	{PageKeys: []string{"menus", "menu"}},
}
