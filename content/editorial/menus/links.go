package menus

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
)

// The types of item.
const (
	typeCustom     = "custom"
	typePage       = "page"
	typePost       = "post"
	typeTaxonomy   = "taxonomy"
	typeCollection = "collection"
)

// links converts between what one menu's file holds and what tools speak of.
type links struct {
	*core.View
	menu *menufile.File
}

// destination is where an item leads. id is "" if that is gone, or is not for the caller to see.
type destination struct{ kind, collection, id string }

func (l links) follow(item menufile.Item) destination {
	to := destination{kind: typeCustom}
	switch {
	case item.Entry != "":
		if c, _ := l.Router.Route(item.Entry); c != nil {
			to.collection = c.Slug
		}
		if e := l.entryAt(item.Entry); l.Shows(e) {
			to.collection, to.id = e.Collection, e.ID
		}
		to.kind = typePost
		if to.collection == typePage+"s" {
			to.kind = typePage
		}
	case item.Term != "":
		to.kind, to.collection = typeTaxonomy, item.Taxonomy
		if term := l.termOf(item, l.menu.Locale); term != nil {
			to.id = term.ID
		}
	case item.Collection != "":
		to.kind, to.collection = typeCollection, item.Collection
	}
	to.kind = cmp.Or(item.Type, to.kind)
	return to
}

// entryAt returns the entry that a path in the menu stands for, also if a
// person has since moved its file, or nil.
func (l links) entryAt(path string) *snapshot.Entry {
	candidates := slices.Collect(l.WithPath(path))
	if moved := l.State.Follow(path, l.menu.Revision.Seq); moved.Exists() {
		candidates = slices.Insert(candidates, 0, l.AtFile(moved.Path))
	}
	for r := l.State.Latest(path); r != nil && r.MovedTo != ""; {
		r = l.State.Follow(r.MovedTo, r.Seq)
		candidates = append(candidates, l.AtFile(r.Path))
	}
	if c, place := l.Router.Route(path); c != nil {
		for e := range l.WithFormerSlug(c.Slug, place.Slug) {
			if slices.Contains(e.Record.FormerPaths, path) {
				candidates = append(candidates, e)
			}
		}
	}
	if i := slices.IndexFunc(candidates, func(e *snapshot.Entry) bool { return e != nil && e.Trashed == nil }); i >= 0 {
		return candidates[i]
	}
	return nil
}

func (l links) termOf(item menufile.Item, locale string) *vocabulary.Term {
	if t := vocabulary.Of(l.Snapshot).Named(item.Taxonomy); t != nil {
		return t.Terms(l.Snapshot).Resolve(item.Term, locale)
	}
	return nil
}

// translate returns items with each link leading to the translation in a locale, where there is one.
func (l links) translate(items []menufile.Item, locale string) []menufile.Item {
	items = slices.Clone(items)
	for i := range items {
		item := &items[i]
		if e := l.entryAt(item.Entry); e != nil {
			item.Entry = e.Path
			for _, other := range l.Translations(e.Group) {
				if other.Locale == locale && other.Trashed == nil {
					item.Entry = other.Path
				}
			}
		} else if term := l.termOf(*item, l.menu.Locale); term != nil {
			item.Term = vocabulary.Of(l.Snapshot).Named(item.Taxonomy).Terms(l.Snapshot).Spell(term.Group, locale)
		}
		item.Children = l.translate(item.Children, locale)
	}
	return items
}

// Linked returns the entry or the term that an item of a menu leads to, if it names one that is there.
func Linked(s *snapshot.Snapshot, menu *menufile.File, item menufile.Item) (*snapshot.Entry, *vocabulary.Term) {
	l := links{&core.View{Snapshot: s}, menu}
	if item.Entry != "" {
		return l.entryAt(item.Entry), nil
	}
	return nil, l.termOf(item, menu.Locale)
}
