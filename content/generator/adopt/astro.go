package adopt

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
)

var astroConfigs = withExtensions([]string{"astro.config"}, scriptExtensions...)

func isAstro(s *site, dir string) bool {
	return s.paths.first(dir, astroConfigs...) != "" || s.markdown.hasFolder(path.Join(dir, "src/content"))
}

func surveyAstro(s *site) {
	c := s.script(s.paths.first(s.root, astroConfigs...))
	src := s.at(cmp.Or(c.option("srcDir"), "src"))
	s.content, s.data = path.Join(src, "content"), path.Join(src, "data")
	s.chooseMedia(s.at(cmp.Or(c.option("publicDir"), "public")))
	s.otherMedia = []string{path.Join(src, "assets"), path.Join(src, "images")}
	s.locales.Default = cmp.Or(localeCode(c.option("defaultLocale")), localeCode(c.option(`root["']?\s*:\s*\{[^}]*\blang`)))

	if len(s.localeFolders(s.content)) > 0 {
		s.addWithLocales(area{dir: s.content, name: "pages", sections: true})
	} else {
		for _, name := range s.paths.folders(s.content) {
			collection := area{dir: path.Join(s.content, name), name: name, takesData: true, url: astroRoute(s, src, name)}
			if name == "docs" && strings.Contains(string(c), "starlight") {
				collection.draftKey, collection.url = schema.KeyDraft, "/{slug}/"
			}
			s.addWithLocales(collection)
		}
		s.areas = append(s.areas, area{dir: s.content, name: "pages"})
	}
	// A glob loader can read a collection from anywhere.
	loaders := s.script(s.paths.first(src, withExtensions([]string{"content.config", "content/config"}, scriptExtensions...)...))
	for _, base := range loaders.options("base") {
		if dir := s.at(base); !within(s.content, dir) {
			s.addWithLocales(area{dir: dir, name: path.Base(dir), exclude: s.notPages(dir), takesData: true, url: astroRoute(s, src, path.Base(dir))})
		}
	}
	s.addWithLocales(area{dir: path.Join(src, "pages"), name: "pages", exclude: []string{underscored}, url: "/{slug}/"})
	s.addSuffixLocales()
}

// entryRoute matches the page of each entry of a collection, as opposed to that of a tag or of a part of a list.
var entryRoute = regexp.MustCompile(`^([^\[]*)\[(\.\.\.)?(slug|id|post|path)\](/index)?\.astro$`)

// astroRoute returns the URL pattern of the one page that renders a collection, or "".
func astroRoute(s *site, src, collection string) string {
	pages := path.Join(src, "pages")
	var found []string
	for _, file := range s.paths.under(pages) {
		match := entryRoute.FindStringSubmatch(relative(pages, file))
		if match != nil && slices.Contains(s.script(file).options("getCollection"), collection) && strings.Contains(s.text(file), "render(") {
			found = append(found, "/"+match[1]+"{slug}/")
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
