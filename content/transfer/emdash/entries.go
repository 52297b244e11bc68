package emdash

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema/value"
)

// arrival is an entry with all that other records say of it.
type arrival struct {
	entries.Arrival
	from      *entry
	revisions []*revision
	// related holds the groups that relations give its reference fields.
	related map[string][]string
}

func (a *arrival) isTrashed() bool { return a.from.DeletedAt != "" }

// gather finds each entry its place, and then joins the other records to it.
func (c *conversion) gather(tx *core.Tx) (all []*arrival) {
	byID, byURL, taken, paths := map[string]*arrival{}, map[string]*arrival{}, slugs{}, map[string]bool{}
	c.groups = map[string][]*arrival{}
	inOrder := slices.Clone(c.entries) // one in the trash gives up its slug
	slices.SortStableFunc(inOrder, func(a, b *entry) int { return cmp.Compare(a.DeletedAt, b.DeletedAt) })
	for _, e := range inOrder {
		a := c.arrivalOf(e, taken)
		if a == nil {
			continue
		}
		path, url, err := a.Place(tx)
		if c.refuse(&e.row, err) {
			continue
		}
		if paths[path] {
			c.found.Blockers.Add(e.issue(parcel.DuplicateID, "would have the file of another, %s", path))
		}
		if url != "" && !a.isTrashed() {
			byURL[strings.TrimSuffix(url, "/")] = a
		}
		group := cmp.Or(e.Group, e.ID)
		all, byID[e.ID], paths[path], c.groups[group] = append(all, a), a, true, append(c.groups[group], a)
	}
	for _, r := range c.revisions {
		if a := byID[r.EntryID]; a != nil {
			a.revisions = append(a.revisions, r)
		} else { // not as a data file, which a generator could publish
			c.dangles(&r.row, "entry")
		}
	}
	c.gatherSEO(byID)
	c.gatherCredits(byID)
	c.gatherTerms()
	c.gatherReferences()
	for _, r := range c.redirects {
		a := byURL[strings.TrimSuffix(r.Destination, "/")]
		c.keep(&r.row)
		if a != nil && r.Enabled && !r.IsPattern && (r.Status == 301 || r.Status == 308) && isPlainPath(r.Source) &&
			byURL[strings.TrimSuffix(r.Source, "/")] == nil && !generator.SameURL(r.Source, r.Destination) {
			a.Redirects = append(a.Redirects, r.Source)
			c.found.Transform("redirect_joined_to_entry", r.Kind, 1)
		}
	}
	return all
}

// isPlainPath reports whether a generator can safely write a page at an address.
func isPlainPath(address string) bool {
	return strings.HasPrefix(address, "/") && !strings.Contains(address, "..") && !strings.ContainsAny(address, "?#\\ \r\n")
}

// arrivalOf returns nil if the entry is a blocker.
func (c *conversion) arrivalOf(e *entry, taken slugs) *arrival {
	a := &arrival{from: e, Arrival: entries.Arrival{
		ID: e.ID, Locale: c.locale(e.translated), Collection: c.site.Collection(e.Collection),
		Record: snapshot.Record{Owner: c.owner(e.Author), CreatedAt: e.CreatedAt.time(), PublishedAt: e.PublishedAt.time()},
	}}
	if a.Collection == nil {
		c.dangles(&e.row, "collection")
	}
	if a.Collection == nil || !c.namesFile(&e.row) {
		return nil
	}
	if e.Group != e.ID {
		a.Record.Group = e.Group
	}
	if !a.isTrashed() {
		a.Record.ScheduledAt = e.ScheduledAt.time()
	}
	if e.Slug != "" {
		a.Slug = c.claim(taken, &e.row, e.Collection+"/"+a.Locale, e.Slug, false)
	}
	return a
}

func (c *conversion) gatherSEO(byID map[string]*arrival) {
	for _, s := range c.seo {
		a := byID[s.EntryID]
		if a == nil || a.Collection.KeyOfSEO() == "" {
			c.setAside(&s.row, "belongs to no entry that has SEO settings")
			continue
		}
		a.Aside.SEO = &entries.SEOInput{
			Title: value.Some(s.Title), Description: value.Some(s.Description), Image: value.Some(withMedia(c.site, s.Image)), Canonical: value.Some(s.Canonical), NoIndex: &s.NoIndex,
		}
	}
}

func (c *conversion) gatherCredits(byID map[string]*arrival) {
	groups := groupBy(c.bylines, func(b *byline) string { return cmp.Or(b.Group, b.ID) })
	for _, credit := range slices.SortedStableFunc(slices.Values(c.credits), func(a, b *contentByline) int { return cmp.Compare(a.SortOrder, b.SortOrder) }) {
		if a := byID[credit.EntryID]; a != nil && groups[credit.BylineGroup] != nil {
			a.Aside.Bylines = append(a.Aside.Bylines, entries.CreditInput{BylineID: credit.BylineGroup, RoleLabel: value.Some(credit.RoleLabel)})
		} else {
			c.setAside(&credit.row, "lacks its entry or its byline")
		}
	}
	for _, a := range byID {
		if a.Aside.Bylines == nil && groups[a.from.PrimaryByline] != nil {
			a.Aside.Bylines = []entries.CreditInput{{BylineID: a.from.PrimaryByline}}
		}
	}
}

func (c *conversion) gatherTerms() {
	for _, use := range c.contentTerms {
		terms := c.termsByGroup[use.TermGroup]
		if terms == nil || c.groups[use.EntryGroup] == nil {
			c.setAside(&use.row, "lacks its entry or its term")
			continue
		}
		for _, a := range c.groups[use.EntryGroup] {
			if a.Aside.Taxonomies == nil {
				a.Aside.Taxonomies = map[string][]string{}
			}
			a.Aside.Taxonomies[terms[0].Taxonomy] = append(a.Aside.Taxonomies[terms[0].Taxonomy], use.TermGroup)
		}
	}
}

// gatherReferences gives the links of relations to the reference fields that show them.
func (c *conversion) gatherReferences() {
	slugOf := map[string]string{}
	for _, r := range c.relations {
		slugOf[r.ID] = r.Slug
		c.keep(&r.row)
	}
	for _, link := range slices.SortedStableFunc(slices.Values(c.references), func(a, b *contentReference) int { return cmp.Compare(a.SortOrder, b.SortOrder) }) {
		shown := false
		for _, end := range [...][3]string{{"parent", link.ParentGroup, link.ChildGroup}, {"child", link.ChildGroup, link.ParentGroup}} {
			for _, a := range c.groups[end[1]] {
				for _, f := range a.Collection.Fields {
					rules := f.Rules()
					if rules.Relation == "" || rules.Relation != slugOf[link.RelationID] && rules.Relation != link.RelationID || cmp.Or(rules.RelationSide, "parent") != end[0] {
						continue
					}
					shown = true
					if a.related == nil {
						a.related = map[string][]string{}
					}
					a.related[f.Slug] = append(a.related[f.Slug], end[2])
				}
			}
		}
		if !shown {
			c.keep(&link.row)
		}
	}
}

// referent returns a translation group's entry, in a locale if it has that, or nil.
func (c *conversion) referent(group, locale string) *arrival {
	members := c.groups[group]
	if members == nil {
		return nil
	}
	return members[max(0, slices.IndexFunc(members, func(a *arrival) bool { return a.Locale == locale }))]
}
