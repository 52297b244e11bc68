package entries

import (
	"cmp"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Arrival is an entry from another CMS. It keeps its id, and its values are
// taken as they are, whatever the schema asks of new ones.
type Arrival struct {
	ID, Slug, Locale string
	Collection       *schema.Collection
	// Record holds its group, owner and times.
	Record snapshot.Record
	Aside  AsideInput
	// Redirects are its former URLs.
	Redirects []string
}

// Version is an Arrival at one time.
type Version struct {
	// Live is nil while it is not published, and Draft while nothing waits.
	Live, Draft *codec.Document
	// DraftSlug is a rename that waits with the draft.
	DraftSlug string
	DeletedAt time.Time
}

func (a *Arrival) begin(tx *core.Tx) (e *editing, err error) {
	e = &editing{tx: tx, collection: a.Collection, id: a.ID, record: a.Record}
	e.place.Locale = a.Locale
	e.location, err = e.placer().locate(a.Slug)
	return e, err
}

// Place returns the entry's file, and its URL if it has one.
func (a *Arrival) Place(tx *core.Tx) (path, url string, err error) {
	e, err := a.begin(tx)
	if err == nil {
		e.file, err = codec.Parse(e.path, "")
	}
	if err != nil {
		return "", "", err
	}
	return e.path, addresser{e}.url(), nil
}

// Text returns the entry's text for data, in which references are spelled as
// a file has them. What leads nowhere stays as it is, and is listed.
func (a *Arrival) Text(tx *core.Tx, data value.Object) (*codec.Document, []schema.Issue, error) {
	e, err := a.begin(tx)
	if err != nil {
		return nil, nil, err
	}
	blank, err := codec.Parse(e.path, "")
	if err != nil {
		return nil, nil, e.explain(err)
	}
	beside, issues := e.values().asidePatch(blank, a.Aside)
	patch, _ := e.collection.MapValues(data, tx.BlockType, func(path string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		stored, code, err := e.values().storedForm(f, v, nil, nil)
		if err != nil {
			stored, issues = v, append(issues, schema.Issue{Path: path, Code: code})
		}
		return stored, nil
	}, schema.TypePortableText, schema.TypeImage, schema.TypeFile)
	patch = slices.Clone(patch)
	slices.SortStableFunc(patch, func(a, b value.Member) int {
		return cmp.Compare(uint(e.values().fieldIndex(a.Key)), uint(e.values().fieldIndex(b.Key)))
	}) // unknown keys last
	for _, m := range beside {
		patch = patch.With(m.Key, m.Value)
	}
	if body, has := patch.Get(e.collection.Body); has && value.Kind(body) != value.Kind("") && body != nil { // as a key it is not lost
		blank, err = blank.Apply(codec.Edit{Set: value.Object{{Key: e.collection.Body, Value: body}}})
		if err != nil {
			return nil, nil, e.explain(err)
		}
	}
	doc, err := apply(e.collection, blank, patch)
	return doc, issues, e.explain(err)
}

// Store writes all the files that the entry has in one version.
func (a *Arrival) Store(tx *core.Tx, v Version) error {
	e, err := a.begin(tx)
	if err != nil {
		return err
	}
	e.file, e.draft, e.deletedAt = v.Live, v.Draft, v.DeletedAt
	if v.Live != nil && v.DraftSlug != "" && v.DraftSlug != a.Slug {
		if at, err := e.placer().locateSent(v.DraftSlug); err == nil {
			e.staged = &at
		}
	}
	for _, former := range a.Redirects {
		if err := (addresser{e}).editRedirects(former, ""); err != nil {
			return err
		}
	}
	return storer{e}.write()
}
