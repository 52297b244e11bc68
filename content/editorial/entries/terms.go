package entries

import (
	"cmp"
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// termsPatch replaces the terms of the taxonomies that sent names.
func (w valueWriter) termsPatch(doc *codec.Document, sent map[string][]string) (patch value.Object, issues []schema.Issue) {
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		all, path := vocabulary.Of(w.tx.Snapshot), "taxonomies."+name
		switch t := all.Named(name); {
		case t == nil:
			issues = append(issues, issueAt(path, schema.IssueUnknownField, "is not a taxonomy: the site has %s", all.Names()))
		case t.KeyIn(w.collection) != "":
			was, key := w.tx.Generator.Terms(doc.Fields, t.KeyIn(w.collection))
			items, unknown := w.spellTerms(t, sent[name], value.AsList(was))
			if value.Equal(value.AsList(was), items) {
				items = value.AsList(held(doc, key)) // which keeps a text of several as it is
			}
			patch = append(patch, listPatch(key, held(doc, key), items)...)
			for _, slug := range unknown {
				issues = append(issues, issueAt(path, schema.IssueReferenceNotFound, "has no term %.200q: add it with taxonomy_create_term", slug))
			}
		case len(sent[name]) == 0:
		case !t.HasFile:
			issues = append(issues, issueAt(path, schema.IssueReferenceNotFound, "has no terms yet: add them with taxonomy_create_term"))
		default:
			issues = append(issues, issueAt(path, schema.IssueCustom, "cannot be stored, since %s uses the key %s for something else: set `key` and `collections` with taxonomy_update",
				w.collection.Slug, cmp.Or(t.Key, t.Name)))
		}
	}
	return patch, issues
}

// spellTerms returns the items for some terms, each once. What the file had
// keeps its spelling, and may stay even if it is no term.
func (w valueWriter) spellTerms(t *vocabulary.Taxonomy, slugs []string, had []any) (items []any, unknown []string) {
	terms, locale := t.Terms(w.tx.Snapshot), w.locale
	identity := func(name string) string {
		if term := terms.Resolve(name, locale); term != nil {
			return term.Group
		}
		return name
	}
	spelling, seen := map[string]any{}, map[string]bool{}
	for _, item := range slices.Backward(had) {
		spelling[identity(nameOf(item))] = item
	}
	for _, slug := range slugs {
		group := identity(slug)
		switch item, kept := spelling[group]; {
		case seen[group]:
		case kept:
			items = append(items, item)
		case t.IsFieldOf(w.collection): // which takes any name, and has them as readers see them
			items = append(items, labelOf(terms, slug, locale))
		case terms.Spell(group, locale) != "":
			items = append(items, terms.Spell(group, locale))
		default:
			unknown = append(unknown, slug)
		}
		seen[group] = true
	}
	return items, unknown
}

// labelOf returns the label of a term if that names it too, and else the name itself.
func labelOf(terms vocabulary.Terms, name, locale string) string {
	term := terms.Resolve(name, locale)
	switch {
	case term == nil:
		return name
	case terms.Resolve(term.Fields.Label, locale) == term:
		return term.Fields.Label
	}
	return term.Slug
}

// inheritNames gives a new translation the terms and credits of its source's text, by their slugs in its own locale.
func (w valueWriter) inheritNames(source *codec.Document, sourceLocale string) (patch value.Object) {
	patch = translatedNames(roster.Of(w.tx.Snapshot).Set, source, w.collection.KeyOfBylines(), sourceLocale, w.locale)
	for _, t := range vocabulary.Of(w.tx.Snapshot).All {
		if !t.IsFieldOf(w.collection) { // a field is the caller's to fill
			patch = append(patch, translatedNames(t.Terms(w.tx.Snapshot).Set, source, t.KeyIn(w.collection), sourceLocale, w.locale)...)
		}
	}
	return patch
}

func translatedNames[T any](set *localized.Set[T], source *codec.Document, key, from, to string) value.Object {
	if held(source, key) == nil {
		return nil
	}
	return respelled(key, held(source, key), func(name string) string {
		if item := set.Resolve(name, from); item != nil && (set.Resolve(name, to) != item || set.Translation(item.Group, to) != nil) {
			return set.Spell(item.Group, to)
		}
		return name
	})
}
