package entries

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// A field that a pending draft removes reads as null, as it was sent, until the
// draft is published. From then on it is absent.

// hadField reports whether an entry had a field before its draft.
func hadField(c *schema.Collection, e *snapshot.Entry, field string) bool {
	if e.File == nil {
		return slices.Contains(e.Record.Cleared, field)
	}
	return storedValue(c, e.File, field) != nil
}

// withCleared adds the nulls to the data of an entry's draft.
func (p presenter) withCleared(e *snapshot.Entry, data value.Object) value.Object {
	if e.Draft == nil || (e.File == nil && e.Record.Cleared == nil) || !p.Project(e).HasDraft {
		return data
	}
	c := p.Collection(e.Collection)
	for _, f := range c.Fields {
		if _, has := data.Get(f.Slug); !has && !f.Required && p.returns(f.Slug) && hadField(c, e, f.Slug) {
			data = data.With(f.Slug, nil)
		}
	}
	return data
}

// noteCleared records the fields that an entry without a file has lost to its caller's nulls.
func (e *editing) noteCleared(sent value.Object) {
	if e.file != nil {
		return
	}
	var cleared []string
	for _, f := range e.collection.Fields {
		v, isSent := sent.Get(f.Slug)
		if (isSent && v == nil && storedValue(e.collection, e.old.Working, f.Slug) != nil) || (v == nil && slices.Contains(e.record.Cleared, f.Slug)) {
			cleared = append(cleared, f.Slug)
		}
	}
	e.record.Cleared = cleared
}
