// Package navigation reads the sidebars, menus and redirects in a site's own files, and takes them along when pages move.
package navigation

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// file is one with navigation in it. It never changes.
type file struct {
	*literal.File
	regions *literal.Regions
	// places gives the description of each region's pattern.
	places []*generator.Navigation
	links  []*link
	// named holds the links by each name that they can be read as.
	named   map[name]*link
	folders []folder
}

// folder stands for a run of links whose names have the same folder.
type folder struct {
	name
	last *link
}

// link is a text that may name a page or a folder.
type link struct {
	file   *file
	place  *generator.Navigation
	node   *literal.Node
	naming generator.Naming
	// isKey is set if the text is the node's key.
	isKey bool
	// base, if not nil, goes before the text.
	base *literal.Node
}

func (l *link) text() string {
	switch {
	case l.isKey:
		return l.node.Key
	case l.naming == generator.ByFolder:
		return l.place.Folder + l.node.Value
	case l.base != nil:
		return l.base.Value + l.node.Value
	}
	return l.node.Value
}

// item returns what the file has for the link: the text itself, or the map that holds it with its label.
func (l *link) item() *literal.Node {
	if _, isLabelled := l.place.Links[generator.AnyKey]; l.node.Key != "" && !isLabelled {
		return l.node.Parent
	}
	return l.node
}

// covers reports whether the link's names can stand for the page at a path of the repository.
func (l *link) covers(site *generator.Site, page string) bool {
	if l.place.Covers == nil || !generator.Within(site.Root, page) {
		return true
	}
	return l.place.Covers(generator.Relative(site.Root, l.file.Path), generator.Relative(site.Root, page))
}

type filesIndex struct{}

// filesOf returns the files with navigation that can be read, by path.
func filesOf(s *snapshot.Snapshot) []*file {
	byPath := core.FromSources(s, filesIndex{}, func(s *snapshot.Snapshot, path string) []*file {
		places := s.Generator.NavigationIn(path)
		if len(places) == 0 || core.KindOf(s, path) == core.MenuKind && !s.Config.Reaches(path) {
			return nil
		}
		source, err := snapshot.Text(s.State, s.State.Latest(path))
		if err != nil || !literal.Reads(path) {
			return nil
		}
		return parse(s.Generator, path, source, places)
	})
	var files []*file
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, byPath[path]...)
	}
	return files
}

// parse returns nothing for a file that does not parse. The mentions of a moved page in it are still reported.
func parse(site *generator.Site, path, source string, places []generator.Navigation) []*file {
	parsed, err := literal.Parse(path, source)
	if err != nil {
		return nil
	}
	f := &file{File: parsed, named: map[name]*link{}}
	var patterns []string
	for i := range places {
		for _, keys := range places[i].Keys {
			patterns, f.places = append(patterns, keys), append(f.places, &places[i])
		}
	}
	f.regions = parsed.Regions(patterns)
	seen := map[*literal.Node]bool{}
	for _, region := range f.regions.All {
		f.addRegion(f.places[region.Pattern], f.regions.Resolve(region.Node), seen)
	}
	f.index(site)
	return []*file{f}
}

func (f *file) addRegion(place *generator.Navigation, top *literal.Node, seen map[*literal.Node]bool) {
	if place.FolderKeys && top.Kind == literal.Map {
		for _, menu := range top.Items {
			f.links = append(f.links, &link{file: f, place: place, node: menu, naming: generator.ByFolder, isKey: true})
		}
	}
	var add func(n, base *literal.Node)
	add = func(n, base *literal.Node) {
		n = f.regions.Resolve(n)
		if seen[n] || n.Kind == literal.Code {
			return
		}
		seen[n] = true
		if naming := namingOf(place, n); naming == generator.ByFolder {
			f.links = append(f.links, &link{file: f, place: place, node: n, naming: naming})
		} else if naming != 0 {
			f.links = append(f.links, &link{file: f, place: place, node: n, naming: naming, base: base})
		}
		if place.Base != "" && n.Text(place.Base) != "" {
			base = n.Member(place.Base)
		}
		for _, item := range n.Items {
			add(item, base)
		}
	}
	add(top, nil)
}

// namingOf returns 0 for a node that is no link.
func namingOf(place *generator.Navigation, n *literal.Node) generator.Naming {
	if n.Kind != literal.Text || n.Parent == nil {
		return 0
	}
	if n.Parent.Kind == literal.List {
		holdsItems := !slices.Contains([]string{"keywords", "customProps"}, n.Parent.Key)
		if !holdsItems {
			return 0
		}
		return place.Links[generator.ListItem]
	}
	for key, naming := range place.Links {
		if strings.EqualFold(key, n.Key) {
			return naming
		}
	}
	return place.Links[generator.AnyKey]
}

func (f *file) index(site *generator.Site) {
	for _, l := range f.links {
		if l.place.Redirects || l.isKey {
			continue
		}
		for _, spelled := range spellings(site, l.naming, l.text()) {
			if earlier := f.named[spelled.name]; earlier == nil || l.place.Complete {
				f.named[spelled.name] = l
			}
			in := folder{name{spelled.naming, path.Dir(spelled.text)}, l}
			if last := len(f.folders) - 1; last >= 0 && f.folders[last].name == in.name && f.folders[last].last.place == l.place {
				f.folders = f.folders[:last]
			}
			if spelled.text != "" {
				f.folders = append(f.folders, in)
			}
		}
	}
}
