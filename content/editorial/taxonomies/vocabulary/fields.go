package vocabulary

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// A site that was there before Galley keeps terms in ordinary fields, which
// [schema.Collection.TermFields] names. Such a taxonomy needs no file, and
// whatever a live entry lists there is a term.

// builtInKeys are the keys under which generators have the built-in taxonomies.
var builtInKeys = map[string]string{"tags": "tag", "categories": "category"}

// ofFields returns the taxonomies that collections keep in fields.
func ofFields(collections []*schema.Collection) (all []*Taxonomy) {
	for _, c := range collections {
		for _, key := range c.TermFields {
			name := cmp.Or(builtInKeys[key], key)
			t := named(all, name)
			if t == nil {
				t = &Taxonomy{Name: name, Definition: Definition{Labels: Labels{Label: schema.Humanize(key)}, Key: key}}
				all = append(all, t)
			}
			t.Collections = append(t.Collections, c.Slug)
		}
	}
	return all
}

// IsFieldOf reports whether a collection has the terms in a field, which stays part of an entry's data.
func (t *Taxonomy) IsFieldOf(c *schema.Collection) bool {
	return slices.Contains(c.TermFields, t.Key) && c.Field(t.Key) != nil
}

// IsField reports whether any collection does.
func (t *Taxonomy) IsField(s *snapshot.Snapshot) bool {
	return slices.ContainsFunc(s.Collections, t.IsFieldOf)
}

type (
	usesOf  struct{ key string }
	termsOf struct{ name, key string }
)

// Terms returns the taxonomy's terms in a snapshot.
func (t *Taxonomy) Terms(s *snapshot.Snapshot) Terms {
	if !t.IsField(s) {
		return t.TermsBut(s, "")
	}
	return snapshot.Derive(s, termsOf{t.Name, t.Key}, func(*snapshot.Snapshot, Terms) Terms { return t.TermsBut(s, "") })
}

// TermsBut is Terms for a write that has removed or renamed a term which entries still list.
func (t *Taxonomy) TermsBut(s *snapshot.Snapshot, id string) Terms {
	written := localized.Read[TermFields](s, dir(s)+"/"+t.Name+"/terms")
	if !t.IsField(s) {
		return Terms{written}
	}
	return Terms{written.Implying(t.namesInUse(s), id, func(name string) TermFields { return TermFields{Label: name} })}
}

func (t *Taxonomy) namesInUse(s *snapshot.Snapshot) (names []string) {
	index := snapshot.Holders(s, usesOf{t.Key}, "", func(e *snapshot.Entry) (uses []string) {
		if e.Live() == nil || !t.IsFieldOf(s.Collection(e.Collection)) {
			return nil
		}
		v, _ := s.Generator.Terms(e.Live().Fields, t.Key)
		for _, item := range value.AsList(v) {
			if name, _ := item.(string); name != "" {
				uses = append(uses, name)
			}
		}
		return uses
	})
	for at := 0; at < index.Len(); {
		name := index.At(at).Text
		names, at = append(names, name), index.Search(func(use sorted.Pair) bool { return use.Text > name })
	}
	return names
}
