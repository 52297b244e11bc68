package entries

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// SEO, credits and terms are keys of an entry's file like any other, so drafts,
// merges and revisions hold them. Only tools set them aside from `data`.

// Aside is what an entry has beside its data.
type Aside struct {
	SEO             *SEO                `json:"seo,omitzero" doc:"Only if the collection has hasSeo."`
	Taxonomies      map[string][]string `json:"taxonomies" doc:"Term slugs by taxonomy."`
	PrimaryBylineID *string             `json:"primaryBylineId"`
	Credits         `json:",embed"`
}

// AsideInput sets what an entry has beside its data. What it leaves out stays as it is.
type AsideInput struct {
	SEO        *SEOInput           `json:"seo,omitzero"`
	Bylines    []CreditInput       `json:"bylines,omitzero"`
	Taxonomies map[string][]string `json:"taxonomies,omitzero" doc:"Term slugs by taxonomy."`
}

func (p presenter) aside(e *snapshot.Entry, doc *codec.Document) (aside Aside) {
	if p.Collection(e.Collection).SEO() {
		aside.SEO = seoIn(held(doc, p.keys.seo))
	}
	aside.Credits, aside.PrimaryBylineID = p.credits(e, held(doc, p.keys.bylines))
	for _, t := range p.keys.terms {
		listed, _ := p.Generator.Terms(doc.Fields, t.key)
		if slugs := namesIn(listed); slugs != nil {
			if aside.Taxonomies == nil {
				aside.Taxonomies = map[string][]string{}
			}
			aside.Taxonomies[t.taxonomy] = slugs
		}
	}
	return aside
}

// held returns what a text has under a key; "" is no key.
func held(doc *codec.Document, key string) any {
	if key == "" {
		return nil
	}
	return doc.Fields.At(key)
}

// Holds reports whether an entry has a value under a key, live or in its draft.
func Holds(e *snapshot.Entry, key string) bool {
	return (e.File != nil && held(e.File, key) != nil) || (e.Working != nil && held(e.Working, key) != nil)
}

// asideKeys are where one collection's files hold what is set aside; "" is nowhere.
type asideKeys struct {
	seo, bylines string
	terms        []termsKey
}

type termsKey struct {
	taxonomy, key string
	// isField is set if the key is part of data as well.
	isField bool
}

func asideKeysOf(s *snapshot.Snapshot, c *schema.Collection) asideKeys {
	keys := asideKeys{seo: c.KeyOfSEO(), bylines: c.KeyOfBylines()}
	for _, t := range vocabulary.Of(s).All {
		if key := t.KeyIn(c); key != "" {
			keys.terms = append(keys.terms, termsKey{t.Name, key, t.IsFieldOf(c)})
		}
	}
	return keys
}

// argumentFor returns the argument that sets a key, or "" if that is `data`.
func (k asideKeys) argumentFor(key string) string {
	switch {
	case key == "":
		return ""
	case key == k.seo:
		return "seo"
	case key == k.bylines:
		return "bylines"
	case slices.ContainsFunc(k.terms, func(t termsKey) bool { return t.key == key && !t.isField }):
		return "taxonomies"
	}
	return ""
}

// IsAside reports whether a key of a collection's files holds SEO, credits or terms.
func IsAside(s *snapshot.Snapshot, c *schema.Collection, key string) bool {
	return asideKeysOf(s, c).argumentFor(key) != ""
}

// asidePatch returns the stored values that in sets; nil removes a key.
func (w valueWriter) asidePatch(doc *codec.Document, in AsideInput) (patch value.Object, issues []schema.Issue) {
	if in.SEO != nil {
		patch, issues = w.seoPatch(doc, *in.SEO)
	}
	if in.Bylines != nil {
		credits, more := w.creditsPatch(doc, in.Bylines)
		patch, issues = append(patch, credits...), append(issues, more...)
	}
	terms, more := w.termsPatch(doc, in.Taxonomies)
	return append(patch, terms...), append(issues, more...)
}

// refuseAside reports the keys of data that another argument sets. It drops
// the issues of fields whose keys were taken over, which are no longer data's.
func (w valueWriter) refuseAside(data value.Object, issues []schema.Issue) []schema.Issue {
	keys := asideKeysOf(w.tx.Snapshot, w.collection)
	issues = slices.DeleteFunc(issues, func(i schema.Issue) bool { return keys.argumentFor(i.Path) != "" })
	for _, m := range data {
		if argument := keys.argumentFor(m.Key); argument != "" {
			issues = append(issues, issueAt(m.Key, schema.IssueUnknownField, "is not part of data: set it with the argument `%s`", argument))
		}
	}
	return issues
}

// listPatch sets a key to a list, keeping the form of a value that says the same.
func listPatch(key string, was any, items []any) value.Object {
	switch {
	case value.Equal(value.AsList(was), items):
		return value.Object{{Key: key, Value: was}}
	case len(items) == 0:
		return value.Object{{Key: key}}
	}
	return value.Object{{Key: key, Value: items}}
}
