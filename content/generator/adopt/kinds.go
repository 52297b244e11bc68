package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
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

// galleysData are the folders that Galley itself keeps in the data folder.
var galleysData = []string{"bylines", "menus", "taxonomies"}

// recordGroups returns a group for each folder of like files in the generator's data, such as data/authors.
func (s *site) recordGroups() (groups []*group) {
	if s.generator.Name == "" {
		return nil
	}
	for _, name := range s.Paths.Folders(s.Data) {
		dir := path.Join(s.Data, name)
		if files := s.Paths.Under(dir); !slices.Contains(galleysData, name) && !s.HasArea(dir) && s.areAlike(files) {
			g := s.newGroup(generator.Area{Dir: dir}, name, "", slugToken+path.Ext(files[0]))
			g.collection.Routable = new(false)
			groups = append(groups, g)
		}
	}
	return groups
}

// areAlike reports whether there are several data files, of one kind, and a sample of them has a key in common.
func (s *site) areAlike(files []string) bool {
	const sample = 20
	kind := schema.FileKind(files[0])
	isOther := func(file string) bool { return schema.FileKind(file) != kind }
	if len(files) < 2 || kind == "" || codec.HasBody(files[0]) || slices.ContainsFunc(files, isOther) {
		return false
	}
	shared := slices.Clone(s.Table(files[0]))
	for _, file := range files[1:min(len(files), sample)] {
		other := s.Table(file)
		shared = slices.DeleteFunc(shared, func(m value.Member) bool { return other.Get(m.Key) == nil })
	}
	return len(shared) > 0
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
