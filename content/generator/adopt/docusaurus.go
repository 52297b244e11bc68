package adopt

import (
	"cmp"
	"path"

	"github.com/galley-cms/galley/schema"
)

var docusaurusConfigs = withExtensions([]string{"docusaurus.config"}, scriptExtensions...)

func isDocusaurus(s *site, dir string) bool { return s.paths.first(dir, docusaurusConfigs...) != "" }

func surveyDocusaurus(s *site) {
	c := s.script(s.paths.first(s.root, docusaurusConfigs...))
	s.draftKey = schema.KeyDraft
	s.content, s.data = s.at("docs"), s.at("src/data")
	s.chooseMedia(s.at("static"))
	s.locales.Default = localeCode(c.option("defaultLocale"))

	for _, folder := range s.markdown.folders(s.at("i18n")) {
		s.addLocaleFolder(folder)
	}
	translations := s.at("i18n", requiredLocale)
	// add takes the route of a plugin's pages, and the folder that has their translations.
	add := func(dir, name, route, translated string) {
		a := area{dir: dir, name: name, exclude: append(s.notPages(dir), underscored), url: s.localePrefix() + path.Join("/", route, slugToken)}
		if name == "blog" {
			a.datedSlug = "{year}/{month}/{day}/{slug}"
		}
		if route == "" {
			a.url = ""
		}
		if translated != "" && s.localePrefix() != "" {
			a.translations = path.Join(translations, "docusaurus-plugin-content-"+translated)
		}
		if !s.hasArea(dir) {
			s.areas = append(s.areas, a)
		}
	}
	add(s.at("docs"), "docs", docusaurusRoute(c, "docs"), "docs/current")
	add(s.at("blog"), "blog", docusaurusRoute(c, "blog"), "blog")
	add(s.at("src/pages"), "pages", "/", "pages")
	add(s.at("versioned_docs"), "versioned_docs", "", "")
	for _, option := range c.options("path") { // where further instances of a plugin read from
		if dir := s.at(option); dir != s.root && dir != s.at("i18n") {
			add(dir, path.Base(dir), "", "")
		}
	}
	add(translations, "other_translations", "", "")
}

// docusaurusRoute returns where the preset puts the pages of its docs or blog.
func docusaurusRoute(c script, plugin string) string {
	return cmp.Or(c.option(plugin+`["']?\s*:\s*\{[^{}]*\brouteBasePath`), plugin)
}
