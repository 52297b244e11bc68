package adopt

import (
	"path"
	"slices"
)

// wrappers are folders that say nothing about the pages in them.
var wrappers = []string{"content", "docs", "files", "pages", "site", "src", "website", "www"}

// surveyPlain adopts a folder of Markdown with no generator that we know.
func surveyPlain(s *site) {
	s.content = "."
	for inner := s.wrapperIn(s.content); inner != ""; inner = s.wrapperIn(inner) {
		s.content = inner
	}
	if len(s.markdown) == 0 {
		s.content = "content"
	}
	s.data = "data"
	s.chooseMedia(".", "assets", "static", "public", s.content)
	s.addWithLocales(area{dir: s.content, name: "pages", sections: true, exclude: s.notPages(s.content)})
	s.addSuffixLocales()
}

// wrapperIn returns the wrapper in dir that holds all of its pages, or "".
func (s *site) wrapperIn(dir string) string {
	exclude := s.notPages(dir)
	pages := slices.DeleteFunc(slices.Clone(s.markdown.under(dir)), func(file string) bool {
		return slices.ContainsFunc(exclude, func(other string) bool { return within(other, file) })
	})
	for _, name := range wrappers {
		if inner := path.Join(dir, name); len(pages) > 0 && len(pages.under(inner)) == len(pages) {
			return inner
		}
	}
	return ""
}
