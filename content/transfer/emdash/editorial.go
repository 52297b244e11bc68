package emdash

import (
	"cmp"
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema"
)

func (c *conversion) putTaxonomies(tx *core.Tx) error {
	byName := groupBy(c.taxonomies, func(t *taxonomy) string { return t.Name })
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		first := &byName[name][0].row
		if !c.refuse(first, schema.CheckIdentifier(name)) {
			c.refuse(first, core.PutYAML(tx, vocabulary.Path(tx.Snapshot, name), c.definitionOf(byName[name])))
		}
	}
	var deleted vocabulary.Deleted
	for _, t := range vocabulary.Of(tx.Snapshot).All {
		if byName[t.Name] == nil {
			deleted.Names = append(deleted.Names, t.Name)
		}
	}
	c.putTerms(tx, byName)
	if deleted.Names == nil {
		return nil
	}
	return core.PutYAML(tx, vocabulary.DeletedPath, &deleted)
}

// definitionOf joins the locales of one taxonomy.
func (c *conversion) definitionOf(locales []*taxonomy) *vocabulary.Definition {
	byDefault := c.site.Config.Locales.Default
	main := locales[max(0, slices.IndexFunc(locales, func(t *taxonomy) bool { return c.locale(t.translated) == byDefault }))]
	t := &vocabulary.Taxonomy{Name: main.Name, HasFile: true, Definition: vocabulary.Definition{Labels: main.Labels, Hierarchical: main.Hierarchical}}
	t.Translations = map[string]vocabulary.Labels{}
	if c.locale(main.translated) != byDefault {
		t.Locale = c.locale(main.translated)
	}
	for _, other := range locales {
		if other != main {
			t.Translations[c.locale(other.translated)] = other.Labels
		}
	}
	t.Collections = slices.DeleteFunc(slices.Clone(main.Collections), func(slug string) bool { return c.site.Collection(slug) == nil })
	if slices.ContainsFunc(t.Collections, func(slug string) bool { return t.KeyIn(c.site.Collection(slug)) == "" }) { // a field has the name
		t.Key = t.Name + "_terms"
	}
	return &t.Definition
}

// inListedOrder compares terms as EmDash's lists do.
func inListedOrder(a, b *term) int {
	return cmp.Or(cmp.Compare(a.SortOrder, b.SortOrder), cmp.Compare(a.Label, b.Label), cmp.Compare(a.ID, b.ID))
}

func (c *conversion) putTerms(tx *core.Tx, taxonomies map[string][]*taxonomy) {
	c.termsByGroup = groupBy(c.terms, func(t *term) string { return cmp.Or(t.Group, t.ID) })
	taken, slugOf := slugs{}, map[string]string{}
	for _, t := range c.terms {
		slugOf[t.ID] = c.claim(taken, &t.row, t.Taxonomy+"/"+c.locale(t.translated), t.Slug, true)
	}
	places := map[string]uint{}
	for _, t := range slices.SortedStableFunc(slices.Values(c.terms), inListedOrder) {
		places[t.Taxonomy]++
		if taxonomies[t.Taxonomy] == nil || schema.CheckIdentifier(t.Taxonomy) != nil {
			c.setAside(&t.row, "belongs to no taxonomy")
			delete(c.termsByGroup, cmp.Or(t.Group, t.ID))
			continue
		}
		parent := t.ParentID // a term, or the group of one
		for _, other := range c.termsByGroup[parent] {
			if slugOf[parent] == "" || c.locale(other.translated) == c.locale(t.translated) {
				parent = other.ID
			}
		}
		if parent != "" && slugOf[parent] == "" {
			c.found.Warnings.Add(t.issue(parcel.SoftDangling, "has a parent that is not in the package"))
		}
		file, err := (&vocabulary.Taxonomy{Name: t.Taxonomy}).Terms(tx.Snapshot).Admit(tx, vocabulary.Term{
			ID: t.ID, Group: cmp.Or(t.Group, t.ID), Slug: slugOf[t.ID], Locale: c.locale(t.translated), SortOrder: places[t.Taxonomy],
			Fields: vocabulary.TermFields{Label: t.Label, Description: withMedia(tx.Snapshot, t.Data.Description), Parent: slugOf[parent]},
		})
		c.born[file] = t.CreatedAt.time()
		c.refuse(&t.row, err)
	}
}

func (c *conversion) putBylines(tx *core.Tx) error {
	taken := slugs{}
	for _, b := range c.bylines {
		fields, locale := b.Fields, c.locale(b.translated)
		fields.UserID, fields.Avatar, fields.Bio = c.owner(b.User), "", withMedia(tx.Snapshot, fields.Bio)
		if file := media.Find(tx.Snapshot, b.AvatarMediaID); file != nil {
			fields.Avatar = file.Reference()
		} else if b.AvatarMediaID != "" {
			c.found.Warnings.Add(b.issue(parcel.SoftDangling, "has an avatar that is not in the package"))
		}
		slug := c.claim(taken, &b.row, locale, b.Slug, true)
		byline := roster.Byline{ID: b.ID, Group: cmp.Or(b.Group, b.ID), Slug: slug, Locale: locale, Fields: fields}
		file, err := roster.Of(tx.Snapshot).Admit(tx, byline)
		c.born[file] = b.CreatedAt.time()
		c.refuse(&b.row, err)
	}
	return nil
}
