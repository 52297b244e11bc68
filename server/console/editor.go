package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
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

// dated gives a new entry the present time as its date, in the site's zone, unless it has one.
func (e editor) dated(data value.Object) value.Object {
	key := e.DateKey()
	if key == "" || data.At(key) != nil {
		return data
	}
	all, _ := settings.Get(e.View, struct{}{}) // without settings, the zone is UTC
	zone, err := time.LoadLocation(text(all.Timezone))
	if err != nil {
		zone = time.UTC
	}
	return data.With(key, e.Site.Now().In(zone).Truncate(time.Minute).Format(time.RFC3339))
}

// DateKey is the field that dates an entry, or "".
func (e editor) DateKey() string {
	if f := e.Collection.Field(e.Collection.DateField); f != nil && f.Type == schema.TypeDatetime {
		return f.Slug
	}
	return ""
}

// Withheld says why the site's generator does not build a published entry now, or is "".
func (e editor) Withheld() string {
	if entry := e.View.Entry(e.Item.ID); entry != nil {
		return e.View.Withheld(entry, e.Site.Now())
	}
	return ""
}

// MaySchedule reports whether to offer publishing later.
func (e editor) MaySchedule() bool {
	return e.MayPublish() && !e.Collection.Has(schema.FeatureNoScheduling)
}

// inSchema leaves out the keys that only an existing entry may have.
func inSchema(fields []schema.Field, data value.Object) value.Object {
	kept := value.Object{}
	for _, f := range fields {
		v := data.At(f.Slug)
		if rows, isList := v.([]any); isList && f.Type == schema.TypeRepeater {
			for i, row := range rows {
				row, _ := row.(value.Object)
				rows[i] = inSchema(f.RowFields(), row)
			}
		}
		if v != nil {
			kept = kept.With(f.Slug, v)
		}
	}
	return kept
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

func (e *editor) addControls(kind form.Kind) (err error) {
	e.Fields = form.Group(kind, "data", "", e.Item.Data, func(data value.Object) []*form.Control {
		return form.Fields(e.View, e.Collection.Fields, data)
	})
	if e.Collection.Body != "" {
		e.addStandardKeys()
	}
	// Publish and Unpublish set the site's own mark of a draft.
	isDraftKey := func(c *form.Control) bool { return c.Key == string(e.Collection.DraftKey) }
	e.Fields.Children, e.Fields.Required = slices.DeleteFunc(e.Fields.Children, isDraftKey), true
	for i, c := range e.Fields.Children {
		e.Fields.Children[i] = e.withTermPicker(c)
		if slices.Contains(e.Item.Conflicts, c.Key) {
			c.Always, c.Hint = true, "The live entry has changed here too. Saving keeps what you see."
		}
	}
	// What is written comes first, however many fields describe it.
	slices.SortStableFunc(e.Fields.Children, func(a, b *form.Control) int { return cmp.Compare(e.rank(a.Key), e.rank(b.Key)) })
	e.Aside, err = e.asideControls()
	return err
}

// addStandardKeys offers what the generator reads on any page, and the schema lacks.
func (e *editor) addStandardKeys() {
	site, fields := e.View.Generator, e.Fields
	for _, key := range site.Keys {
		at := slices.IndexFunc(fields.Children, func(c *form.Control) bool {
			own, _ := site.Key(c.Key)
			return own == key
		})
		hasOwnControl := slices.Contains([]string{"slug", "draft", string(e.Collection.DraftKey)}, key.Name) ||
			entries.IsAside(e.View.Snapshot, e.Collection, key.Name)
		switch {
		case at >= 0:
			if c := fields.Children[at]; e.Collection.Field(c.Key) == nil {
				fields.Children[at] = form.Standard(key.Kind, c.Key, c.Value)
			}
		case hasOwnControl, !e.Editable:
		case key.Name == "description":
			fields.Children = append(fields.Children, form.Standard(key.Kind, key.Name, nil))
		default:
			fields.Folded = append(fields.Folded, form.Standard(key.Kind, key.Name, nil))
		}
	}
}

func (e *editor) rank(key string) int {
	switch key {
	case cmp.Or(e.Collection.TitleField, "title"):
		return 0
	case e.Collection.Body:
		return 1
	}
	return 2
}

// HasDraft reports whether a live entry has edits that wait to be published.
func (e editor) HasDraft() bool { return e.Item.LiveData != nil && e.Item.StatusAfterMerge == "" }

// IsLive reports whether visitors see the entry.
func (e editor) IsLive() bool { return e.Item.Status == snapshot.StatusPublished }

// MayPublish reports whether to offer publishing and what goes with it.
func (e editor) MayPublish() bool { return e.Editable && e.May("content_publish") }

// SavesLive reports whether saving is all that publishing takes.
func (e editor) SavesLive() bool { return e.IsLive() && !e.Collection.Stages() }
