package entries

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// eachReference maps the value of a reference field: one text, or a list of them.
func eachReference(v any, convert func(ref string) (string, error)) (any, error) {
	switch v := v.(type) {
	case string:
		return convert(v)
	case []any:
		converted := make([]any, len(v))
		for i, item := range v {
			var err error
			converted[i], err = eachReference(item, convert)
			if err != nil {
				return nil, err
			}
		}
		return converted, nil
	}
	return v, nil
}

// Referent returns the entry that a reference names, or nil. A slug means the
// entry in the referrer's locale, if there is one.
func Referent(s *snapshot.Snapshot, f *schema.Field, ref, locale string) *snapshot.Entry {
	outsideTrash := func(e *snapshot.Entry) bool { return e != nil && e.Trashed == nil }
	if f.Target() == "" {
		if e := s.Entry(ref); outsideTrash(e) {
			return e
		}
		return nil
	}
	for _, locale := range [...]string{locale, ""} {
		if found := lookUp(s, Target{f.Target(), ref, locale}, outsideTrash); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// referenceID returns the id for a stored reference, or that itself if it leads nowhere.
func (p presenter) referenceID(f *schema.Field, ref, locale string) string {
	if e := Referent(p.Snapshot, f, ref, locale); p.Shows(e) {
		return e.ID
	}
	return ref
}

// storedReferences converts ids or slugs to what a file holds: the slug, unless
// only the id can say which entry is meant. What the file had keeps its spelling.
func (w valueWriter) storedReferences(f *schema.Field, v, previous any) (any, error) {
	had := map[string]string{}
	_, _ = eachReference(previous, func(ref string) (string, error) {
		had[ref] = ref
		if e := Referent(w.tx.Snapshot, f, ref, w.locale); e != nil {
			had[e.ID] = ref
		}
		return ref, nil
	})
	return eachReference(v, func(ref string) (string, error) {
		if spelling, kept := had[ref]; kept {
			return spelling, nil
		}
		target := Referent(w.tx.Snapshot, f, ref, w.locale)
		if target == nil {
			return "", fmt.Errorf("no entry %q in %s", ref, f.Target())
		}
		return spellingOf(w.tx.Snapshot, f, target, w.locale), nil
	})
}

func spellingOf(s *snapshot.Snapshot, f *schema.Field, target *snapshot.Entry, locale string) string {
	if target.Slug != "" && Referent(s, f, target.Slug, locale) == target {
		return target.Slug
	}
	return target.ID
}

// referringTo returns the collections that have a reference field for another.
func referringTo(s *snapshot.Snapshot, collection string) []*schema.Collection {
	pointsAtIt := func(f schema.Field) bool { return f.Type == schema.TypeReference && f.Target() == collection }
	return slices.DeleteFunc(slices.Clone(s.Collections), func(c *schema.Collection) bool { return !slices.ContainsFunc(c.Fields, pointsAtIt) })
}

// renameReferences rewrites the references to an entry whose slug tx has changed.
func renameReferences(tx *core.Tx, old *snapshot.Entry) error {
	referring := referringTo(tx.Snapshot, old.Collection)
	if len(referring) == 0 {
		return nil
	}
	before := tx.Snapshot
	if err := tx.Refresh(); err != nil {
		return err
	}
	for _, c := range referring {
		for referrer := range tx.In(c.Slug) {
			if referrer.Problem != nil {
				continue // the former slug still resolves
			}
			err := Rewrite(tx, referrer, func(doc *codec.Document) (value.Object, error) {
				return c.MapValues(Stored(c, doc), tx.BlockType, func(_ string, f *schema.Field, v any) (any, error) {
					return eachReference(v, func(ref string) (string, error) {
						if was := Referent(before, f, ref, referrer.Locale); ref == old.ID || was == nil || was.ID != old.ID {
							return ref, nil
						}
						return spellingOf(tx.Snapshot, f, tx.Entry(old.ID), referrer.Locale), nil
					})
				}, schema.TypeReference)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
