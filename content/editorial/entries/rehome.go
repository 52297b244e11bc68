package entries

import (
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// Rehome gives a collection the definition next, which has another folder, and
// takes all its entries there with redirects: also drafts and the trash. The
// caller has checked the rights, and moves the folder's other files.
func Rehome(tx *core.Tx, next *schema.Collection) error {
	before := tx.Snapshot
	for old := range before.In(next.Slug) {
		tx.NoteShift(old.ID)
	}
	if err := core.PutYAML(tx, config.CollectionPath(next.Slug), next); err != nil {
		return err
	}
	for old := range before.In(next.Slug) {
		if err := tx.Refresh(); err != nil {
			return err
		}
		if err := rehome(tx, before, old); err != nil {
			return err
		}
	}
	return tx.Refresh()
}

func rehome(tx *core.Tx, before *snapshot.Snapshot, old *snapshot.Entry) (err error) {
	if old.Problem != nil {
		return old.Problem.Fault()
	}
	e := begin(tx, old)
	e.location, err = e.placer().locate(old.Slug)
	if err != nil {
		return err
	}
	if staged := stagedMove(before, old); staged != nil {
		at, err := e.placer().locate(staged.place.Slug)
		e.staged = &at
		if err != nil {
			return err
		}
	}
	if err := e.storeAlone(); err != nil {
		return err
	}
	return menufile.MoveEntry(tx, old.Path, e.path)
}

// RewriteTexts gives an entry its file and its draft with their links respelled, which nothing has to follow.
func RewriteTexts(tx *core.Tx, entry *snapshot.Entry, file, working *codec.Document) error {
	e := begin(tx, entry)
	e.file = file
	if e.draft != nil {
		e.draft = working
	}
	return storer{e}.write()
}
