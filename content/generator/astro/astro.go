// Package astro is what Galley knows of Astro, and of its theme Starlight.
package astro

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// Generator is Astro.
var Generator = generator.Generator{Name: "astro", Title: "Astro", Found: found, Resembles: resembles, Open: open}

var settingsNames = generator.ScriptNames("astro.config")

func found(r *generator.Repository, dir string) bool { return r.First(dir, settingsNames...) != "" }

func resembles(l *generator.Layout) bool { return l.Markdown.HasFolder(l.At("src/content")) }

func (m *model) folder(key, usual string) string {
	return path.Join(m.root, cmp.Or(m.settings.Text(key), usual))
}

func (m *model) Traits() generator.Traits {
	t := generator.Traits{
		Content: generator.In(m.src, "content", "pages"), Static: []string{m.folder("publicDir", "public")},
		Files: generator.OwnFiles{
			Settings:   generator.In(m.root, "astro.config.*"),
			Navigation: generator.In(m.root, "astro.config.*", "astro.sidebar.*"),
			Data:       generator.In(m.src, "data/**"),
			Redirects:  generator.In(m.folder("publicDir", "public"), "_redirects"),
			Templates:  generator.In(m.src, "**/*.{astro,css,scss,js,jsx,ts,tsx,vue,svelte}"),
		},
		Build: generator.Build{
			Command: generator.NodeCommand(m.root, "astro", "build"), Output: m.folder("outDir", "dist"),
			Caches: generator.In(m.root, ".astro"), Dependencies: generator.NodeFolders(m.root),
		},
		Links:      generator.Links{NeedBase: true, LocaleFallback: true, Aliases: map[string]string{"~": m.src, "@": m.src}},
		Bundles:    generator.Bundles{Imported: true},
		Navigation: navigation,
		Keys:       keys,
	}
	for _, c := range m.collections {
		if !generator.Within(t.Content[0], c.dir) {
			t.Content = append(t.Content, c.dir)
		}
	}
	t.Origin, _ = generator.SplitBase(m.settings.Text("site"))
	_, t.BasePath = generator.SplitBase(m.settings.Text("base"))
	return t
}

var keys = slices.Concat(
	[]generator.Key{{Name: "slug", Kind: generator.Text, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description"),
)

func (m *model) Survey(l *generator.Layout) {
	l.Content, l.Data, l.OwnDraftKeys = path.Join(m.src, "content"), path.Join(m.src, "data"), true
	l.ChooseMedia(m.folder("publicDir", "public"))
	l.OtherMedia = generator.In(m.src, "assets", "images")
	for _, name := range []string{
		m.settings.Table("i18n").Text("defaultLocale"), m.starlight.Text("defaultLocale"), m.starlight.Table("locales", "root").Text("lang"),
	} {
		l.Locales.Default = cmp.Or(l.Locales.Default, generator.LocaleCode(name))
	}
	content := l.Content
	if len(l.LocaleFolders(content)) > 0 {
		l.AddWithLocales(generator.Area{Dir: content, Name: "pages", Sections: true})
	} else {
		for _, name := range l.Paths.Folders(content) {
			a := generator.Area{Dir: path.Join(content, name), Name: name, TakesData: true}
			if name == "docs" && m.hasStarlight {
				a.DraftKey = schema.KeyDraft
			}
			l.AddWithLocales(a)
		}
		l.Areas = append(l.Areas, generator.Area{Dir: content, Name: "pages"})
	}
	for _, c := range m.collections { // a glob loader can read from anywhere
		if !generator.Within(content, c.dir) {
			l.AddWithLocales(generator.Area{Dir: c.dir, Name: path.Base(c.dir), Exclude: l.NotPages(c.dir), TakesData: true})
		}
	}
	l.AddWithLocales(generator.Area{Dir: path.Join(m.src, "pages"), Name: "pages", Exclude: []string{generator.Underscored}})
	l.AddSuffixLocales()
}

func (m *model) Dialect(file string) markup.Dialect {
	return markup.Dialect{Syntax: markup.DialectOf(file).Syntax, Attributes: m.mayChangeIDs}
}

var typographer = strings.NewReplacer("---", "—", "--", "–")

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	if m.mayChangeIDs {
		return nil
	}
	taken := generator.IDs{}
	return generator.EachAnchor(headings, func(h markup.Heading) string {
		if m.settings.Table("markdown").Get("smartypants") != false {
			h.Text = generator.Typeset(h, typographer)
		}
		return taken.Unique(generator.GitHubSlug(strings.ToLower(h.Text)))
	})
}

// sidebarLinks are those of Starlight.
var sidebarLinks = map[string]generator.Naming{
	generator.ListItem: generator.BySlug, "slug": generator.BySlug, "link": generator.BySlug, "directory": generator.ByFolder,
}

var navigation = []generator.Navigation{
	{Files: "astro.config.*", Keys: []string{"integrations.sidebar"}, Links: sidebarLinks, Folder: "docs/", Complete: true},
	{Files: "{,src/,src/config/}{astro.sidebar,sidebar}.*", Keys: []string{""}, Links: sidebarLinks, Folder: "docs/", Complete: true},
	{
		Files: "astro.config.*", Keys: []string{"default.redirects", "config.redirects"}, Redirects: true,
		Links: map[string]generator.Naming{generator.AnyKey: generator.ByRootedURL},
	},
	generator.MenusInData("src/data"),
}
