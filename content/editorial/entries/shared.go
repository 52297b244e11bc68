package entries

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// isShared reports whether all translations of an entry have one value in a field.
func isShared(s *snapshot.Snapshot, c *schema.Collection, f schema.Field) bool {
	return !f.IsTranslatable() && !IsOwnAddress(s, c, f.Slug)
}

// sharedChanges returns the values of untranslatable fields that this write
// makes live, with nil for one that it removes.
func (s storer) sharedChanges(old *snapshot.Entry) (patch value.Object) {
	if !s.isLive() || s.file == old.Live() {
		return nil
	}
	for _, f := range s.collection.Fields {
		if !isShared(s.tx.Snapshot, s.collection, f) {
			continue
		}
		now := storedValue(s.collection, s.file, f.Slug)
		if old.Live() == nil || !value.Equal(now, storedValue(s.collection, old.Live(), f.Slug)) {
			patch = append(patch, value.Member{Key: f.Slug, Value: now})
		}
	}
	return patch
}

// share gives the entry's translations its values of untranslatable fields. A
// pending draft that has changed such a field keeps its own value.
func (s storer) share(patch value.Object) error {
	isOther := func(t *snapshot.Entry) bool { return t.ID != s.id }
	if len(patch) == 0 || !slices.ContainsFunc(s.tx.Translations(cmp.Or(s.was().Group, s.record.Group)), isOther) {
		return nil
	}
	if err := s.tx.Refresh(); err != nil {
		return err
	}
	for _, sibling := range s.tx.Translations(s.tx.Entry(s.id).Group) {
		if sibling.ID == s.id || sibling.Problem != nil {
			continue
		}
		err := Rewrite(s.tx, sibling, func(doc *codec.Document) (value.Object, error) {
			taken := patch
			for _, m := range patch {
				if sibling.File != nil && !value.Equal(storedValue(s.collection, doc, m.Key), storedValue(s.collection, sibling.File, m.Key)) {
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
