// Package entries is the life of an entry: reading, drafting, publishing,
// trash and revisions.
package entries

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Item is an entry as tools return it.
type Item struct {
	ID       string          `json:"id"`
	Type     string          `json:"type" doc:"The collection's slug."`
	Slug     *string         `json:"slug"`
	Status   snapshot.Status `json:"status" enum:"draft,published,scheduled"`
	Data     value.Object    `json:"data" doc:"The field values; those of the pending draft if there is one and you may read it."`
	Heading  string          `json:"heading,omitzero" doc:"The opening heading, if fields names a title that the entry lacks."`
	Withheld string          `json:"withheld,omitzero" doc:"Why the generator would not build this published entry today."`
	// StatusAfterMerge is set only where the live branch is protected.
	StatusAfterMerge snapshot.Status `json:"statusAfterMerge,omitzero" enum:"draft,published,scheduled" doc:"Set if the site shows this only once the forge has merged your change."`
	// LiveData is left out of lists, which it would double.
	LiveData value.Object `json:"liveData,omitzero" doc:"What the site shows while a draft is pending."`

	AuthorID         *string    `json:"authorId"`
	CreatedAt        core.Time  `json:"createdAt"`
	UpdatedAt        core.Time  `json:"updatedAt"`
	PublishedAt      *core.Time `json:"publishedAt"`
	ScheduledAt      *core.Time `json:"scheduledAt"`
	DeletedAt        *core.Time `json:"deletedAt,omitzero"`
	LiveRevisionID   *string    `json:"liveRevisionId"`
	DraftRevisionID  *string    `json:"draftRevisionId"`
	Version          int        `json:"version" doc:"How many commits the entry has."`
	Locale           string     `json:"locale"`
	TranslationGroup string     `json:"translationGroup"`
	Path             string     `json:"path" doc:"The entry's file in the repository, or where publishing will put it."`
	URL              *string    `json:"url"`
	Conflicts        []string   `json:"conflicts,omitzero" doc:"Fields that changed live while the draft changed them too. Set each again before publishing."`
	Aside            `json:",embed"`

	isBrief bool
}

// Result is an entry with the token for writing it.
type Result struct {
	Item Item   `json:"item"`
	Rev  string `json:"_rev" doc:"Pass this to the next write of the entry."`
}

// Format is how a caller wants entries returned.
type Format struct {
	Markdown bool `json:"markdown,omitzero" doc:"Rich text as Markdown."`
	Brief    bool `json:"brief,omitzero" doc:"Of an entry, only its path, status, URL and the values named in fields."`
}

// Target names an entry.
type Target struct {
	Collection string `json:"collection,omitzero"`
	ID         string `json:"id" doc:"Path, id or slug. Only a slug that several collections have needs collection."`
	// Locale picks among entries that share the slug.
	Locale string `json:"locale,omitzero"`
}

// presenter turns the entries of one collection into items.
type presenter struct {
	*core.View
	Format
	// only, if not nil, names the fields to return.
	only []string

	bylines *roster.Roster
	keys    asideKeys
	// converted, if not nil, keeps Portable Text by its Markdown, which a draft mostly shares with the live text.
	converted map[string][]any
}

func present(v *core.View, collection string, format Format, only []string) presenter {
	if format.Brief && only == nil {
		only = []string{}
	}
	return presenter{v, format, only, roster.Of(v.Snapshot), asideKeysOf(v.Snapshot, v.Collection(collection)), nil}
}

func (p presenter) item(e *snapshot.Entry) Item {
	c, seen := p.Collection(e.Collection), p.Project(e)
	item := Item{
		ID: e.ID, Type: e.Collection, Slug: core.OrNull(e.Slug), Status: e.Status, Data: p.withCleared(e, p.data(e, seen.Text)),
		AuthorID: core.OrNull(e.Record.Owner), CreatedAt: core.TimeOf(e.CreatedAt), UpdatedAt: core.TimeOf(seen.UpdatedAt),
		PublishedAt: core.TimeOrNull(publishedAt(c, e)), Version: seen.Version, Locale: e.Locale, TranslationGroup: e.Group,
		Path: e.Path, URL: core.OrNull(URL(p.Snapshot, e)), Aside: p.aside(e, seen.Text), isBrief: p.Brief,
		ScheduledAt: core.TimeOrNull(seen.ScheduledAt), Conflicts: clashingFields(c, seen.Clashes),
	}
	if e.Live() != nil {
		item.LiveRevisionID = committedRevisionID(e, e.FileRevision())
		item.Withheld = p.Withheld(e, p.now())
	}
	if slices.Contains(p.only, "title") {
		item.Heading = Heading(c, e.Path, seen.Text)
	}
	if seen.HasDraft {
		item.DraftRevisionID = committedRevisionID(e, e.DraftRevision())
	}
	if e.Trashed != nil {
		item.DeletedAt = core.TimeOrNull(e.Trashed.DeletedAt)
	}
	return p.redact(e, item)
}

func (p presenter) now() time.Time {
	if p.Site == nil { // a view of files alone
		return time.Now()
	}
	return p.Site.Now()
}

func (p presenter) result(e *snapshot.Entry) Result {
	if e.Draft != nil && !p.Markdown {
		p.converted = map[string][]any{}
	}
	item := p.item(e)
	if !p.Brief {
		item.LiveData = p.liveData(e)
	}
	return Result{item, p.Project(e).Rev()}
}

// resultFor is the reply of a write to an entry.
func resultFor(id string, format Format) core.Reply[Result] {
	return func(v *core.View) (Result, error) {
		e, err := byID(v, id)
		if err != nil {
			return Result{}, err
		}
		return present(v, e.Collection, format, nil).result(e), nil
	}
}

// committedRevisionID passes over a hand edit, which is no revision yet.
func committedRevisionID(e *snapshot.Entry, r *history.Revision) *string {
	if r != nil && r.Seq == history.Uncommitted {
		r = r.Prior
	}
	if r == nil {
		return nil
	}
	return core.OrNull(revisionID(r.Commit, e.ID))
}

// publishedAt is when the entry first went live. A file without a record says
// so by its own date, or else by its first commit.
func publishedAt(c *schema.Collection, e *snapshot.Entry) time.Time {
	if !e.Record.PublishedAt.IsZero() || e.Live() == nil {
		return e.Record.PublishedAt
	}
	return ownDate(c, e)
}

// ownDate is the date of a live entry, or else when it was created.
func ownDate(c *schema.Collection, e *snapshot.Entry) time.Time {
	if date, dated := dateOf(c, e.Live().Fields, e.Place()); dated {
		return date
	}
	return e.CreatedAt
}

func dateOf(c *schema.Collection, fields value.Object, place schema.Place) (time.Time, bool) {
	created := fields.Object("date").String("created") // of several dates
	for _, text := range [...]string{fields.String(c.DateField), fields.String("date"), created, place.Date} {
		if text == "" {
			continue
		}
		if date, isDate := schema.ParseTime(text); isDate {
			return date, true
		}
	}
	return time.Time{}, false
}

// briefItem is an item for a caller who asked for brief replies.
type briefItem struct {
	ID        string          `json:"id,omitzero"`
	Path      string          `json:"path"`
	Status    snapshot.Status `json:"status"`
	Withheld  string          `json:"withheld,omitzero"`
	URL       *string         `json:"url"`
	Data      value.Object    `json:"data,omitempty"`
	Heading   string          `json:"heading,omitzero"`
	Conflicts []string        `json:"conflicts,omitzero"`
}

// wholeItem is an Item without its JSON methods.
type wholeItem Item

// MarshalJSONTo implements [json.MarshalerTo].
func (item *Item) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !item.isBrief {
		return json.MarshalEncode(enc, (*wholeItem)(item))
	}
	brief := briefItem{item.ID, item.Path, item.Status, item.Withheld, item.URL, item.Data, item.Heading, item.Conflicts}
	return json.MarshalEncode(enc, brief)
}

// DescribedBy gives the tools' schemas the whole item.
func (Item) DescribedBy() reflect.Type { return reflect.TypeFor[wholeItem]() }
