package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

func (e *editor) addControls(kind form.Kind) (err error) {
	e.Fields = form.Group(kind, "data", "", e.Item.Data, func(data value.Object) []*form.Control {
		return form.Fields(e.View, e.Collection.Fields, data)
	})
	if e.Collection.Body != "" {
		e.addStandardKeys()
	}
	e.addDemandedDate()
	// Publish and Unpublish set the site's own mark of a draft.
	isDraftKey := func(c *form.Control) bool { return c.Key == string(e.Collection.DraftKey) }
	e.Fields.Children, e.Fields.Required = slices.DeleteFunc(e.Fields.Children, isDraftKey), true
	for i, c := range e.Fields.Children {
		e.Fields.Children[i] = e.withTermPicker(c)
		e.tellFromSlug(c)
		if slices.Contains(e.Item.Conflicts, c.Key) {
			c.Always, c.Hint = true, "The live entry has changed here too. Saving keeps what you see."
		}
	}
	// What is written comes first, however many fields describe it.
	slices.SortStableFunc(e.Fields.Children, func(a, b *form.Control) int { return cmp.Compare(e.rank(a.Key), e.rank(b.Key)) })
	e.Aside, err = e.asideControls()
	return err
}

// addStandardKeys offers what the generator reads on any page, and the schema lacks.
func (e *editor) addStandardKeys() {
	site, fields := e.View.Generator, e.Fields
	for _, key := range site.Keys {
		at := slices.IndexFunc(fields.Children, func(c *form.Control) bool {
			own, _ := site.Key(c.Key)
			return own == key
		})
		hasOwnControl := slices.Contains([]string{"slug", "draft", string(e.Collection.DraftKey)}, key.Name) ||
			entries.IsAside(e.View.Snapshot, e.Collection, key.Name)
		switch {
		case at >= 0:
			if c := fields.Children[at]; e.Collection.Field(c.Key) == nil {
				fields.Children[at] = form.Standard(key.Kind, c.Key, c.Value)
			}
		case hasOwnControl, !e.Editable:
		case key.Name == "description":
			fields.Children = append(fields.Children, form.Standard(key.Kind, key.Name, nil))
		default:
			fields.Folded = append(fields.Folded, form.Standard(key.Kind, key.Name, nil))
		}
	}
}

// tellFromSlug gives a field another label than that of the entry's own slug, which names its file.
func (e *editor) tellFromSlug(c *form.Control) {
	if c.Label != slugLabel {
		return
	}
	c.Label = "Slug field"
	if key, _ := e.View.Generator.Key(c.Key); key.Name == "slug" {
		c.Label, c.Hint = "Name in the address", "If this is set, the page's address is made from it."
	}
}

func (e *editor) rank(key string) int {
	switch key {
	case cmp.Or(e.Collection.TitleField, "title"):
		return 0
	case e.Collection.Body:
		return 1
	}
	return 2
}

// inSchema leaves out the keys that only an existing entry may have.
func inSchema(fields []schema.Field, data value.Object) value.Object {
	kept := value.Object{}
	for _, f := range fields {
		v := data.At(f.Slug)
		if rows, isList := v.([]any); isList && f.Type == schema.TypeRepeater {
			for i, row := range rows {
				row, _ := row.(value.Object)
				rows[i] = inSchema(f.RowFields(), row)
			}
		}
		if v != nil {
			kept = kept.With(f.Slug, v)
		}
	}
	return kept
}
