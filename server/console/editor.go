package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/console/form"
)

var asMarkdown = entries.Format{Markdown: true}

// editor is the page on which an entry is written. Item has no ID for a new one.
type editor struct {
	inCollection
	entries.Result
	Fields *form.Control
	// Aside are the slug, terms, credits and SEO.
	Aside []*form.Control
	// Editable is false for those who may only read the entry.
	Editable bool
	// Source is the entry that a new one translates.
	Source       string
	Translations []translation
}

// translation has no ID if there is none in its locale yet.
type translation = entries.Translation

func (v inCollection) target() entries.Target {
	return entries.Target{Collection: v.Collection.Slug, ID: v.r.PathValue("id")}
}

func (c client) getEntry(target entries.Target) (entries.Result, error) {
	return call[entries.Result](c, "content_get", entries.GetInput{Target: target, Format: asMarkdown})
}

func showEntry(request *request) (err error) {
	var e editor
	e.inCollection, err = request.inCollection()
	if err != nil {
		return err
	}
	e.Result, err = e.getEntry(e.target())
	if err != nil {
		return err
	}
	_, refusal := call[entries.LockState](e.client, "content_get_lock", e.target()) // which takes the right to edit
	e.Editable = refusal == nil
	if err := e.addTranslations(); err != nil {
		return err
	}
	if err := e.addControls(form.Patch); err != nil {
		return err
	}
	return e.render("editor", e.Title(e.Item), e)
}

func showNewEntry(request *request) (err error) {
	e := editor{Editable: true, Source: request.Query("translationOf")}
	e.inCollection, err = request.inCollection()
	if err != nil {
		return err
	}
	if err := e.Person.RequireRole(access.Contributor, "write entries"); err != nil {
		return err
	}
	e.Item.Data, e.Item.Locale = form.Defaults(e.Collection.Fields), cmp.Or(e.Query("locale"), e.View.Config.Locales.Default)
	if e.Source != "" {
		source, err := e.getEntry(entries.Target{Collection: e.Collection.Slug, ID: e.Source})
		if err != nil {
			return err
		}
		e.Item.Data = inSchema(e.Collection.Fields, source.Item.Data)
	}
	e.Item.Data = e.dated(e.Item.Data.Without(string(e.Collection.DraftKey)))
	if err := e.addControls(form.Object); err != nil {
		return err
	}
	return e.render("editor", "New "+e.Singular(), e)
}

// Withheld says why the site's generator does not build a published entry now, or is "".
func (e editor) Withheld() string {
	if entry := e.View.Entry(e.Item.ID); entry != nil {
		return e.View.Withheld(entry, e.Site.Now())
	}
	return ""
}

// Gap says where the navigation lacks a page that was made with Galley, or is nil.
func (e editor) Gap() *navigation.Gap {
	if entry := e.View.Entry(e.Item.ID); entry != nil && entry.Record.Owner != "" {
		return navigation.GapFor(e.View, entry)
	}
	return nil
}

// MaySchedule reports whether to offer publishing later.
func (e editor) MaySchedule() bool {
	return e.MayPublish() && !e.Collection.Has(schema.FeatureNoScheduling)
}

func (e *editor) addTranslations() error {
	if !e.Multilingual() {
		return nil
	}
	group, err := call[entries.TranslationGroup](e.client, "content_translations", e.target())
	for _, locale := range e.View.Config.Locales.All() {
		t := translation{Locale: locale}
		if i := slices.IndexFunc(group.Translations, func(t translation) bool { return t.Locale == locale }); i >= 0 {
			t = group.Translations[i]
		}
		e.Translations = append(e.Translations, t)
	}
	return err
}

// HasDraft reports whether a live entry has edits that wait to be published.
func (e editor) HasDraft() bool { return e.Item.LiveData != nil && e.Item.StatusAfterMerge == "" }

// IsLive reports whether visitors see the entry.
func (e editor) IsLive() bool { return e.Item.Status == snapshot.StatusPublished }

// MayPublish reports whether to offer publishing and what goes with it.
func (e editor) MayPublish() bool { return e.Editable && e.May("content_publish") }

// SavesLive reports whether saving is all that publishing takes.
func (e editor) SavesLive() bool { return e.IsLive() && !e.Collection.Stages() }
