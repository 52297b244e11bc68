package menus

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// store returns what the file holds for an item. Its error continues a sentence.
func (l links) store(in ItemInput) (item menufile.Item, err error) {
	item = menufile.Item{Label: in.Label, URL: in.CustomURL, Title: in.TitleAttr, Target: in.Target, Class: in.CSSClasses}
	switch {
	case in.Type == typeCustom && in.ReferenceID+in.ReferenceCollection != "":
		err = errors.New("is custom and has a reference: give it another type, or only customUrl")
	case in.Type == typeCustom:
	case in.Type == typeTaxonomy:
		item.Taxonomy, item.Term, err = l.termFor(in)
	case in.Type == typeCollection && in.ReferenceID == "":
		item.Collection = in.ReferenceCollection
		if l.Collection(item.Collection) == nil {
			err = fmt.Errorf("names no collection: %.80q is not in schema_list_collections", in.ReferenceCollection)
		}
	default:
		item.Entry, err = l.entryFor(in)
	}
	if l.follow(item).kind != in.Type {
		item.Type = in.Type
	}
	return item, cmp.Or(err, checkURL(item.URL))
}

// checkURL refuses an address that would run script in a visitor's browser.
func checkURL(address string) error {
	if u, err := url.Parse(address); err != nil || slices.Contains([]string{"javascript", "data", "vbscript"}, u.Scheme) {
		return errors.New("has a customUrl that is no safe address: use a path such as /about, or a whole URL")
	}
	return nil
}

func (l links) entryFor(in ItemInput) (string, error) {
	collection := in.ReferenceCollection
	if collection == "" && l.Entry(in.ReferenceID) == nil {
		collection = in.Type + "s"
	}
	field := &schema.Field{Options: value.Object{{Key: "collection", Value: collection}}}
	if e := entries.Referent(l.Snapshot, field, in.ReferenceID, l.menu.Locale); e != nil && in.ReferenceID != "" {
		return e.Path, nil
	}
	return "", fmt.Errorf("links to no entry: %.80q is not in %.80q. Give referenceCollection and a referenceId from content_list, or leave the item out", in.ReferenceID, collection)
}

// termFor takes ReferenceCollection for the name of the taxonomy, if it is one.
func (l links) termFor(in ItemInput) (taxonomy, slug string, err error) {
	all := vocabulary.Of(l.Snapshot)
	candidates := all.All
	if named := all.Named(in.ReferenceCollection); named != nil {
		candidates = []*vocabulary.Taxonomy{named}
	}
	for _, t := range candidates {
		terms := t.Terms(l.Snapshot)
		if term := terms.Resolve(in.ReferenceID, l.menu.Locale); term != nil && taxonomy != "" {
			return "", "", fmt.Errorf("could be a term of %s or of %s: give one as referenceCollection", taxonomy, t.Name)
		} else if term != nil {
			taxonomy, slug = t.Name, terms.Spell(term.Group, l.menu.Locale)
		}
	}
	if taxonomy == "" {
		err = fmt.Errorf("links to no term: %.80q is not in taxonomy_list_terms", in.ReferenceID)
	}
	return taxonomy, slug, err
}
