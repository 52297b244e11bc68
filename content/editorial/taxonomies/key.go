package taxonomies

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
)

// save writes a taxonomy's definition, and brings the entries into line with its key. was may be nil.
func save(tx *core.Tx, was *vocabulary.Taxonomy, t vocabulary.Taxonomy) error {
	if was == nil {
		was = &vocabulary.Taxonomy{}
	} else if reflect.DeepEqual(was.Definition, t.Definition) {
		return nil
	}
	t.HasFile = true
	if err := cmp.Or(was.Problem.Fault(), checkKey(tx, &t), core.PutYAML(tx, vocabulary.Path(tx.Snapshot, t.Name), &t.Definition)); err != nil {
		return err
	}
	for _, c := range tx.Collections {
		from, to := was.KeyIn(c), t.KeyIn(c)
		if from == to {
			continue
		}
		// A field that the taxonomy lets go of keeps its values.
		if from != "" && (to != "" || c.Field(from) == nil) {
			if err := entries.MoveKey(tx, c, from, to); err != nil {
				return err
			}
		}
		if to != "" && t.Key != "" && !t.IsFieldOf(c) {
			if err := adoptValues(tx, &t, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkKey(tx *core.Tx, t *vocabulary.Taxonomy) error {
	key := cmp.Or(t.Key, t.Name)
	for _, other := range vocabulary.Of(tx.Snapshot).All {
		if other.Name != t.Name && (other.HasFile || other.IsField(tx.Snapshot)) && cmp.Or(other.Key, other.Name) == key {
			return fault.New(fault.Conflict, "The taxonomy %s keeps its terms under the key %s. Give %s another `key` with taxonomy_update.", other.Name, key, t.Name)
		}
	}
	for _, c := range tx.Collections {
		if t.Key != "" && slices.Contains(t.Collections, c.Slug) && !c.MayHoldTerms(key) {
			return fault.New(fault.Validation, "In %s, the key %s holds something other than a list of names. Pass another `key`.", c.Slug, key)
		}
	}
	return nil
}

// adoptValues makes a term of each value that a collection's entries have
// under the key that a taxonomy takes over. Their files stay as they are.
func adoptValues(tx *core.Tx, t *vocabulary.Taxonomy, c *schema.Collection) error {
	if err := tx.Refresh(); err != nil {
		return err
	}
	terms, added := t.Terms(tx.Snapshot), map[string]bool{}
	for e := range tx.In(c.Slug) {
		for _, name := range entries.NamesUnder(tx.Snapshot, e, t.KeyIn(c)) {
			slug := schema.Slugify(name)
			if added[slug] || terms.Resolve(name, e.Locale) != nil {
				continue
			}
			added[slug] = true
			if _, err := terms.Add(tx, slug, e.Locale, nil, vocabulary.TermFields{Label: name}); err != nil {
				return err
			}
		}
	}
	return nil
}

// materialize gives a built-in taxonomy its file, ahead of its first term.
func materialize(tx *core.Tx, t *vocabulary.Taxonomy) error {
	if t.HasFile {
		return nil
	}
	return save(tx, nil, *t)
}
