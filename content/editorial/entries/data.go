package entries

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// An entry's values have two forms. Stored values are what its file holds and a
// generator can use: Markdown for rich text, slugs for references. Data is what
// tools take and return: Portable Text and ids.

// Stored returns the stored values of a text, with its body as a field.
func Stored(c *schema.Collection, doc *codec.Document) value.Object {
	return storedOnly(c, doc, func(string) bool { return true })
}

// storedOnly is Stored for the keys that are wanted. A body that is not wanted is not read.
func storedOnly(c *schema.Collection, doc *codec.Document, isWanted func(key string) bool) value.Object {
	stored := make(value.Object, 0, len(doc.Fields)+1)
	for _, m := range doc.Fields {
		if isWanted(m.Key) {
			stored = append(stored, value.Member{Key: m.Key, Value: asTyped(c, doc, m)})
		}
	}
	if !doc.HasBody() || !inBody(c, doc, c.Body) || !isWanted(c.Body) {
		return stored
	}
	return append(stored, value.Member{Key: c.Body, Value: doc.Body()})
}

// storedValue returns one of the stored values of a text, or nil.
func storedValue(c *schema.Collection, doc *codec.Document, key string) any {
	if doc.HasBody() && inBody(c, doc, key) {
		return doc.Body()
	}
	return asTyped(c, doc, value.Member{Key: key, Value: doc.Fields.At(key)})
}

// asTyped returns a value as its field means it: `title: 1984` is a text.
func asTyped(c *schema.Collection, doc *codec.Document, m value.Member) any {
	switch m.Value.(type) {
	case value.Number, bool:
		if f := c.Field(m.Key); f != nil && (f.Type.IsPlainText() || f.Type == schema.TypeSelect || f.Type == schema.TypeReference) {
			text, _ := doc.Text(m.Key)
			return text
		}
	}
	return m.Value
}

// inBody reports whether a field is stored as the body of a text. Front matter
// with a key of that name keeps it.
func inBody(c *schema.Collection, doc *codec.Document, field string) bool {
	return field != "" && field == c.Body && !doc.Fields.Has(field)
}

// returns reports whether a key belongs in the data that the caller asked for.
func (p presenter) returns(key string) bool {
	return (p.only == nil || slices.Contains(p.only, key)) && p.keys.argumentFor(key) == ""
}

// data returns a text of an entry in the form that tools return.
func (p presenter) data(e *snapshot.Entry, doc *codec.Document) value.Object {
	c := p.Collection(e.Collection)
	stored := storedOnly(c, doc, p.returns)
	data, _ := c.MapValues(stored, p.BlockType, func(_ string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		return p.presented(f, v, e.Locale), nil
	}, convertedTypes...)
	return data
}

// apply splices a patch of stored values into a text; nil removes a value.
func apply(c *schema.Collection, doc *codec.Document, patch value.Object) (*codec.Document, error) {
	edit, stored := codec.Edit{Syntax: codec.Syntax(c.FrontMatter())}, value.NewIndex(Stored(c, doc))
	for _, m := range patch {
		if was, there := stored.Get(m.Key); there && value.Equal(was, m.Value) {
			continue
		}
		switch f := c.Field(m.Key); {
		case inBody(c, doc, m.Key):
			body, _ := m.Value.(string)
			edit.Body = &body
		case m.Value == nil:
			edit.Remove = append(edit.Remove, m.Key)
		default:
			edit.Set = append(edit.Set, m)
			if f != nil && f.Type == schema.TypeDatetime && !f.Quoted {
				edit.Dates = append(edit.Dates, m.Key)
			}
		}
	}
	return doc.Apply(edit)
}

// changedFields names the values that differ between two texts.
func changedFields(c *schema.Collection, before, after *codec.Document) []string {
	set, removed := value.Changes(Stored(c, before), Stored(c, after))
	var names []string
	for _, m := range set {
		names = append(names, m.Key)
	}
	return append(names, removed...)
}

// Title returns what a text is called: its title, or else its [Heading].
func Title(c *schema.Collection, file string, doc *codec.Document) string {
	return cmp.Or(c.Title(doc.Fields), Heading(c, file, doc))
}

// Heading returns the top-level heading that a text without a title opens with, which is how many sites title a page.
func Heading(c *schema.Collection, file string, doc *codec.Document) string {
	return TitleHeading(c, file, doc).Text
}

// TitleHeading is [Heading] with its place in the body. It is zero if there is none.
func TitleHeading(c *schema.Collection, file string, doc *codec.Document) markup.Heading {
	if doc == nil || c.Title(doc.Fields) != "" || !schema.IsMarkdown(file) {
		return markup.Heading{}
	}
	headings := markup.Scan(markup.DialectOf(file), doc.Body()).Headings()
	if len(headings) == 0 || headings[0].Level != 1 || headings[0].Computed {
		return markup.Heading{}
	}
	return headings[0]
}
