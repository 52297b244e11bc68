package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// filesOfKind returns the visible files that a template with this extension matches.
func (s *site) filesOfKind(ext string) generator.Paths {
	return slices.DeleteFunc(slices.Clone(s.Paths), func(file string) bool { return schema.FileKind(file) != ext || isHidden(file) })
}

// htmlGroups returns a group for each area that has HTML with front matter.
// Generators copy any other HTML as it is, so that is left out.
func (s *site) htmlGroups() (groups []*group) {
	if !s.BuildsHTML {
		return nil
	}
	unclaimed := s.filesOfKind(".html")
	for _, a := range s.Areas {
		var pages []page
		var built, copied generator.Paths
		for _, p := range s.pagesIn(a.Dir, ".html", a.Exclude, unclaimed) {
			if document, err := s.read(p.file); err == nil && document.Syntax != "" {
				pages, built = append(pages, p), append(built, p.file)
			} else {
				copied = append(copied, p.file)
			}
		}
		if len(pages) == 0 {
			continue
		}
		unclaimed = slices.DeleteFunc(unclaimed, built.Has)
		a.Exclude = slices.Clone(a.Exclude)
		for _, file := range copied {
			a.Exclude = append(a.Exclude, strings.TrimSuffix(widestWithout(built, file), "/"))
		}
		groups = append(groups, s.newGroup(a, a.Name+" HTML", "", fileForm(pages, a.Dated, false)))
	}
	return groups
}

// dataGroups returns the groups of the areas that hold entries without a body.
func (s *site) dataGroups() (groups []*group) {
	for _, a := range s.Areas {
		if !a.TakesData || len(s.pagesIn(a.Dir, ".md", a.Exclude, s.Markdown)) > 0 { // beside pages, data files are assets
			continue
		}
		for _, ext := range []string{".yaml", ".json", ".toml"} {
			if pages := s.pagesIn(a.Dir, ext, a.Exclude, s.Paths); len(pages) > 0 {
				groups = append(groups, s.newGroup(a, a.Name, "", fileForm(pages, false, false)))
			}
		}
	}
	return groups
}

// widestWithout returns the outermost folder of file, with a final slash, that
// holds none of p; or file itself if there is no such folder.
func widestWithout(p generator.Paths, file string) string {
	widest := file
	for dir := path.Dir(file); dir != "." && !p.HasFolder(dir); dir = path.Dir(dir) {
		widest = dir + "/"
	}
	return widest
}
