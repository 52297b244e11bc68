package entries

import (
	"cmp"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// editing is an entry as a write is leaving it. Steps change it in memory, and
// store turns the difference from old into file edits.
type editing struct {
	tx         *core.Tx
	collection *schema.Collection
	old        *snapshot.Entry // nil for a new entry

	id string
	location
	record snapshot.Record

	// file is the entry's file; nil while it is offline.
	file *codec.Document
	// draft is the pending draft, or all that an offline entry has.
	draft *codec.Document
	// staged is where publishing moves the file, if anywhere.
	staged *location
	// clashes are the fields that both draft and file have changed.
	clashes []string
	// keptDraft, if set, is a draft file that stays as it is, whatever draft holds.
	keptDraft *snapshot.Envelope
	deletedAt time.Time
	// onSchedule is set if the write carries out a schedule, which has been reviewed already.
	onSchedule bool
	// isPartOfJob leaves the commit's subject to the job.
	isPartOfJob bool
}

// location is a path with what it says.
type location struct {
	path  string
	place schema.Place
}

func begin(tx *core.Tx, old *snapshot.Entry) *editing {
	e := &editing{
		tx: tx, collection: tx.Collection(old.Collection), old: old, id: old.ID,
		location: location{old.Path, old.Place()}, record: *old.Record, file: old.File,
	}
	tx.RelyOn(old.Path)
	if old.Trashed != nil {
		e.draft, e.deletedAt = old.Working, old.Trashed.DeletedAt
	} else if old.Draft != nil {
		e.draft, e.clashes, e.staged = old.Working, clashingFields(e.collection, old.Clashes()), stagedMove(tx.Snapshot, old)
	}
	return e
}

func stagedMove(s *snapshot.Snapshot, e *snapshot.Entry) *location {
	return moveIn(s, e, e.Draft)
}

// moveIn returns the move that a draft of an entry stages, or nil.
func moveIn(s *snapshot.Snapshot, e *snapshot.Entry, draft *snapshot.Envelope) *location {
	if draft == nil || draft.MoveTo == "" {
		return nil
	}
	place, matched := s.Place(s.Collection(e.Collection), draft.MoveTo, e.Locale)
	if !matched {
		return nil
	}
	place.Slug = cmp.Or(draft.Slug, place.Slug)
	return &location{draft.MoveTo, place}
}

// Guard is what a write presents to show that it has seen the entry as it is.
type Guard struct {
	Rev          string `json:"_rev" min:"1" doc:"From the last read or write."`
	LockOverride `json:",embed"`
}

// open starts a write to an entry that the caller may change with the given
// role if it is their own, and as an editor otherwise. An empty Rev is not checked.
func open(tx *core.Tx, target Target, guard Guard, role access.Role, toDo string) (*editing, error) {
	old, err := Find(&tx.View, target)
	if old != nil {
		tx.RelyOn(old.Path)
	}
	if err != nil {
		return nil, err
	}
	if err := requireRights(&tx.View, old, role, toDo); err != nil {
		return nil, err
	}
	if err := guard.CheckLock(tx, old); err != nil {
		return nil, err
	}
	return begin(tx, old), checkRev(tx, old, guard.Rev)
}

func requireRights(v *core.View, e *snapshot.Entry, role access.Role, toDo string) error {
	owner := e.Record.Owner
	if onMain := v.Main.Entry(e.ID); onMain != nil {
		owner = onMain.Record.Owner
	}
	if owner != v.Caller.ID {
		return v.Caller.RequireRole(access.Editor, toDo+" an entry that is not your own")
	}
	if role == access.Contributor && e.Status != snapshot.StatusDraft {
		return v.Caller.RequireRole(access.Author, toDo+" an entry that is no longer a draft")
	}
	return v.Caller.RequireRole(role, toDo+" an entry")
}

// StaleDetails are the details of a fault about an outdated _rev.
type StaleDetails struct {
	Rev string `json:"_rev"`
}

// checkRev also takes the _rev from before this write, so that the steps of a
// batch need not know each other's.
func checkRev(tx *core.Tx, e *snapshot.Entry, rev string) error {
	atStart := tx.Start.Entry(e.ID)
	if rev == "" || atStart == nil || atStart.HasRev(rev) || e.HasRev(rev) {
		return nil
	}
	advice := "Read it again with content_get, and repeat your edit on what it holds now."
	if isOnChange(&tx.View) {
		advice += " A _rev from another change may not hold in this one: call change_start before you read."
	}
	return fault.New(fault.Conflict, "%s has changed since you read it. %s", e.Name(), advice).With(StaleDetails{e.Rev()})
}

// working is the text that edits apply to.
func (e *editing) working() *codec.Document { return cmp.Or(e.draft, e.file) }

func (e *editing) isLive() bool { return e.file != nil && !e.isDraft(e.file) }

// isDraft reports whether the generator would take the entry for a draft if its file had that text.
func (e *editing) isDraft(doc *codec.Document) bool {
	return e.standing(doc).Draft
}

func (e *editing) standing(doc *codec.Document) generator.Standing {
	return e.tx.Generator.Standing(e.page(doc))
}

// page returns the entry as its generator would see it with that text.
func (e *editing) page(doc *codec.Document) generator.Page {
	page := generator.Page{Path: e.path, Collection: e.collection, Place: e.place, Time: e.record.PublishedAt}
	if page.Time.IsZero() && e.old != nil {
		page.Time = publishedAt(e.collection, e.old)
	}
	page.Place.ID, page.Time = e.id, cmp.Or(page.Time, e.tx.Now)
	return snapshot.WithText(page, doc)
}

// stages reports whether an edit waits in a draft and leaves the file alone.
func (e *editing) stages() bool { return e.draft != nil || (e.isLive() && e.collection.Stages()) }

// setText makes doc the entry's text, as a draft where edits are staged.
func (e *editing) setText(doc *codec.Document) error {
	was := e.working()
	if doc == was {
		return nil
	}
	if e.file != nil && e.isDraft(doc) != e.isDraft(was) {
		key := e.standing(doc).Switch.Name
		return Invalid([]schema.Issue{{Path: key, Code: schema.IssueCustom, Message: key + " decides whether the entry is live. Change it with content_publish or content_unpublish."}})
	}
	if err := e.checkUnique(was, doc); err != nil {
		return err
	}
	if e.stages() {
		e.draft = doc
		return nil
	}
	if err := e.checkBuilds(doc); err != nil {
		return err
	}
	e.file = doc
	return nil
}

// editTexts makes one change to both file and draft, at once.
func (e *editing) editTexts(change func(*codec.Document) (*codec.Document, error)) error {
	for _, doc := range [...]**codec.Document{&e.file, &e.draft} {
		if *doc == nil {
			continue
		}
		next, err := change(*doc)
		if err != nil {
			return e.explain(err)
		}
		*doc = next
	}
	return nil
}

// marked returns doc with the site's own key saying whether it is a draft.
func (e *editing) marked(doc *codec.Document, isDraft bool) (*codec.Document, error) {
	standing := e.standing(doc)
	if standing.Draft == isDraft {
		return doc, nil
	}
	key := standing.Switch
	if key.Name == "" {
		return nil, fault.New(fault.Conflict, "%s is a draft because of %s. Change that, or move the page.", e.path, standing.DraftBy)
	}
	next, err := apply(e.collection, doc, value.Object{{Key: key.Name, Value: key.ForDraft == isDraft}})
	return next, e.explain(err)
}

func (e *editing) explain(err error) error { return core.Explain(e.path, err) }

// name is how messages and commits call the entry.
func (e *editing) name() string {
	return (&snapshot.Entry{ID: e.id, Collection: e.collection.Slug, Slug: e.place.Slug}).Name()
}

// describe gives the commit a subject such as "Update posts/hello: title, tags".
func (e *editing) describe(verb string, fields ...string) {
	if e.isPartOfJob {
		return
	}
	subject := verb + " " + e.name()
	if e.place.Locale != e.tx.Config.Locales.Default {
		subject += " (" + e.place.Locale + ")"
	}
	if len(fields) > 0 {
		subject += ": " + strings.Join(fields, ", ")
	}
	e.tx.Describe(subject)
}

// Rewrite patches the stored values of an entry wherever they are: in its file,
// its draft and the trash. It is for changes that follow from another, such as
// a rename, so it checks no rights and stages nothing.
func Rewrite(tx *core.Tx, entry *snapshot.Entry, patchFor func(*codec.Document) (value.Object, error)) error {
	if entry.Problem != nil {
		return entry.Problem.Fault()
	}
	texts := [...]*codec.Document{entry.File, entry.Working}
	for i, doc := range texts {
		if doc == nil || (i == 1 && doc == entry.File) {
			continue
		}
		patch, err := patchFor(doc)
		if err == nil {
			texts[i], err = apply(tx.Collection(entry.Collection), doc, patch)
		}
		if err != nil {
			return core.Explain(entry.Path, err)
		}
	}
	if texts[0] == entry.File && texts[1] == entry.Working {
		return nil
	}
	e := begin(tx, entry)
	e.file = texts[0]
	if e.draft != nil {
		e.draft = texts[1]
	}
	return e.storeAlone()
}
