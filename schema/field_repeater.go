package schema

import "github.com/galley-cms/galley/schema/value"

// SubField is one key of a repeater's rows.
type SubField struct {
	Slug     string    `json:"slug"`
	Label    string    `json:"label,omitzero"`
	Type     FieldType `json:"type"`
	Required bool      `json:"required,omitzero"`
	Options  []string  `json:"options,omitzero"`
}

// RowFields returns a repeater's sub-fields as fields.
func (f *Field) RowFields() []Field {
	subFields := f.Rules().SubFields
	fields := make([]Field, len(subFields))
	for i, sub := range subFields {
		fields[i] = Field{Slug: sub.Slug, Label: sub.Label, Type: sub.Type, Required: sub.Required}
		if sub.Options != nil {
			fields[i].Validation = &Validation{Options: sub.Options}
		}
	}
	return fields
}

func (f *Field) checkSubFields() error {
	if f.Type != TypeRepeater {
		return nil
	}
	fields := f.RowFields()
	if len(fields) == 0 {
		return invalid("repeater %s has no sub-fields: list them in validation.subFields", f.Slug)
	}
	for _, sub := range fields {
		if sub.Type == TypeRepeater || sub.Type == TypeBlocks {
			return invalid("repeater %s cannot hold the %s field %s: use the type json for nested lists", f.Slug, sub.Type, sub.Slug)
		}
	}
	return checkFields(fields)
}

// repeater compares a changed row with the one that had its position, since rows have no keys.
func (c *validator) repeater(path string, f *Field, v, old any) any {
	rows, ok := expect[[]any](c, path, v, "an array of objects")
	if !ok {
		return v
	}
	rules, fields := f.Rules(), f.RowFields()
	checkBounds(c, path, itemCount, len(rows), rules.MinItems, rules.MaxItems)
	oldRows, _ := old.([]any)
	checked, existing := make([]any, len(rows)), existingItems(old)
	for i, item := range rows {
		if kept, ok := existing(item); ok {
			checked[i] = kept
		} else if row, ok := expect[value.Object](c, itemPath(path, i), item, "an object"); ok {
			var oldRow value.Object
			if i < len(oldRows) {
				oldRow, _ = oldRows[i].(value.Object)
			}
			checked[i] = c.object(itemPath(path, i), fields, row, oldRow)
		}
	}
	return checked
}
