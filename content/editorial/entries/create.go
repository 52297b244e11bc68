package entries

import (
	"cmp"
	"path"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// CreateInput is a new entry.
type CreateInput struct {
	Collection    string               `json:"collection"`
	Data          value.Object         `json:"data" doc:"Field values. Rich text may be Markdown."`
	Slug          string               `json:"slug,omitzero" doc:"Made from the title if left out. May span folders."`
	Status        snapshot.Status      `json:"status,omitzero" enum:"draft,published"`
	Locale        string               `json:"locale,omitzero"`
	TranslationOf string               `json:"translationOf,omitzero" doc:"The entry that this one translates."`
	PublishedAt   value.Opt[Timestamp] `json:"publishedAt,omitzero"`
	AsideInput    `json:",embed"`
	BlockOptions  `json:",embed"`
	Format        `json:",embed"`
}

// Create makes an entry, as a draft unless it is published at once.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Result], error) {
	c, err := tx.NeedCollection(in.Collection, fault.CollectionNotFound)
	if err != nil {
		return nil, err
	}
	if in.Status == snapshot.StatusPublished {
		if err := tx.Caller.RequireRole(access.Author, "publish an entry"); err != nil {
			return nil, err
		}
	}
	e := beginNew(tx, c)
	e.place.Locale, err = ListedLocale(tx.Config.Locales, in.Locale)
	if err != nil {
		return nil, err
	}
	if err := e.changePublishedAt(in.PublishedAt); err != nil {
		return nil, err
	}
	var from heritage
	if in.TranslationOf != "" {
		from, err = e.translate(in.TranslationOf)
		if err != nil {
			return nil, err
		}
	}
	if err := e.fill(in, from); err != nil {
		return nil, err
	}
	if err := e.settleIn(in.Slug, from.slug); err != nil {
		return nil, err
	}
	if tx.Config.Media.Relative || e.demands(nil).DateKey != "" { // both depend on its place
		if err := e.fill(in, from); err != nil {
			return nil, err
		}
	}
	verb := "Create"
	if in.Status == snapshot.StatusPublished {
		verb, err = "Create and publish", e.publish()
		if err != nil {
			return nil, err
		}
	}
	e.describe(verb)
	return resultFor(e.id, in.Format), e.storeNew()
}

// newEntry is an entry that has no text and no place yet.
type newEntry struct{ *editing }

func beginNew(tx *core.Tx, c *schema.Collection) newEntry {
	return newEntry{&editing{
		tx: tx, collection: c, id: newID(), location: location{c.Path, schema.Place{Bundle: c.Bundles}},
		record: snapshot.Record{Owner: tx.Caller.ID, CreatedAt: tx.Now},
	}}
}

func (n newEntry) storeNew() error {
	if err := n.tx.IntroduceCaller(); err != nil {
		return err
	}
	return n.store()
}

// fill gives a new entry its first text.
func (n newEntry) fill(in CreateInput, from heritage) error {
	blank, err := codec.Parse(n.path, "")
	if err != nil {
		return n.explain(err)
	}
	data := in.Data
	for _, m := range from.shared {
		data = data.With(m.Key, m.Value)
	}
	if demands := n.demands(blank); demands.WantsDate() && data.At(demands.DateKey) == nil {
		data = data.With(demands.DateKey, NewDate(&n.tx.View, n.tx.Now))
	}
	n.draft, err = n.withData(blank, data, in.AsideInput, from.names, in.BlockOptions)
	if err != nil {
		return err
	}
	return n.checkUnique(nil, n.draft)
}

// settleIn finds a new entry its place: at the slug sent, else at or near the
// one suggested, else at one made from its title or its opening heading.
func (n newEntry) settleIn(sent, suggested string) (err error) {
	stored := Stored(n.collection, n.draft)
	date, dated := dateOf(n.collection, stored, n.place)
	if !dated {
		date = n.tx.Now
	}
	if n.record.Group == "" || n.place.Date == "" {
		n.place.Date = date.Format(time.DateOnly)
	}
	title := cmp.Or(n.collection.Title(stored), Heading(n.collection, n.path, n.draft))
	if suggested == "" && title != "" {
		suggested = n.collection.Slugify(title)
	}
	var at location
	if sent != "" {
		at, err = n.placer().locateSent(sent)
	} else {
		at, err = n.placer().locateDerived(suggested)
	}
	n.location = at
	return err
}

// heritage is what a translation takes from its source.
type heritage struct {
	// shared are the fields that all locales share, and names the terms and credits.
	shared, names value.Object
	// slug is set if the site pairs its translations by name.
	slug string
}

// translate joins the translation group of a source.
func (n newEntry) translate(sourceID string) (from heritage, err error) {
	source, err := Find(&n.tx.View, Target{Collection: n.collection.Slug, ID: sourceID})
	if err != nil {
		return from, err
	}
	if err := requireRights(&n.tx.View, source, access.Author, "translate"); err != nil {
		return from, err
	}
	for _, sibling := range n.tx.Translations(source.Group) {
		if sibling.Locale == n.place.Locale {
			return from, fault.New(fault.Conflict, "%s has a translation for %s already: %s. Update or restore that one.", source.Name(), n.place.Locale, sibling.ID)
		}
	}
	n.place.Date = source.Place().Date // files pair by their whole name
	n.record.Group, n.place.Ext, n.place.Bundle = source.Group, source.Place().Ext, source.Place().Bundle
	// A value that waits in the source's draft must not go live by way of a translation.
	text := cmp.Or(source.Live(), source.Working)
	for _, f := range n.collection.Fields {
		if isShared(n.tx.Snapshot, n.collection, f) && !IsAside(n.tx.Snapshot, n.collection, f.Slug) {
			from.shared = append(from.shared, value.Member{Key: f.Slug, Value: storedValue(n.collection, text, f.Slug)})
		}
	}
	from.names = n.values().inheritNames(text, source.Locale)
	from.slug = pairedSlug(source)
	return from, nil
}

// pairedSlug is the slug that a translation takes from its source, or "".
func pairedSlug(source *snapshot.Entry) string {
	if source.Record.Owner != "" {
		return ""
	}
	return source.Slug
}

// DuplicateInput names the entry to copy.
type DuplicateInput struct {
	Target `json:",embed"`
	Format `json:",embed"`
}

// Duplicate makes a draft, owned by the caller, with the text of an entry.
func Duplicate(tx *core.Tx, in DuplicateInput) (core.Reply[Result], error) {
	source, err := Find(&tx.View, in.Target)
	if err != nil {
		return nil, err
	}
	if err := requireRights(&tx.View, source, access.Author, "duplicate"); err != nil {
		return nil, err
	}
	tx.RelyOn(source.Path)
	e := beginNew(tx, tx.Collection(source.Collection))
	e.place = source.Place()
	e.draft, err = apply(e.collection, source.Working, copyPatch(tx.Snapshot, e.collection, source.Working))
	if err != nil {
		return nil, e.explain(err)
	}
	slug := source.Slug
	if title := e.collection.Title(Stored(e.collection, e.draft)); title != "" {
		slug = path.Join(path.Dir(source.Slug), e.collection.Slugify(title))
	}
	if err := e.settleIn("", slug); err != nil {
		return nil, err
	}
	tx.Describe("Duplicate " + source.Name() + " as " + e.name())
	return resultFor(e.id, in.Format), e.storeNew()
}

// copyPatch marks the title as a copy's and drops the terms, the address and the values that must be unique.
func copyPatch(s *snapshot.Snapshot, c *schema.Collection, doc *codec.Document) (patch value.Object) {
	for _, t := range asideKeysOf(s, c).terms {
		patch = patch.With(t.key, nil)
	}
	for _, f := range c.Fields {
		if f.Unique && !f.Required {
			patch = patch.With(f.Slug, nil)
		}
	}
	for _, m := range doc.Fields {
		if standard, _ := s.Generator.Key(m.Key); standard.Name == "slug" || IsOwnAddress(s, c, m.Key) {
			patch = patch.With(m.Key, nil)
		}
	}
	stored := Stored(c, doc)
	for _, field := range c.TitleKeys() {
		if title := stored.String(field); title != "" {
			return patch.With(field, title+" (Copy)")
		}
	}
	return patch
}
