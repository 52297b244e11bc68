// Package bylines is the tools for bylines: the credits that entries carry.
package bylines

import (
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/schema"
)

// Target names a byline.
type Target struct {
	ID string `json:"id" doc:"Id or slug."`
}

func find(v *core.View, id string) (*roster.Byline, error) {
	all := roster.Of(v.Snapshot)
	// The id of a deleted byline may live on as its group's, and then names none.
	if b := all.Resolve(id, v.Config.Locales.Default); b != nil && (b.ID == id || b.Group != id) {
		return b, nil
	}
	return nil, notFound(id)
}

func notFound(id string) error {
	return fault.New(fault.NotFound, "No byline %.200q. byline_list shows what is there.", id)
}

// Get reads a byline.
func Get(v *core.View, in Target) (roster.Info, error) {
	b, err := find(v, in.ID)
	if err != nil {
		return roster.Info{}, err
	}
	return roster.InfoOf(v.Snapshot, b), nil
}

// ListInput selects bylines.
type ListInput struct {
	Search      string `json:"search,omitzero" doc:"Part of the name or slug."`
	IsGuest     *bool  `json:"isGuest,omitzero"`
	UserID      string `json:"userId,omitzero"`
	Locale      string `json:"locale,omitzero"`
	core.Paging `json:",embed"`
}

func (in ListInput) picks(b *roster.Byline) bool {
	return (in.IsGuest == nil || *in.IsGuest == b.Fields.IsGuest) && (in.UserID == "" || in.UserID == b.Fields.UserID) &&
		(in.Locale == "" || strings.EqualFold(in.Locale, b.Locale)) &&
		(in.Search == "" || strings.Contains(schema.FoldName(b.Fields.DisplayName+"\n"+b.Slug), schema.FoldName(in.Search)))
}

// List returns bylines, newest first.
func List(v *core.View, in ListInput) (localized.Page[roster.Info], error) {
	return localized.List(roster.Of(v.Snapshot).Set, in.Paging, localized.NewestFirst, in.picks, func(b *roster.Byline) roster.Info {
		return roster.InfoOf(v.Snapshot, b)
	})
}

// Locales is a byline in each locale that it has.
type Locales struct {
	Items []roster.Info `json:"items"`
}

// Translations lists the locales of a byline, which its group's id also names.
func Translations(v *core.View, in Target) (group Locales, err error) {
	all := roster.Of(v.Snapshot)
	named := all.Resolve(in.ID, v.Config.Locales.Default)
	if named == nil {
		return group, notFound(in.ID)
	}
	for _, b := range all.Translations(named.ID) {
		group.Items = append(group.Items, roster.InfoOf(v.Snapshot, b))
	}
	return group, nil
}
