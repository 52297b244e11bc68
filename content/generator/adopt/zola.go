package adopt

import (
	"path"
	"regexp"

	"github.com/galley-cms/galley/schema"
)

// zolaBaseURL tells Zola's config.toml from Hugo's, which spells the key baseURL.
var zolaBaseURL = regexp.MustCompile(`(?m)\A(?:[^\[\n].*\n|\n)*\s*base_url\s*=`)

func isZola(s *site, dir string) bool {
	return s.paths.has(path.Join(dir, "zola.toml")) ||
		s.paths.hasFolder(path.Join(dir, "content")) && zolaBaseURL.MatchString(s.text(s.paths.first(dir, "config.toml")))
}

func surveyZola(s *site) {
	c := s.settings(s.paths.first(s.root, "zola.toml", "config.toml"))
	s.draftKey = schema.KeyDraft
	s.content, s.data = s.at("content"), s.at("data")
	s.chooseMedia(s.at("static"))
	s.locales.Default = localeCode(c.text("default_language"))
	for _, language := range c.names("languages") {
		s.addLocale(localeCode(language))
	}
	s.areas = []area{{dir: s.content, name: "pages", sections: true, leafBundles: true, url: s.localePrefix() + "/{slug}/", datedSlug: slugToken}}
}
