package entries

import (
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema/value"
)

// Timestamp is a time that a caller sends: RFC 3339, with or without seconds.
type Timestamp string

// Parse returns the time in UTC, or a fault that names the argument.
func (t Timestamp) Parse(argument string) (time.Time, error) {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if parsed, err := time.Parse(layout, string(t)); err == nil {
			return parsed.UTC().Truncate(time.Millisecond), nil
		}
	}
	return time.Time{}, fault.New(fault.Validation, "%s must be a time with a zone, such as 2030-01-02T09:30:00Z.", argument)
}

func (e *editing) setPublishedAt(sent Timestamp) (err error) {
	if sent == "" {
		return nil
	}
	if err := e.tx.Caller.RequireRole(access.Editor, "set publishedAt"); err != nil {
		return err
	}
	e.record.PublishedAt, err = sent.Parse("publishedAt")
	return err
}

// changePublishedAt takes null to forget the time. A live entry needs one, and goes back to its own date.
func (e *editing) changePublishedAt(sent value.Opt[Timestamp]) error {
	if !sent.Null {
		return e.setPublishedAt(sent.Value)
	}
	if e.record.PublishedAt.IsZero() {
		return nil
	}
	e.record.PublishedAt = time.Time{}
	if e.isLive() {
		e.record.PublishedAt = ownDate(e.collection, e.old)
	}
	return e.tx.Caller.RequireRole(access.Editor, "clear publishedAt")
}

// StepInput names an entry to take a step in its life.
type StepInput struct {
	Target `json:",embed"`
	Guard  `json:",embed"`
	Format `json:",embed"`
}

// PublishInput names the entry to publish.
type PublishInput struct {
	StepInput   `json:",embed"`
	PublishedAt Timestamp `json:"publishedAt,omitzero"`
}

// Publish makes the pending draft live, merged with all that has landed since it began.
func Publish(tx *core.Tx, in PublishInput) (core.Reply[Result], error) {
	e, err := open(tx, in.Target, in.Guard, access.Author, "publish")
	if err != nil {
		return nil, err
	}
	if err := e.setPublishedAt(in.PublishedAt); err != nil {
		return nil, err
	}
	return resultFor(e.id, in.Format), e.publishAndStore()
}

func (e *editing) publishAndStore() error {
	if err := e.publish(); err != nil {
		return err
	}
	var changed []string
	if was := e.old.Live(); was != nil {
		changed = changedFields(e.collection, was, e.file)
		if e.place.Slug != e.old.Slug {
			changed = append(changed, "renamed from "+e.old.Slug)
		}
	}
	e.describe("Publish", changed...)
	return e.store()
}

// Lack are the details of a fault about what an entry needs besides its data.
type Lack struct {
	Argument string `json:"argument"`
}

func (e *editing) publish() error {
	if onMain := e.othersDraft(); onMain != nil {
		if err := e.takeOwnEdits(onMain); err != nil {
			return err
		}
	}
	if err := e.checkNoClashes(); err != nil {
		return err
	}
	if e.staged != nil {
		e.location = *e.staged
	}
	if e.place.Slug == "" && e.collection.IsRoutable() {
		return fault.New(fault.Validation, "%s has no slug, and so no address. Give it one with `slug`.", e.name()).
			With(Lack{"slug"})
	}
	if e.old != nil && (e.file == nil || e.staged != nil) { // a new entry has just been checked
		if err := e.placer().checkFree(e.location); err != nil {
			return err
		}
	}
	doc, err := e.marked(e.working(), false)
	if err != nil {
		return err
	}
	if err := e.checkUnique(e.file, doc); err != nil {
		return err
	}
	if err := e.checkBuilds(doc); err != nil {
		return err
	}
	e.file, e.draft, e.staged, e.record.ScheduledAt, e.record.Cleared = doc, nil, nil, time.Time{}, nil
	return nil
}

// Unpublish takes an entry off the site and keeps it as a draft.
func Unpublish(tx *core.Tx, in StepInput) (core.Reply[Result], error) {
	e, err := open(tx, in.Target, in.Guard, access.Author, "unpublish")
	if err != nil {
		return nil, err
	}
	if err := e.unpublish(); err != nil {
		return nil, err
	}
	e.describe("Unpublish")
	return resultFor(e.id, in.Format), e.store()
}

// unpublish flips the site's own key in a file that has it. Any other file
// leaves its folder, which is the one way that every generator understands.
func (e *editing) unpublish() (err error) {
	e.record.ScheduledAt = time.Time{}
	if !e.isLive() {
		return nil
	}
	if held(e.file, e.standing(e.file).Switch.Name) == nil || e.leaksAssets() {
		e.draft, e.file, e.clashes = e.working(), nil, nil
		return nil
	}
	if e.draft != nil {
		e.draft, err = e.marked(e.draft, true)
		if err != nil {
			return err
		}
	}
	e.file, err = e.marked(e.file, true)
	return err
}

// DiscardDraft drops the pending draft. An entry that has nothing else keeps it.
func DiscardDraft(tx *core.Tx, in StepInput) (core.Reply[Result], error) {
	e, err := open(tx, in.Target, in.Guard, access.Author, "discard the draft of")
	if err != nil {
		return nil, err
	}
	if e.file != nil && e.draft != nil {
		if onMain := e.othersDraft(); onMain != nil { // a change discards only its own edits
			e.keptDraft = onMain.Draft
		}
		e.draft, e.staged = nil, nil
		if e.isLive() {
			e.record.ScheduledAt = time.Time{}
		}
	}
	e.describe("Discard the draft of")
	return resultFor(e.id, in.Format), e.store()
}
