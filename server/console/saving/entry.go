package saving

import (
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema/value"
)

// EntryValues returns an entry in the shape of content_update's arguments.
func EntryValues(item entries.Item) (value.Object, error) {
	var credits []entries.CreditInput
	for _, credit := range item.Bylines {
		if credit.Source != "explicit" {
			continue
		}
		given := entries.CreditInput{BylineID: credit.Byline.ID}
		if credit.RoleLabel != nil {
			given.RoleLabel = value.Some(*credit.RoleLabel)
		}
		credits = append(credits, given)
	}
	return recast[value.Object](struct {
		Data       value.Object          `json:"data"`
		Slug       *string               `json:"slug"`
		Taxonomies map[string][]string   `json:"taxonomies"`
		Bylines    []entries.CreditInput `json:"bylines,omitzero"`
		SEO        *entries.SEO          `json:"seo"`
	}{item.Data, item.Slug, item.Taxonomies, credits, item.SEO})
}

// trashed are the details of a fault about an entry that can be restored.
type trashed struct {
	Trashed bool `json:"trashed"`
}

func readEntry(v *core.View, target value.Object) (State, error) {
	in, err := recast[entries.GetInput](target.With("markdown", true))
	if err != nil {
		return State{}, err
	}
	if e := v.Entry(in.ID); e != nil && e.Trashed != nil {
		return State{}, fault.New(fault.NotFound, "Someone has moved this entry to the trash, so nothing was saved.").With(trashed{true})
	}
	got, err := entries.Get(v, in)
	if err != nil {
		return State{}, err
	}
	values, err := EntryValues(got.Item)
	return State{Values: values, Version: got.Rev, withheld: v.Withheld(v.Entry(got.Item.ID), v.Site.Now())}, err
}

func entryArguments(u update) value.Object {
	arguments := asGiven(u).With("_rev", u.version).With("markdown", true)
	if u.publish {
		return arguments.With("status", string(snapshot.StatusPublished))
	}
	return arguments
}
