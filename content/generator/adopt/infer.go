package adopt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// infer completes a group's collection from its documents. It changes nothing else, so groups can be done side by side.
func (s *site) infer(g *group) {
	objects := make([]value.Object, len(g.documents))
	syntaxes := map[schema.Syntax]int{}
	for i, document := range g.documents {
		objects[i] = document.Fields
		if len(document.Fields) > 0 {
			syntaxes[schema.Syntax(document.Syntax)]++
		}
	}
	c := &g.collection
	c.Fields = schema.InferFields(objects)
	if syntax := commonest(syntaxes); syntax != schema.SyntaxYAML && g.hasBody() {
		c.Syntax = syntax
	}
	if g.declared != nil {
		s.applyDeclared(g)
	}
	for i := range c.Fields {
		s.refine(g, &c.Fields[i])
	}
	c.TitleField = firstField(c, schema.FieldType.IsPlainText, "title", "Title", "name")
	c.DateField = firstField(c, is(schema.TypeDatetime), "date", "Date", "pubDate", "publishDate", "publishedAt", "published", "created")
	if s.OwnDraftKeys || !g.hasBody() {
		used := firstField(c, is(schema.TypeBoolean), string(schema.KeyDraft), string(schema.KeyPublished))
		c.DraftKey = cmp.Or(c.DraftKey, schema.DraftKey(used))
	}
	if !g.hasBody() {
		return
	}
	c.DraftKey = cmp.Or(s.DraftKey, c.DraftKey)
	if s.traits.Redirects.Key == "" {
		c.RedirectKey = redirectKey(g)
	}
	c.Bundles = !strings.Contains(c.Path, "/index.") && g.isMostlyBundles()
	body := schema.Field{Slug: bodyName(c), Type: schema.TypeMarkdown}
	if !schema.IsMarkdown(c.Path) {
		body.Type = schema.TypeText
	}
	c.Body, c.Fields = body.Slug, append(c.Fields, body)
}

// refine says what a field is for, where its values show more than their type.
func (s *site) refine(g *group, f *schema.Field) {
	switch {
	case f.Type == schema.TypeDatetime:
		f.DateForm, f.Quoted = dateHabit(g, f.Slug)
	case s.isImageField(g, f):
		f.Type = schema.TypeImage
	case s.holdsTerms(f):
		g.collection.TermFields = append(g.collection.TermFields, f.Slug)
		if f.Type == schema.TypeString { // a term with a space in it takes a list
			f.Type = schema.TypeJSON
		}
	}
}

func (s *site) holdsTerms(f *schema.Field) bool {
	isList := f.Type == schema.TypeMultiSelect || f.Type == schema.TypeJSON ||
		f.Type == schema.TypeString && slices.Contains(s.traits.SpacedTerms, f.Slug)
	return isList && slices.Contains(s.Taxonomies, f.Slug) && schema.CheckIdentifier(f.Slug) == nil
}

// dateHabit returns a date in the form that most files have, and whether most put it in quotes.
func dateHabit(g *group, key string) (example string, quoted bool) {
	forms, inQuotes, dates := map[string]int{}, 0, 0
	for _, d := range g.documents {
		date := d.Fields.String(key)
		if date == "" {
			continue
		}
		forms[schema.DateForm(date)]++
		dates++
		if d.Syntax != codec.JSON && (strings.Contains(d.Source(), `"`+date+`"`) || strings.Contains(d.Source(), "'"+date+"'")) {
			inQuotes++
		}
	}
	return time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC).Format(commonest(forms)), 2*inQuotes > dates
}

func (g *group) isMostlyBundles() bool {
	bundles := 0
	for _, p := range g.pages {
		if p.Bundle {
			bundles++
		}
	}
	return bundles > 1 && 2*bundles > len(g.pages)
}

func is(want schema.FieldType) func(schema.FieldType) bool {
	return func(t schema.FieldType) bool { return t == want }
}

// firstField returns the first of slugs that is a field of a fitting type, or "".
func firstField(c *schema.Collection, fits func(schema.FieldType) bool, slugs ...string) string {
	at := slices.IndexFunc(slugs, func(slug string) bool { return c.Field(slug) != nil && fits(c.Field(slug).Type) })
	if at < 0 {
		return ""
	}
	return slugs[at]
}

// bodyName returns a slug for the body that no front matter key has.
func bodyName(c *schema.Collection) string {
	name := "body"
	if c.Field(name) != nil {
		name = "content"
	}
	for n := 2; c.Field(name) != nil; n++ {
		name = "body_" + strconv.Itoa(n)
	}
	return name
}

// redirectKey returns the key under which pages list former addresses for a
// plugin or template of the site's own, or "".
func redirectKey(g *group) string {
	for _, key := range []string{"redirect_from", "redirectFrom", "redirects", "aliases"} {
		if len(g.texts(key)) > 0 && !slices.ContainsFunc(g.texts(key), func(text string) bool { return !strings.HasPrefix(text, "/") }) {
			return key
		}
	}
	return ""
}

// texts returns the strings that the group's files hold under a key, alone or in a list.
func (g *group) texts(key string) (texts []string) {
	for _, document := range g.documents {
		v, _ := document.Fields.Get(key)
		if _, isObject := v.(value.Object); !isObject {
			texts = append(texts, generator.Table{{Key: key, Value: v}}.Names(key)...)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
