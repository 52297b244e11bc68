package schema

import (
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// Input is a write to validate.
type Input struct {
	// Data holds the keys that were sent.
	Data value.Object
	// Existing holds the entry's current values, in the same form as Data.
	Existing value.Object
	// Creating makes required fields and defaults apply to keys that were not sent.
	Creating bool

	// BlockTypes and NewKey are needed only by a collection with a blocks field.
	BlockTypes BlockTypes
	NewKey     func() string
	// ReplaceBlocks lets blocks without keys take the place of all existing ones.
	ReplaceBlocks bool
	// MigrateBlocks lets an existing block move to its type's active version.
	MigrateBlocks bool
}

// Validate returns the values to store and every issue with them. The values
// are a patch to Existing: the keys sent, then any defaults. A nil value means
// "remove this key", so a null that changes nothing is left out.
//
// A value equal to the existing one is accepted however odd it is. A key that
// the collection does not know is accepted only if it exists.
func (c *Collection) Validate(in Input) (value.Object, []Issue) {
	check := validator{Input: in}
	patch := check.members("", c.Fields, in.Data, in.Existing)
	existing := value.NewIndex(in.Existing)
	patch = slices.DeleteFunc(patch, func(m value.Member) bool {
		old, _ := existing.Get(m.Key)
		return m.Value == nil && old == nil
	})
	if in.Creating {
		patch = check.complete("", c.Fields, in.Data, patch)
	}
	return patch, check.issues
}

// ValidateStored returns the issues of an entry as its file has it. Unknown
// keys, any spelling of a date and older blocks are all in order there.
func (c *Collection) ValidateStored(data value.Object, blockTypes BlockTypes) []Issue {
	check := validator{Input: Input{BlockTypes: blockTypes}, stored: true}
	check.object("", c.Fields, data, nil)
	return check.issues
}

// validator gathers the issues of one write. Its methods take the path of a
// value, the value, and where it matters the value that it replaces.
type validator struct {
	Input
	stored bool
	issues []Issue
}

// members checks the keys that were sent.
func (c *validator) members(path string, fields []Field, sent, existing value.Object) value.Object {
	checked, inExisting := make(value.Object, 0, len(sent)), value.NewIndex(existing)
	for _, m := range sent {
		old, exists := inExisting.Get(m.Key)
		switch f := fieldNamed(fields, m.Key); {
		case exists && value.Equal(m.Value, old):
			m.Value = old
		case f != nil:
			m.Value = c.field(keyPath(path, m.Key), f, m.Value, old)
		case !exists && !c.stored:
			c.reportUnknown(keyPath(path, m.Key), fields)
		}
		checked = append(checked, m)
	}
	return checked
}

func (c *validator) reportUnknown(path string, fields []Field) {
	slugs := make([]string, len(fields))
	for i := range fields {
		slugs[i] = fields[i].Slug
	}
	c.report(path, IssueUnknownField, "is not a field: add it to the schema first, or use one of [%s]",
		Join(slugs, ", "))
}

// complete deals with the fields that a new object lacks: each gets its default or, if required, an issue.
func (c *validator) complete(path string, fields []Field, sent, checked value.Object) value.Object {
	for i := range fields {
		f := &fields[i]
		if _, ok := sent.Get(f.Slug); ok {
			continue
		}
		if f.DefaultValue.Value != nil && !c.stored {
			checked = append(checked, value.Member{Key: f.Slug, Value: c.field(keyPath(path, f.Slug), f, f.DefaultValue.Value, nil)})
		} else if f.Required {
			c.reportRequired(keyPath(path, f.Slug))
		}
	}
	return checked
}

// object checks an object that is sent whole, as rows and blocks are. Existing is nil for a new one.
func (c *validator) object(path string, fields []Field, sent, existing value.Object) value.Object {
	inExisting := value.NewIndex(existing)
	checked := slices.DeleteFunc(c.members(path, fields, sent, existing), func(m value.Member) bool {
		old, exists := inExisting.Get(m.Key)
		return m.Value == nil && (!exists || old != nil)
	})
	if existing == nil {
		return c.complete(path, fields, sent, checked)
	}
	for _, f := range fields {
		_, had := existing.Get(f.Slug)
		if _, has := sent.Get(f.Slug); f.Required && had && !has {
			c.reportRequired(keyPath(path, f.Slug))
		}
	}
	return checked
}

func (c *validator) reportRequired(path string) {
	c.report(path, IssueRequired, "is required: give it a value that is not empty")
}

// field checks one value and returns what to store for it.
func (c *validator) field(path string, f *Field, v, old any) any {
	if f.Required && (v == nil || v == "") {
		c.reportRequired(path)
		return v
	}
	if v == nil {
		return nil
	}
	switch rules := f.Rules(); f.Type {
	case TypeString, TypeText, TypeSlug, TypeMarkdown:
		c.text(path, rules, v)
	case TypeURL:
		c.url(path, rules, v)
	case TypeNumber:
		c.number(path, rules, v)
	case TypeInteger:
		c.integer(path, rules, v)
	case TypeBoolean:
		return c.boolean(path, v)
	case TypeDatetime:
		return c.datetime(path, f, v)
	case TypeSelect:
		c.choice(path, rules, v)
	case TypeMultiSelect:
		c.choices(path, rules, v, old)
	case TypePortableText:
		c.portableText(path, v)
	case TypeImage, TypeFile:
		c.media(path, v)
	case TypeReference:
		c.reference(path, rules, v)
	case TypeRepeater:
		return c.repeater(path, f, v, old)
	case TypeBlocks:
		return c.blocks(path, rules, v, old)
	case TypeJSON:
	}
	return v
}

// existingItems returns a search of the list old for the item that equals another.
func existingItems(old any) func(item any) (any, bool) {
	items, _ := old.([]any)
	index := value.NewItems(items)
	return func(item any) (any, bool) {
		if at := index.Find(item); at >= 0 {
			return items[at], true
		}
		return nil, false
	}
}
