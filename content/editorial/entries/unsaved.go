package entries

import (
	"cmp"
	"path"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
)

// Unsaved is what a form knows so far of the [CreateInput] that it will send.
type Unsaved struct {
	Collection    string `json:"collection,omitzero"`
	Slug          string `json:"slug,omitzero"`
	Locale        string `json:"locale,omitzero"`
	TranslationOf string `json:"translationOf,omitzero"`
}

// StandIn returns an entry without a text from which relative paths lead where they will from the new one,
// or nil if its place is not known. Its name and date are nobody's, so those paths hold for any that it gets.
func (u Unsaved) StandIn(v *core.View) *snapshot.Entry {
	c := v.Collection(u.Collection)
	if c == nil {
		return nil
	}
	place := schema.Place{ID: newID(), Locale: u.Locale, Bundle: c.Bundles}
	if u.TranslationOf != "" {
		source, err := Find(v, Target{Collection: c.Slug, ID: u.TranslationOf})
		if err != nil {
			return nil
		}
		u.Slug, place.Bundle = cmp.Or(u.Slug, pairedSlug(source)), source.Place().Bundle
	}
	place.Slug = path.Join(path.Dir(u.Slug), place.ID)
	file, err := v.Router.Path(c.Slug, place)
	if err != nil {
		return nil
	}
	return &snapshot.Entry{
		ID: place.ID, Collection: c.Slug, Path: file, Slug: place.Slug, Locale: place.Locale, Record: &snapshot.Record{},
	}
}
