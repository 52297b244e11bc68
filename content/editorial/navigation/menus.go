package navigation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

// Menu is one that the site keeps in its own files.
type Menu struct {
	Name string
	// Path and Line are where it starts. For one that pages put themselves in, that is the first of them.
	Path  string
	Line  int
	Items []Item
}

// Item is a link of a menu, or a group of them.
type Item struct {
	Label, Link string
	Children    []Item
}

// Menus returns the site's menus and sidebars: those in its files, then those that only front matter names.
func Menus(s *snapshot.Snapshot) (menus []Menu) {
	for _, f := range filesOf(s) {
		menus = append(menus, f.menus()...)
	}
	for _, e := range entries.ByPath(s) {
		for _, name := range menusJoinedBy(s, e) {
			at := slices.IndexFunc(menus, func(m Menu) bool { return m.Name == name })
			if at < 0 {
				at, menus = len(menus), append(menus, Menu{Name: name, Path: e.Path, Line: 1})
			}
			title := s.Collection(e.Collection).Title(e.Live().Fields)
			menus[at].Items = append(menus[at].Items, Item{Label: title, Link: entries.URL(s, e)})
		}
	}
	return menus
}

// Listing is the navigation of one file.
type Listing struct {
	Menus []Menu
	Rules []Rule
	// Pages gives, for an item's link, the ids of the entries that it may stand for, each with the link's fragment.
	Pages map[string][]string
}

// In returns the zero Listing for a file that has no navigation, or does not parse.
func In(s *snapshot.Snapshot, path string) Listing {
	files := filesOf(s)
	at := slices.IndexFunc(files, func(f *file) bool { return f.Path == path })
	if at < 0 {
		return Listing{}
	}
	pages := map[string][]string{}
	for _, l := range files[at].links {
		for _, spelled := range spellings(s.Generator, l.naming, l.text()) {
			for _, e := range entriesNamed(s, spelled.name) {
				pages[l.node.Value] = append(pages[l.node.Value], e.ID+spelled.fragment)
			}
		}
	}
	return Listing{files[at].menus(), files[at].rules(), pages}
}

func (f *file) menus() (menus []Menu) {
	for _, region := range f.regions.All {
		if place := f.places[region.Pattern]; !place.Redirects {
			menus = append(menus, f.menusIn(place, region)...)
		}
	}
	return menus
}

// menusJoinedBy returns the names of the menus that a page's front matter puts it in.
func menusJoinedBy(s *snapshot.Snapshot, e *snapshot.Entry) (names []string) {
	keys := s.Generator.MenuKeys()
	key := menuKeyOf(keys, e)
	if key == "" || e.Live() == nil {
		return nil
	}
	held, _ := e.Live().Fields.Get(key)
	byName, isObject := held.(value.Object)
	if !isObject {
		return generator.TextsOf(held)
	}
	for _, m := range byName {
		if _, hasSettings := m.Value.(value.Object); !hasSettings && m.Value != nil { // the key is itself the one menu
			return []string{key}
		}
		names = append(names, m.Key)
	}
	return names
}

func (f *file) menusIn(place *generator.Navigation, region literal.Region) (menus []Menu) {
	add := func(name string, n *literal.Node) {
		line, _ := f.Line(n)
		if items := f.itemsIn(place, n, map[*literal.Node]bool{}); len(items) > 0 {
			menus = append(menus, Menu{name, f.Path, line, items})
		}
	}
	top := f.regions.Resolve(region.Node)
	switch {
	case top.Kind == literal.Map && place.Named:
		for _, menu := range top.Items {
			add(menu.Key, menu)
		}
	case top.Kind == literal.List:
		keys := slices.DeleteFunc(slices.Clone(region.Keys), func(key string) bool {
			return key == "default" || slices.Contains(childKeys, key)
		})
		name := generator.Stem(path.Base(f.Path))
		if len(keys) > 0 {
			name = keys[len(keys)-1]
		}
		add(name, top)
	}
	return menus
}

// itemsIn reads a list of items, or what holds one. open guards against declarations that use each other.
func (f *file) itemsIn(place *generator.Navigation, n *literal.Node, open map[*literal.Node]bool) (items []Item) {
	n = f.regions.Resolve(n)
	if open[n] {
		return nil
	}
	open[n] = true
	switch n.Kind {
	case literal.Text:
		if namingOf(place, n) != 0 {
			return []Item{{Label: cmp.Or(n.Key, n.Value), Link: n.Value}}
		}
	case literal.List:
		for _, item := range n.Items {
			items = append(items, f.itemsIn(place, item, open)...)
		}
	case literal.Map:
		return f.itemsOfMap(place, n, open)
	case literal.Code, literal.Scalar:
	}
	return items
}

func (f *file) itemsOfMap(place *generator.Navigation, n *literal.Node, open map[*literal.Node]bool) []Item {
	_, isLabelled := place.Links[generator.AnyKey]
	item := Item{Label: n.Text("label", "text", "name", "title")}
	for _, member := range n.Items {
		inside := f.itemsIn(place, member, open)
		isLink := member.Kind == literal.Text || strings.EqualFold(member.Key, "link")
		switch {
		case len(inside) == 0, member.Key == place.Base && place.Base != "":
		case isLink && !isLabelled:
			item.Link = cmp.Or(item.Link, inside[0].Link)
		case isLink, slices.Contains(childKeys, member.Key):
			item.Children = append(item.Children, inside...)
		default: // the key is the label
			item.Children = append(item.Children, Item{Label: member.Key, Children: inside})
		}
	}
	if isLabelled || item.Label+item.Link == "" {
		return item.Children
	}
	item.Label = cmp.Or(item.Label, item.Link)
	return []Item{item}
}
