package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
)

// filesOfKind returns the visible files that a template with this extension matches.
func (s *site) filesOfKind(ext string) sortedPaths {
	return slices.DeleteFunc(slices.Clone(s.paths), func(file string) bool { return schema.FileKind(file) != ext || isHidden(file) })
}

// htmlGroups returns a group for each area that has HTML with front matter.
// Generators copy any other HTML as it is, so that is left out.
func (s *site) htmlGroups() (groups []*group) {
	if !slices.Contains([]string{"hugo", "jekyll", "eleventy"}, s.generator) {
		return nil
	}
	unclaimed := s.filesOfKind(".html")
	for _, a := range s.areas {
		var pages []page
		var built, copied sortedPaths
		for _, p := range s.pagesIn(a.dir, ".html", a.exclude, unclaimed) {
			if document, err := s.read(p.file); err == nil && document.Syntax != "" {
				pages, built = append(pages, p), append(built, p.file)
			} else {
				copied = append(copied, p.file)
			}
		}
		if len(pages) == 0 {
			continue
		}
		unclaimed = slices.DeleteFunc(unclaimed, built.has)
		a.exclude = slices.Clone(a.exclude)
		for _, file := range copied {
			a.exclude = append(a.exclude, strings.TrimSuffix(built.widestWithout(file), "/"))
		}
		groups = append(groups, s.newGroup(a, a.name+" HTML", "", fileForm(pages, a.dated, false)))
	}
	return groups
}

// dataGroups returns the groups of the areas that hold entries without a body.
func (s *site) dataGroups() (groups []*group) {
	for _, a := range s.areas {
		if !a.takesData || len(s.pagesIn(a.dir, ".md", a.exclude, s.markdown)) > 0 { // beside pages, data files are assets
			continue
		}
		for _, ext := range []string{".yaml", ".json", ".toml"} {
			if pages := s.pagesIn(a.dir, ext, a.exclude, s.paths); len(pages) > 0 {
				groups = append(groups, s.newGroup(a, a.name, "", fileForm(pages, false, false)))
			}
		}
	}
	return groups
}

// widestWithout returns the outermost folder of file, with a final slash, that
// holds none of p; or file itself if there is no such folder.
func (p sortedPaths) widestWithout(file string) string {
	widest := file
	for dir := path.Dir(file); dir != "." && !p.hasFolder(dir); dir = path.Dir(dir) {
		widest = dir + "/"
	}
	return widest
}
