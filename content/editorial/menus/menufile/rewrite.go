package menufile

import (
	"reflect"

	"github.com/galley-cms/galley/content/core"
)

// Write gives a menu's file new content, and keeps its comments and other keys.
func (f *File) Write(tx *core.Tx, c Content) error {
	tx.RelyOn(f.Revision.Path)
	if f.Problem != nil || reflect.DeepEqual(c, f.Content) {
		return f.Problem.Fault()
	}
	return core.PutYAML(tx, f.Revision.Path, &c)
}

// MoveEntry points the links to an entry's file at its new path.
func MoveEntry(tx *core.Tx, from, to string) error {
	return rewriteAll(tx, func(_ *File, item *Item) (keep bool) {
		if item.Entry == from {
			item.Entry = to
		}
		return true
	})
}

// RespellTerms gives the links to a taxonomy's terms the slugs that respell
// returns for them in each menu's locale, and drops those for which that is "".
func RespellTerms(tx *core.Tx, taxonomy string, respell func(slug, locale string) string) error {
	for _, f := range All(tx.Snapshot) {
		if f.Problem != nil {
			tx.NoteUnrespelled(f.Problem, taxonomy, func(slug string) bool { return respell(slug, f.Locale) != slug })
		}
	}
	return rewriteAll(tx, func(f *File, item *Item) (keep bool) {
		if item.Taxonomy != taxonomy || item.Term == "" {
			return true
		}
		item.Term = respell(item.Term, f.Locale)
		return item.Term != ""
	})
}

// rewriteAll lets edit change each item of every menu that can be read. The
// children of an item that it does not keep take that item's place.
func rewriteAll(tx *core.Tx, edit func(*File, *Item) (keep bool)) error {
	for _, f := range All(tx.Snapshot) {
		if f.Problem != nil {
			continue
		}
		if items, changed := f.rewrite(f.Items, edit); changed {
			if err := f.Write(tx, Content{f.Label, items}); err != nil {
				return err
			}
			if err := tx.Refresh(); err != nil { // the same write may rewrite the menu again
				return err
			}
		}
	}
	return nil
}

func (f *File) rewrite(items []Item, edit func(*File, *Item) bool) (rewritten []Item, changed bool) {
	for _, was := range items {
		item := was
		keep := edit(f, &item)
		children, below := f.rewrite(item.Children, edit)
		changed = changed || below || !keep || !reflect.DeepEqual(item, was)
		item.Children = children
		if keep {
			rewritten = append(rewritten, item)
		} else {
			rewritten = append(rewritten, children...)
		}
	}
	return rewritten, changed
}
