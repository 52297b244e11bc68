package lookup

import (
	"cmp"
	"net/url"
	"regexp"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
)

func linkParts(item *menufile.Item) map[string]*string {
	return map[string]*string{
		"type": &item.Type, "url": &item.URL, "entry": &item.Entry,
		"collection": &item.Collection, "taxonomy": &item.Taxonomy, "term": &item.Term,
	}
}

// MenuLink returns where an item leads as one text, so that two edits of it clash and never mix.
func MenuLink(item menufile.Item) string {
	parts := url.Values{}
	for key, part := range linkParts(&item) {
		if *part != "" {
			parts.Set(key, *part)
		}
	}
	return parts.Encode()
}

// MenuItem is the reverse of MenuLink.
func MenuItem(link string) (item menufile.Item) {
	parts, _ := url.ParseQuery(link) // what cannot be read leads nowhere
	for key, part := range linkParts(&item) {
		*part = parts.Get(key)
	}
	return item
}

// MenuLinkLabel says where a link of a menu leads, and whether that is there for the caller to see.
func MenuLinkLabel(v *core.View, menu *menufile.File, link string) (label string, isThere bool) {
	item := MenuItem(link)
	e, term := menus.Linked(v.Snapshot, menu, item)
	switch {
	case e != nil && textOf(v, e) != nil:
		return Title(v, e), true
	case term != nil:
		return TermLabel(term), true
	case item.Entry != "":
		return "An entry that is in the trash or gone", false
	case item.Term != "":
		return "A term that is gone", false
	case v.Collection(item.Collection) != nil:
		return v.Collection(item.Collection).DisplayLabel(), true
	}
	return cmp.Or(item.Collection, item.URL), item.Collection == ""
}

var address = regexp.MustCompile(`^(?:[/#]|[a-z]+:)\S*$`)

func menuChoices(v *core.View, r Request) ([]Choice, error) {
	if address.MatchString(r.Query) {
		return []Choice{{Value: MenuLink(menufile.Item{URL: r.Query}), Label: r.Query, Detail: "This address"}}, nil
	}
	var choices []Choice
	query := Parse(r.Query)
	for _, c := range v.Collections {
		link := MenuLink(menufile.Item{Collection: c.Slug})
		choices = append(choices, Choice{link, c.DisplayLabel(), "The whole collection", query.Rank(c.DisplayLabel())})
	}
	found, err := entryChoices(v, r, func(m Match) string { return MenuLink(menufile.Item{Entry: m.Path}) })
	choices = append(choices, found...)
	for _, t := range vocabulary.Of(v.Snapshot).All {
		terms := t.Terms(v.Snapshot)
		for _, term := range Terms(terms, r.Query, r.Locale) {
			link := MenuLink(menufile.Item{Taxonomy: t.Name, Term: terms.Spell(term.Group, r.Locale)})
			detail := cmp.Or(t.Label, schema.Humanize(t.Name))
			choices = append(choices, Choice{link, TermLabel(term), detail, query.Rank(term.Fields.Label, term.Slug)})
		}
	}
	return choices, err
}
