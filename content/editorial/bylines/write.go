package bylines

import (
	"cmp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema"
)

// Writer creates and changes bylines.
type Writer struct {
	// HasAccount reports whether a principal's id is that of one of the site's accounts.
	HasAccount func(id string) bool
}

// CreateInput is a new byline.
type CreateInput struct {
	Slug          string `json:"slug" pattern:"^[a-z][a-z0-9-]*$"`
	DisplayName   string `json:"displayName" min:"1"`
	Locale        string `json:"locale,omitzero"`
	TranslationOf string `json:"translationOf,omitzero" doc:"A byline's id; needs locale."`
	Profile       `json:",embed"`
}

// Create makes a byline. A translation takes only its source's user.
func (w Writer) Create(tx *core.Tx, in CreateInput) (core.Reply[roster.Info], error) {
	locale, err := entries.ListedLocale(tx.Config.Locales, in.Locale)
	if err != nil {
		return nil, err
	}
	b := roster.Byline{Locale: locale, Fields: roster.Fields{DisplayName: in.DisplayName}}
	var source *roster.Byline
	if in.TranslationOf != "" {
		if in.Locale == "" {
			return nil, fault.New(fault.Validation, "translationOf needs `locale`, the language of the translation.")
		}
		source, err = find(&tx.View, in.TranslationOf)
		if err != nil {
			return nil, err
		}
		b.Fields.UserID = source.Fields.UserID
	}
	if err := w.apply(tx, in.Profile, &b); err != nil {
		return nil, err
	}
	id, err := roster.Of(tx.Snapshot).Add(tx, in.Slug, locale, source, b.Fields)
	tx.Describe("Create the byline " + in.Slug)
	return reply(id), err
}

func reply(id string) core.Reply[roster.Info] {
	return func(v *core.View) (roster.Info, error) { return Get(v, Target{id}) }
}

// UpdateInput is a change to a byline. What it leaves out stays as it is.
type UpdateInput struct {
	Target      `json:",embed"`
	Slug        string `json:"slug,omitzero" pattern:"^[a-z][a-z0-9-]*$"`
	DisplayName string `json:"displayName,omitzero" min:"1"`
	Profile     `json:",embed"`
}

// Update changes a byline and, with its slug, the entries that credit it.
func (w Writer) Update(tx *core.Tx, in UpdateInput) (core.Reply[roster.Info], error) {
	was, err := find(&tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	b, before := *was, roster.Of(tx.Snapshot)
	b.Fields.DisplayName = cmp.Or(in.DisplayName, b.Fields.DisplayName)
	if err := w.apply(tx, in.Profile, &b); err != nil {
		return nil, err
	}
	if err := before.Save(tx, was, in.Slug, b.Fields); err != nil {
		return nil, err
	}
	if cmp.Or(in.Slug, b.Slug) == b.Slug {
		tx.Describe("Update the byline " + b.Slug)
		return reply(b.ID), nil
	}
	tx.Describe("Rename the byline " + b.Slug + " to " + in.Slug)
	return reply(b.ID), updateCredits(tx, before)
}

// Deleted says which byline was deleted.
type Deleted struct {
	Deleted string `json:"deleted"`
}

// Delete removes a byline and its credits.
func Delete(tx *core.Tx, in Target) (core.Reply[Deleted], error) {
	b, err := find(&tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	before := roster.Of(tx.Snapshot)
	if err := before.Remove(tx, b); err != nil {
		return nil, err
	}
	tx.Describe("Delete the byline " + b.Slug)
	return core.Returns(Deleted{b.ID}), updateCredits(tx, before)
}

func updateCredits(tx *core.Tx, before *roster.Roster) error {
	if err := tx.Refresh(); err != nil {
		return err
	}
	return entries.Respell(tx, (*schema.Collection).KeyOfBylines, before.Respelling(roster.Of(tx.Snapshot).Set))
}
