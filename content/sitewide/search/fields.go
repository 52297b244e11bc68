package search

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// coverage is all of a schema that decides which texts an entry gives.
type coverage struct {
	// Collection has only the fields that are searched.
	Collection schema.Collection
	// BlockTypes is set if one of those holds blocks.
	BlockTypes []*schema.BlockType
	// digest is the same for coverages that are alike.
	digest [sha256.Size]byte
	// schema is the one that it was made from.
	schema *snapshot.Schema
	// read is texts, as one value for all entries that have a title.
	read index.Reader
}

func coverageOf(s *snapshot.Schema) map[string]*coverage {
	all := make(map[string]*coverage, len(s.Collections))
	for _, c := range s.Collections {
		covered := &coverage{Collection: schema.Collection{Body: c.Body, TitleField: c.TitleField}, schema: s}
		for _, f := range searchedFields(c) {
			covered.Collection.Fields = append(covered.Collection.Fields, schema.Field{Slug: f.Slug, Type: f.Type, Validation: &schema.Validation{SubFields: f.Rules().SubFields}})
			if f.Type == schema.TypeBlocks {
				covered.BlockTypes = s.BlockTypes
			}
		}
		covered.digest = covered.sum()
		covered.read = func(text index.File) (string, []string) { return covered.texts(text.(*codec.Document), "") }
		all[c.Slug] = covered
	}
	return all
}

func (c *coverage) sum() [sha256.Size]byte {
	text, _ := json.Marshal(c, jsontext.AllowInvalidUTF8(true), json.Deterministic(true)) // definitions are read by way of JSON
	for _, b := range c.BlockTypes {
		text = strconv.AppendQuote(text, b.Slug) // which is a file's name, and not in it
	}
	return sha256.Sum256(text)
}

// searchedFields are those marked searchable or, if there are none, the title and the body.
func searchedFields(c *schema.Collection) []schema.Field {
	fields := slices.DeleteFunc(slices.Clone(c.Fields), func(f schema.Field) bool { return !f.Searchable })
	if len(fields) > 0 {
		return fields
	}
	for _, slug := range c.TitleKeys() {
		fields = append(fields, *cmp.Or(c.Field(slug), &schema.Field{Slug: slug, Type: schema.TypeString}))
	}
	body := cmp.Or(c.Body, "body")
	return append(fields, *cmp.Or(c.Field(body), &schema.Field{Slug: body, Type: schema.TypeMarkdown}))
}

// nestedTypes are the fields of rows and blocks that hold prose.
var nestedTypes = []schema.FieldType{schema.TypeString, schema.TypeText, schema.TypeMarkdown, schema.TypePortableText}

// readerOf returns what reads the text of an entry's file.
func (c *coverage) readerOf(file string, doc *codec.Document) index.Reader {
	if c.Collection.Title(doc.Fields) != "" || !c.hasHeadings() {
		return c.read
	}
	return func(text index.File) (string, []string) { return c.texts(text.(*codec.Document), file) }
}

// hasHeadings reports whether a heading that stands for a title is searched. It is if the title or the body is.
func (c *coverage) hasHeadings() bool {
	keys := c.Collection.TitleKeys()
	return slices.ContainsFunc(c.Collection.Fields, func(f schema.Field) bool {
		return f.Slug == c.Collection.Body || slices.Contains(keys[:], f.Slug)
	})
}

// texts returns the searched values of an entry's text as plain words.
// If its file is given, the heading that it is called by is its title, and no part of its body.
func (c *coverage) texts(doc *codec.Document, file string) (title string, others []string) {
	stored := slices.DeleteFunc(entries.Stored(&c.Collection, doc), func(m value.Member) bool { return c.Collection.Field(m.Key) == nil })
	title = c.Collection.Title(stored)
	titleTaken := false
	if file != "" && title == "" {
		heading, body := entries.TitleHeading(&c.Collection, file, doc), doc.Body()
		title, titleTaken = heading.Text, true
		if title != "" && stored.At(c.Collection.Body) == any(body) {
			stored = stored.With(c.Collection.Body, heading.CutFrom(body))
		}
	}
	for _, m := range stored {
		switch f := c.Collection.Field(m.Key); {
		case !titleTaken && m.Value == any(title):
			titleTaken = true
		case f.Type == schema.TypeRepeater || f.Type == schema.TypeBlocks:
			_, _ = c.Collection.MapValues(value.Object{m}, c.schema.BlockType, func(_ string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
				others = appendTexts(others, f.Type, v)
				return v, nil
			}, nestedTypes...)
		default:
			others = appendTexts(others, f.Type, m.Value)
		}
	}
	return title, others
}

func appendTexts(texts []string, fieldType schema.FieldType, v any) []string {
	switch v := v.(type) {
	case string:
		if fieldType == schema.TypeMarkdown || fieldType == schema.TypePortableText {
			v = richtext.PlainText(v)
		}
		return append(texts, v)
	case value.Number:
		return append(texts, string(v))
	case []any:
		for _, item := range v {
			texts = appendTexts(texts, fieldType, item)
		}
	case value.Object:
		for _, m := range v {
			texts = appendTexts(texts, fieldType, m.Value)
		}
	}
	return texts
}
