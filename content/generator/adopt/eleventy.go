package adopt

import (
	"cmp"
	"path"
	"strings"
)

var eleventyConfigs = withExtensions([]string{".eleventy", "eleventy.config"}, scriptExtensions...)

func isEleventy(s *site, dir string) bool {
	return s.paths.first(dir, append([]string{".eleventyignore"}, eleventyConfigs...)...) != ""
}

func surveyEleventy(s *site) {
	c := s.script(s.paths.first(s.root, eleventyConfigs...))
	input := s.at(c.option("input|setInputDirectory"))
	s.content, s.data = input, path.Join(input, cmp.Or(c.option("data|setDataDirectory"), "_data"))
	s.source = input
	s.chooseMedia(s.at("public"), input, path.Join(input, "assets"))
	s.locales.Default = localeCode(c.option("defaultLanguage"))

	exclude := append(s.notPages(input), s.data,
		path.Join(input, cmp.Or(c.option("includes|setIncludesDirectory"), "_includes")),
		s.at(cmp.Or(c.option("output|setOutputDirectory"), "_site")))
	if layouts := c.option("layouts|setLayoutsDirectory"); layouts != "" {
		exclude = append(exclude, path.Join(input, layouts))
	}
	for line := range strings.Lines(s.text(s.paths.first(s.root, ".eleventyignore"))) {
		exclude = append(exclude, exclusion(s.root, strings.TrimSpace(line))...)
	}
	s.addWithLocales(area{dir: input, name: "pages", sections: true, exclude: exclude, url: "/{slug}/"})
	s.addSuffixLocales()
}

// movesPages reports whether one of Eleventy's directory data files sets the permalink of a folder's pages.
func (s *site) movesPages(dir string) bool {
	name := path.Base(dir)
	files := append(withExtensions([]string{name + ".11tydata"}, scriptExtensions...), name+".11tydata.json", name+".json")
	return s.generator == "eleventy" && strings.Contains(s.text(s.paths.first(dir, files...)), "permalink")
}
