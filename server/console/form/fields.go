package form

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

var kindOfField = map[schema.FieldType]Kind{
	schema.TypeString: Line, schema.TypeSlug: Line, schema.TypeURL: Line, schema.TypeText: Text,
	schema.TypeNumber: Number, schema.TypeInteger: Number, schema.TypeBoolean: Boolean, schema.TypeDatetime: Date,
	schema.TypeSelect: Line, schema.TypeMultiSelect: Words, schema.TypeMarkdown: Markdown, schema.TypePortableText: Markdown,
	schema.TypeImage: Media, schema.TypeFile: Media, schema.TypeJSON: Raw,
}

var kindOfKey = map[generator.KeyKind]Kind{
	generator.Text: Line, generator.Flag: Flag, generator.Number: Number, generator.Date: Date,
	generator.List: Words, generator.Anything: Raw,
}

// Standard returns the control for a key that the generator itself reads. Emptying it removes the key.
func Standard(kind generator.KeyKind, key string, v any) *Control {
	c := New(kindOfKey[kind], key, schema.Humanize(key), v)
	c.Empty = nil
	return c
}

// Fields returns a control for each field, and then for each key of data that the schema does not know.
func Fields(s *core.View, fields []schema.Field, data value.Object) []*Control {
	controls := known(s, fields, data)
	for _, m := range data {
		if !slices.ContainsFunc(fields, func(f schema.Field) bool { return f.Slug == m.Key }) {
			controls = append(controls, inferred(m.Key, m.Value).Hinted("Not in the schema."))
		}
	}
	return controls
}

// Dates returns the control for a date, or for a table of them.
func Dates(key string, v any) *Control {
	if value.Kind(v) != "object" {
		return New(Date, key, schema.Humanize(key), v)
	}
	return Group(Object, key, schema.Humanize(key), v, func(dates value.Object) (controls []*Control) {
		for _, m := range dates {
			controls = append(controls, Dates(m.Key, m.Value))
		}
		return controls
	})
}

// Defaults are the values that new data starts with.
func Defaults(fields []schema.Field) value.Object {
	data := value.Object{}
	for _, f := range fields {
		if f.DefaultValue.Value != nil {
			data = data.With(f.Slug, f.DefaultValue.Value)
		} else if f.Type == schema.TypeBoolean && f.Required {
			data = data.With(f.Slug, false)
		}
	}
	return data
}

func known(s *core.View, fields []schema.Field, data value.Object) (controls []*Control) {
	for _, f := range fields {
		c := field(s, &f, data.At(f.Slug))
		c.Required = f.Required
		controls = append(controls, c)
	}
	return controls
}

func field(s *core.View, f *schema.Field, v any) *Control {
	rules, label := f.Rules(), f.DisplayLabel()
	switch {
	case f.Type == schema.TypeSelect && len(rules.Options) > 0:
		return New(Choice, f.Slug, label, v).Among(Options(rules.Options...))
	case f.Type == schema.TypeMultiSelect && len(rules.Options) > 0:
		return New(Choices, f.Slug, label, v).Among(Options(rules.Options...))
	case f.Type == schema.TypeReference:
		return reference(s, f, v)
	case f.Type == schema.TypeRepeater:
		row := func(item any) *Control { return object(s, "Row", f.RowFields(), item) }
		return Rows(f.Slug, label, v, row, row(Defaults(f.RowFields())))
	case f.Type == schema.TypeBlocks:
		return blocks(s, f, v)
	}
	c := New(kindOfField[f.Type], f.Slug, label, v)
	if c.Kind == Markdown {
		c.Empty = ""
	}
	return c
}

func object(s *core.View, label string, fields []schema.Field, v any) *Control {
	return Group(Object, "", label, v, func(data value.Object) []*Control { return known(s, fields, data) }).Must()
}

func reference(s *core.View, f *schema.Field, v any) *Control {
	kind := Pick
	if f.Rules().Multiple {
		kind = Picks
	}
	return New(kind, f.Slug, f.DisplayLabel(), v).From(lookup.EntryIDs, f.Target(), func(id string) string {
		if s.Entry(id) == nil {
			return ""
		}
		return cmp.Or(lookup.NameOf(s, id), "An entry in the trash")
	})
}

func blocks(s *core.View, f *schema.Field, v any) *Control {
	row := func(item any) *Control {
		block, _ := item.(value.Object)
		if t := s.BlockType(block.String("_type")); t != nil {
			number, _ := block.At("_version").(value.Number)
			if version := t.Version(cmp.Or(int(number.Float()), t.ActiveVersion())); version != nil {
				return object(s, t.DisplayLabel(), version.Fields, block)
			}
		}
		return New(Raw, "", "Block", item)
	}
	var blanks []*Control
	for _, slug := range f.Rules().AllowedTypes {
		if t := s.BlockType(slug); t != nil && t.Active() != nil {
			blanks = append(blanks, row(Defaults(t.Active().Fields).With("_type", slug)))
		}
	}
	return Rows(f.Slug, f.DisplayLabel(), v, row, blanks...)
}

// inferred goes by the value, for want of a schema.
func inferred(key string, v any) *Control {
	kind := map[string]Kind{"string": Line, "number": Number, "boolean": Boolean}[value.Kind(v)]
	if list, _ := v.([]any); len(list) > 0 {
		kind = Words
	}
	return New(cmp.Or(kind, Raw), key, schema.Humanize(key), v)
}
