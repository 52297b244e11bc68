package entries

import (
	"cmp"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Destination is where [Relocate] takes an entry. What is empty stays as it is.
type Destination struct {
	Collection, Slug string
	// Date, as in 2026-03-02, is for a collection whose paths hold one.
	Date string
}

// Relocate moves an entry at once, with its bundle, a redirect and its
// referrers. A pending draft stays pending. It checks the caller's rights, the
// lock and guard, describes the commit, and leaves tx showing the move.
func Relocate(tx *core.Tx, target Target, guard Guard, to Destination) (*snapshot.Entry, error) {
	e, err := open(tx, target, guard, access.Author, "move")
	if err != nil {
		return nil, err
	}
	if to.Collection != "" && to.Collection != e.collection.Slug {
		if err := (relocation{e}).enter(to.Collection); err != nil {
			return nil, err
		}
	}
	if to.Date != "" {
		if err := (relocation{e}).setDate(to.Date); err != nil {
			return nil, err
		}
	}
	at, err := e.placer().locateAnew(cmp.Or(to.Slug, e.place.Slug), e.place.Date)
	if err != nil {
		return nil, err
	}
	if at.path != e.old.Path || at.place.Slug != e.old.Slug {
		e.location, e.staged = at, nil
	}
	tx.Describe("Move " + e.old.Name() + " to " + e.name())
	if err := e.store(); err != nil {
		return nil, err
	}
	if err := tx.Refresh(); err != nil {
		return nil, err
	}
	return byID(&tx.View, e.id)
}

// relocation is an entry on its way to another collection or day.
type relocation struct{ *editing }

// enter makes the entry one of another collection, if it fits there.
func (r relocation) enter(collection string) error {
	c, err := r.tx.NeedCollection(collection, fault.CollectionNotFound)
	if err != nil {
		return err
	}
	if schema.FileKind(c.Path) != schema.FileKind(r.path) {
		return fault.New(fault.Validation,
			"%s cannot move to %s, whose files are of another kind. Create an entry there instead.",
			r.path, c.Path)
	}
	entered := *r.editing
	entered.collection = c
	if entered.isLive() != r.isLive() {
		return fault.New(fault.Conflict,
			"%s marks its drafts in another way, so moving %s would change whether it is live. Publish it first.",
			c.Slug, r.name())
	}
	if referrer := r.referrer(); referrer != nil {
		return fault.New(fault.Conflict, "%s refers to %s with a field that takes only %s. Change that reference first.",
			referrer.Name(), r.name(), r.collection.Slug)
	}
	r.collection = c
	if len(r.place.Date) < len(time.DateOnly) {
		date, _ := dateOf(c, r.working().Fields, r.place)
		r.place.Date = cmp.Or(date, publishedAt(c, r.old), r.tx.Now).Format(time.DateOnly)
	}
	for _, doc := range [...]*codec.Document{r.file, r.draft} {
		if doc == nil {
			continue
		}
		if err := cmp.Or(Invalid(c.ValidateStored(Stored(c, doc), r.tx.BlockType)), r.checkUnique(nil, doc)); err != nil {
			return err
		}
	}
	return nil
}

// referrer returns an entry with a reference to this one that only its collection satisfies.
func (r relocation) referrer() (found *snapshot.Entry) {
	for _, c := range referringTo(r.tx.Snapshot, r.collection.Slug) {
		for other := range r.tx.In(c.Slug) {
			for _, doc := range [...]*codec.Document{other.File, other.Working} {
				if doc == nil || other.Trashed != nil {
					continue
				}
				// This mapper cannot fail.
				_, _ = c.MapValues(Stored(c, doc), r.tx.BlockType, func(_ string, f *schema.Field, v any) (any, error) {
					return eachReference(v, func(ref string) (string, error) {
						if f.Target() != "" && Referent(r.tx.Snapshot, f, ref, other.Locale) == r.old {
							found = other
						}
						return ref, nil
					})
				}, schema.TypeReference)
			}
		}
	}
	return found
}

// setDate gives the path another day, and the date field too if the file has
// one, since that is what the generator goes by.
func (r relocation) setDate(day string) error {
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return fault.New(fault.Validation, "date must be a day, such as 2030-01-02.")
	}
	if !r.placer().isDated() {
		return fault.New(fault.Validation,
			"The paths of %s hold no date. Change the entry's date field with content_update.",
			r.collection.Slug)
	}
	r.place.Date = day
	key := cmp.Or(r.collection.DateField, "date")
	return r.editTexts(func(doc *codec.Document) (*codec.Document, error) {
		if doc.Fields.String(key) == "" {
			return doc, nil
		}
		_, clock := schema.CutDate(doc.Fields.String(key))
		return apply(r.collection, doc, value.Object{{Key: key, Value: day + clock}})
	})
}
