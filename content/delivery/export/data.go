package export

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// Site is site.json.
type Site struct {
	Format int `json:"format"`
	// Locales has the default one first.
	Locales     []string     `json:"locales"`
	Settings    value.Object `json:"settings"`
	Collections []Collection `json:"collections"`
}

// Collection says where the list of a collection's entries is.
type Collection struct {
	Slug  string `json:"slug"`
	Label string `json:"label"`
	File  string `json:"file"`
}

func (s *site) overview() Site {
	site := Site{Format: Format, Locales: append([]string{s.Config.Locales.Default}, s.Config.Locales.Others...)}
	for _, c := range s.Collections {
		site.Collections = append(site.Collections, Collection{c.Slug, c.DisplayLabel(), indexOf(c)})
	}
	file := settings.Path(s.Snapshot)
	text, err := snapshot.Text(s.State, s.State.Latest(file))
	var doc *codec.Document
	if err == nil {
		doc, err = codec.Parse(file, text)
	}
	s.note(snapshot.ProblemIn(file, err))
	if err == nil {
		site.Settings = s.withImages(doc.Fields)
	}
	return site
}

// withImages fills out the settings that hold images.
func (s *site) withImages(group value.Object) value.Object {
	group = slices.Clone(group)
	for i, m := range group {
		if inner, isGroup := m.Value.(value.Object); isGroup && m.Key == "seo" {
			group[i].Value = s.withImages(inner)
		} else if image := s.mediaValue(nil, m.Value); image != nil && slices.Contains([]string{"logo", "favicon", "defaultOgImage"}, m.Key) {
			group[i].Value = image
		}
	}
	return group
}

// imagesIn returns those that withImages has filled out.
func imagesIn(group value.Object) (images []*Media) {
	for _, m := range group {
		switch v := m.Value.(type) {
		case *Media:
			images = append(images, v)
		case value.Object:
			images = append(images, imagesIn(v)...)
		}
	}
	return images
}

// Menu is one menu in one locale.
type Menu struct {
	Name   string     `json:"name"`
	Locale string     `json:"locale"`
	Label  string     `json:"label"`
	Items  []MenuItem `json:"items"`
}

// MenuItem leads to an entry, a term, a collection or else its URL.
type MenuItem struct {
	Label      string     `json:"label"`
	URL        *string    `json:"url"`
	Entry      *Link      `json:"entry,omitzero"`
	Collection string     `json:"collection,omitzero"`
	Taxonomy   string     `json:"taxonomy,omitzero"`
	Term       string     `json:"term,omitzero"`
	Title      string     `json:"title,omitzero"`
	Target     string     `json:"target,omitzero"`
	Class      string     `json:"class,omitzero"`
	Children   []MenuItem `json:"children"`
}

func (s *site) menus() (all []Menu) {
	for _, f := range menufile.All(s.Snapshot) {
		s.note(f.Problem)
		all = append(all, Menu{f.Name, f.Locale, cmp.Or(f.Label, f.Name), s.menuItems(f, f.Items)})
	}
	return all
}

// menuItems leaves out a link to what is not live. Its children take its place.
func (s *site) menuItems(menu *menufile.File, stored []menufile.Item) (items []MenuItem) {
	for _, from := range stored {
		item := MenuItem{
			Label: from.Label, URL: core.OrNull(from.URL), Collection: from.Collection, Taxonomy: from.Taxonomy,
			Title: from.Title, Target: from.Target, Class: from.Class, Children: s.menuItems(menu, from.Children),
		}
		e, term := menus.Linked(s.Snapshot, menu, from)
		if link, isLive := s.links[e]; isLive {
			item.Entry, item.URL = &link, link.URL
		} else if term != nil {
			item.Term = term.Slug
		} else if from.Entry != "" || from.Term != "" {
			items = append(items, item.Children...)
			continue
		}
		items = append(items, item)
	}
	return items
}

// Taxonomy is a way to classify entries, with its terms in all locales.
type Taxonomy struct {
	Name         string   `json:"name"`
	Label        string   `json:"label"`
	Hierarchical bool     `json:"hierarchical"`
	Collections  []string `json:"collections"`
	Terms        []Term   `json:"terms"`
}

// Term is one value of a taxonomy.
type Term struct {
	Slug        string `json:"slug"`
	Locale      string `json:"locale"`
	Label       string `json:"label"`
	Description string `json:"description,omitzero"`
	// Parent is a slug.
	Parent string `json:"parent,omitzero"`
}

func (s *site) taxonomies() (all []Taxonomy) {
	known := vocabulary.Of(s.Snapshot)
	s.note(known.Problems...)
	for _, t := range known.All {
		taxonomy, terms := Taxonomy{Name: t.Name, Label: cmp.Or(t.Label, t.Name), Hierarchical: t.Hierarchical, Collections: t.Collections}, t.Terms(s.Snapshot)
		s.note(terms.Problems...)
		for _, term := range inFileOrder(terms.Set) {
			taxonomy.Terms = append(taxonomy.Terms, termOf(terms, term))
		}
		if t.HasFile {
			all = append(all, taxonomy)
		}
	}
	return all
}

// inFileOrder goes by what the files say and by their paths, since their ages depend on history.
func inFileOrder[T any](set *localized.Set[T]) []*localized.Item[T] {
	return slices.SortedFunc(slices.Values(set.All), func(a, b *localized.Item[T]) int {
		return cmp.Or(localized.BySortOrder(a, b), cmp.Compare(a.Path, b.Path))
	})
}

func termOf(terms vocabulary.Terms, t *vocabulary.Term) Term {
	term := Term{Slug: t.Slug, Locale: t.Locale, Label: cmp.Or(t.Fields.Label, t.Slug), Description: t.Fields.Description}
	if parent := terms.Parent(t); parent != nil {
		term.Parent = parent.Slug
	}
	return term
}

// termNamed takes a name that has no term's file as it is, as generators do.
func termNamed(terms vocabulary.Terms, name, locale string) Term {
	if t := terms.Resolve(name, locale); t != nil {
		return termOf(terms, cmp.Or(terms.Translation(t.Group, locale), t))
	}
	return Term{Slug: name, Locale: locale, Label: name}
}

// Byline is a credit's name and profile in one locale.
type Byline struct {
	Slug         string       `json:"slug"`
	Locale       string       `json:"locale"`
	DisplayName  string       `json:"displayName"`
	Bio          string       `json:"bio,omitzero"`
	Avatar       *Media       `json:"avatar,omitzero"`
	WebsiteURL   string       `json:"websiteUrl,omitzero"`
	CustomFields value.Object `json:"customFields,omitempty"`
}

func (s *site) bylines() (all []Byline) {
	known := roster.Of(s.Snapshot)
	s.note(known.Problems...)
	for _, b := range inFileOrder(known.Set) {
		all = append(all, s.byline(b))
	}
	return all
}

func (s *site) byline(b *roster.Byline) Byline {
	f := b.Fields
	return Byline{b.Slug, b.Locale, cmp.Or(f.DisplayName, b.Slug), f.Bio, s.mediaValue(nil, f.Avatar), f.WebsiteURL, f.CustomFields}
}
