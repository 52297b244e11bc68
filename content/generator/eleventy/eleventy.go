// Package eleventy is what Galley knows of Eleventy.
package eleventy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// Generator is Eleventy.
var Generator = generator.Generator{Name: "eleventy", Title: "Eleventy", Found: found, Exposures: exposures, Open: open}

var settingsNames = generator.ScriptNames(".eleventy", "eleventy.config")

const ignoreFile = ".eleventyignore"

func found(r *generator.Repository, dir string) bool {
	return r.First(dir, settingsNames...) != "" || r.Has(path.Join(dir, ignoreFile))
}

// addsBase names the plugin that puts the path prefix before each address in the built HTML.
var addsBase = regexp.MustCompile(`(?i)HtmlBasePlugin`)

func (m *model) Traits() generator.Traits {
	t := generator.Traits{
		Content: []string{m.input}, Static: []string{path.Join(m.root, "public"), path.Join(m.input, "public"), m.input},
		Files: generator.OwnFiles{
			Settings:  generator.In(m.root, "{.eleventy,eleventy.config}.*"),
			Data:      generator.In(m.data, "**"),
			Redirects: generator.In(m.root, "**/_redirects"),
			Templates: slices.Concat(generator.In(m.includes, "**"), generator.In(m.root, "**/*.{njk,liquid,webc,css,scss,js}")),
		},
		Build: generator.Build{
			Command: generator.NodeCommand(m.root, "eleventy"), Output: m.output,
			Caches: generator.In(m.root, ".cache"), Dependencies: generator.NodeFolders(m.root),
		},
		Links:      generator.Links{NeedBase: !addsBase.MatchString(m.code)},
		Bundles:    generator.Bundles{CopiedAlways: true},
		Code:       generator.Code{TemplateTags: true, DataTemplates: true},
		Navigation: navigation,
		Keys:       keys,
	}
	_, t.BasePath = generator.SplitBase(m.settings.Text("pathPrefix"))
	return t
}

var defaultLanguage = regexp.MustCompile(`\bdefaultLanguage["']?\s*:\s*["']([\w-]+)`)

func (m *model) Survey(l *generator.Layout) {
	l.Content, l.Data, l.BuildsHTML, l.OwnDraftKeys = m.input, m.data, true, true
	if m.input == "." {
		l.IgnoreFile = ignoreFile
	}
	l.ChooseMedia(l.At("public"), m.input, path.Join(m.input, "assets"))
	if match := defaultLanguage.FindStringSubmatch(m.code); match != nil {
		l.Locales.Default = generator.LocaleCode(match[1])
	}
	exclude := append(l.NotPages(m.input), m.data, m.includes, m.layouts, m.output)
	for _, glob := range m.ignored {
		exclude = append(exclude, generator.Exclusion(".", glob)...)
	}
	l.AddWithLocales(generator.Area{Dir: m.input, Name: "pages", Sections: true, Exclude: exclude})
	l.AddSuffixLocales()
}

func (m *model) Dialect(file string) markup.Dialect {
	d := markup.Dialect{Templates: markup.Liquid, Attributes: strings.Contains(m.code, "markdown-it-attrs")}
	d.Syntax = markup.DialectOf(file).Syntax
	d.NoIndentedCode = !strings.Contains(m.code, `enable("code")`) && !strings.Contains(m.code, `enable('code')`)
	return d
}

// mayAddIDs is in settings that change how Markdown, or the HTML made of it, is rendered.
var mayAddIDs = regexp.MustCompile(`\b(setLibrary|amendLibrary|addPlugin|addTransform)\b`)

// Anchors gives none, as Eleventy does without a plugin.
func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	if mayAddIDs.MatchString(m.code) {
		return nil
	}
	return make([]string, len(headings))
}

var keys = slices.Concat(
	[]generator.Key{{Name: "permalink", Kind: generator.Anything, Pins: true}},
	generator.KeysOf(generator.Text, "title", "description", "layout"),
	generator.KeysOf(generator.Date, "date"),
	generator.KeysOf(generator.List, "tags"),
	generator.KeysOf(generator.Anything, "eleventyNavigation", "eleventyExcludeFromCollections"),
)

var navigation = []generator.Navigation{
	generator.MenusInData("**/_data"),
	{PageKeys: []string{"eleventyNavigation"}},
}
