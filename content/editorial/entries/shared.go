package entries

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// sharedChanges returns the values of untranslatable fields that this write
// makes live, with nil for one that it removes.
func (e *editing) sharedChanges(old *snapshot.Entry) (patch value.Object) {
	if !e.isLive() || e.file == old.Live() {
		return nil
	}
	for _, f := range e.collection.Fields {
		if f.IsTranslatable() {
			continue
		}
		now := storedValue(e.collection, e.file, f.Slug)
		if old.Live() == nil || !value.Equal(now, storedValue(e.collection, old.Live(), f.Slug)) {
			patch = append(patch, value.Member{Key: f.Slug, Value: now})
		}
	}
	return patch
}

// share gives the entry's translations its values of untranslatable fields. A
// pending draft that has changed such a field keeps its own value.
func (e *editing) share(patch value.Object) error {
	isOther := func(t *snapshot.Entry) bool { return t.ID != e.id }
	if len(patch) == 0 || !slices.ContainsFunc(e.tx.Translations(cmp.Or(e.was().Group, e.record.Group)), isOther) {
		return nil
	}
	if err := e.tx.Refresh(); err != nil {
		return err
	}
	for _, sibling := range e.tx.Translations(e.tx.Entry(e.id).Group) {
		if sibling.ID == e.id || sibling.Problem != nil {
			continue
		}
		err := Rewrite(e.tx, sibling, func(doc *codec.Document) (value.Object, error) {
			taken := patch
			for _, m := range patch {
				if sibling.File != nil && !value.Equal(storedValue(e.collection, doc, m.Key), storedValue(e.collection, sibling.File, m.Key)) {
					taken = taken.Without(m.Key)
				}
			}
			return taken, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
