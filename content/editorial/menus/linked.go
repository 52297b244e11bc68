package menus

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
)

// Linked returns the entry or the term that an item of a menu leads to, if it names one that is there.
func Linked(s *snapshot.Snapshot, menu *menufile.File, item menufile.Item) (*snapshot.Entry, *vocabulary.Term) {
	l := links{&core.View{Snapshot: s}, menu}
	if item.Entry != "" {
		return l.entryAt(item.Entry), nil
	}
	return nil, l.termOf(item, menu.Locale)
}
