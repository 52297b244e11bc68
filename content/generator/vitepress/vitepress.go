// Package vitepress is what Galley knows of VitePress.
package vitepress

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// Generator is VitePress.
var Generator = generator.Generator{Name: "vitepress", Title: "VitePress", Found: found, Open: open}

var settingsNames = generator.ScriptNames(".vitepress/config/index", ".vitepress/config")

func found(r *generator.Repository, dir string) bool { return r.First(dir, settingsNames...) != "" }

type model struct {
	generator.Defaults
	root, source string
	settings     generator.Table
	rewrites     []rewrite
	// computed names a setting that URLs rest on and that is out of reach.
	computed string
}

func open(r *generator.Repository, root string) generator.Model {
	c := generator.Table(r.Script(r.First(root, settingsNames...)).Settings())
	c = c.Over(c.Table("extends"))
	m := &model{root: root, source: path.Join(root, c.Text("srcDir")), settings: c}
	m.computed = c.Computed("srcDir", "cleanUrls", "rewrites")
	for _, rule := range c.Table("rewrites") {
		compiled, isKnown := compileRewrite(rule.Key, generator.TextOf(rule.Value))
		if !isKnown {
			m.computed = "rewrites"
		}
		m.rewrites = append(m.rewrites, compiled)
	}
	return m
}

func (m *model) public() string {
	return path.Join(m.source, cmp.Or(m.settings.Table("vite").Text("publicDir"), "public"))
}

func (m *model) Traits() generator.Traits {
	settings := generator.In(m.root, ".vitepress/config.*", ".vitepress/config/**")
	t := generator.Traits{
		Content: []string{m.source}, Static: []string{m.public()},
		Files: generator.OwnFiles{
			Settings:   settings,
			Data:       generator.In(m.root, "data/**/*.{json,yaml,yml,toml,csv}"),
			Navigation: slices.Concat(settings, generator.In(m.root, ".vitepress/{nav,sidebar}*")),
			Redirects:  generator.In(m.public(), "_redirects"),
			Templates:  generator.In(m.root, ".vitepress/theme/**", "**/*.vue"),
		},
		Build: generator.Build{
			Command:      generator.NodeCommand(m.root, "vitepress", "build"),
			Output:       path.Join(m.root, cmp.Or(m.settings.Text("outDir"), ".vitepress/dist")),
			Caches:       generator.In(m.root, cmp.Or(m.settings.Text("cacheDir"), ".vitepress/cache")),
			Dependencies: generator.NodeFolders(m.root),
		},
		Links:      generator.Links{ByFile: true, Aliases: map[string]string{"@": m.source}},
		Bundles:    generator.Bundles{Imported: true},
		Code:       generator.Code{Vue: true, Snippets: true},
		Navigation: navigation,
		Keys:       keys,
	}
	t.Origin, _ = generator.SplitBase(m.settings.Table("sitemap").Text("hostname"))
	_, t.BasePath = generator.SplitBase(m.settings.Text("base"))
	return t
}

func (m *model) Survey(l *generator.Layout) {
	l.Content, l.Data = m.source, l.At("data")
	l.ChooseMedia(m.public())
	// Any Markdown file in the source is a page, a README too.
	a := generator.Area{Dir: m.source, Name: "pages", Sections: true, Exclude: generator.In(m.source, "dist")}
	for _, glob := range m.settings.Names("srcExclude") {
		a.Exclude = append(a.Exclude, generator.Exclusion(m.source, glob)...)
	}
	locales := m.settings.Table("locales")
	language, _, _ := strings.Cut(cmp.Or(locales.Table("root").Text("lang"), m.settings.Text("lang")), "-")
	l.Locales.Default = generator.LocaleCode(language)
	for _, folder := range l.Markdown.Folders(m.source) {
		if locales.Get(folder) != nil && folder != "root" && folder != language {
			l.AddLocaleFolder(folder)
			a.Dir = path.Join(m.source, generator.OptionalLocale)
		}
	}
	if a.Dir == m.source || l.Markdown.HasFolder(path.Join(m.source, cmp.Or(language, "en"))) {
		a.Dir = m.source
		l.AddWithLocales(a)
	} else {
		l.Areas = append(l.Areas, a)
	}
}

func (m *model) Dialect(string) markup.Dialect {
	attributes := m.settings.Table("markdown", "attrs")
	return markup.Dialect{Attributes: attributes.Get("disable") != true, Snippets: true}
}

var separators = regexp.MustCompile("[\\s\\p{Z}~`!@#$%^&*()\\-_+=\\[\\]{}|\\\\;:\"'“”‘’<>,.?/]+")

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	options := m.settings.Table("markdown")
	hasOwnRule := options.Table("anchor").Get("slugify") != nil || options.Table("attrs").Get("leftDelimiter") != nil
	if hasOwnRule || m.settings.Computed("markdown") != "" || options.Computed("anchor") != "" {
		return nil
	}
	taken := generator.IDs{}
	anchors := make([]string, len(headings))
	for i, h := range headings {
		anchors[i] = taken.Unique(cmp.Or(h.ID, slugify(h.Text)))
	}
	return anchors
}

func slugify(text string) string {
	text = generator.Keep(norm.NFKD.String(text), func(r rune) bool { return r >= ' ' && (r < '\u0300' || r > '\u036f') })
	slug := strings.ToLower(strings.Trim(separators.ReplaceAllString(text, "-"), "-"))
	if slug != "" && slug[0] <= unicode.MaxASCII && unicode.IsDigit(rune(slug[0])) {
		return "_" + slug
	}
	return slug
}

var keys = slices.Concat(
	generator.KeysOf(generator.Text, "title", "description", "pageClass"),
	generator.KeysOf(generator.Flag, "navbar", "sidebar", "editLink", "footer"),
	generator.KeysOf(generator.Anything, "layout", "titleTemplate", "aside", "outline", "lastUpdated", "prev", "next", "hero", "features"),
)

const scripts = ".vitepress/{config.*,config/**}"

var (
	barLinks     = map[string]generator.Naming{"link": generator.ByURL, "activeMatch": generator.ByFolder}
	sidebarLinks = map[string]generator.Naming{"link": generator.ByURL, "base": generator.ByFolder}
)

var navigation = []generator.Navigation{
	{Files: ".vitepress/{,config/}{nav,navbar}{,.*}.*", Keys: []string{""}, Links: barLinks},
	{
		Files: ".vitepress/{,config/}{sidebar,sidebars}{,.*}.*", Keys: []string{""}, Links: sidebarLinks,
		Base: "base", Named: true, FolderKeys: true, Complete: true,
	},
	{Files: scripts, Keys: []string{"themeConfig.nav"}, Links: barLinks},
	{Files: scripts, Keys: []string{"themeConfig.sidebar"}, Links: sidebarLinks, Base: "base", Named: true, FolderKeys: true, Complete: true},
}
