package emdash

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
)

// event is what one version changes in one entry's files.
type event struct {
	entry  *arrival
	author string
	at     time.Time
	edits  []history.Edit
}

// story is an entry's versions, and the events that they make.
type story struct {
	versions []version
	events   []event
	err      error
}

// commitEntries commits each entry's versions in the order of their times. A
// rehearsal commits only the last of each, all at once.
func (c *conversion) commitEntries() error {
	var events []event
	var all []*arrival
	_, err := c.order.Site.DryRun(c.site, c.order.Caller, c.order.Site.Now(), func(tx *core.Tx) error {
		all = c.gather(tx)
		events = c.eventsOf(tx, all)
		return nil
	})
	if err != nil || c.found.Blockers.Total > 0 {
		return err
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	state := c.site.State
	for len(events) > 0 {
		n := c.together(events)
		var edits []history.Edit
		for _, e := range events[:n] {
			edits = append(edits, e.edits...)
		}
		state, err = state.Commit(c.noteFor(events[:n]), edits)
		if err != nil {
			return core.Explain("", err)
		}
		events = events[n:]
	}
	c.site = c.site.Advance(state)
	for _, a := range all {
		if e := c.site.Entry(a.ID); e == nil || e.Problem != nil || e.Collection != a.Collection.Slug || e.Locale != a.Locale || (e.Trashed != nil) != a.isTrashed() {
			c.found.Blockers.Add(a.from.issue(parcel.RecordInvalid, "does not read back as it was written"))
		}
	}
	return nil
}

// eventsOf works on all cores. tx is only read.
func (c *conversion) eventsOf(tx *core.Tx, all []*arrival) (events []event) {
	var known map[string][]version
	if head := c.order.Target.State.Head().String(); c.im.textsAt == head {
		known = c.im.texts
	}
	texts := make(map[string][]version, len(all))
	for i, s := range parallel.Map(all, func(a *arrival) (s story) {
		s.versions = known[a.ID]
		if s.versions == nil {
			s.versions, s.err = c.versionsOf(tx, a)
		}
		if s.err == nil {
			s.events, s.err = c.changes(a, s.versions)
		}
		return s
	}) {
		from := all[i].from
		if s.err != nil { // the cause may quote its content
			c.order.Site.Log.Warn("cannot import an entry", "id", from.ID, "error", s.err)
			c.found.Blockers.Add(from.issue(parcel.RecordInvalid, "cannot be written as a file; the server's log has the cause"))
			continue
		}
		for _, lost := range s.versions[len(s.versions)-1].lost {
			c.found.Warnings.Add(from.issue(parcel.SoftDangling, "has a value in %.80s that leads nowhere or does not fit", lost.Path))
		}
		texts[from.ID], events = s.versions, append(events, s.events...)
	}
	c.im.texts, c.im.textsAt = texts, c.order.Target.State.Head().String()
	return events
}

// changes returns an event for each version that differs from the one before.
func (c *conversion) changes(a *arrival, versions []version) (events []event, _ error) {
	if c.stored == nil {
		versions = versions[len(versions)-1:]
	}
	var had []history.Edit
	for i, v := range versions {
		if i > 0 && v.Version == versions[i-1].Version {
			continue
		}
		files, err := c.order.Site.DryRun(c.site, c.order.Caller, cmp.Or(a.Record.CreatedAt, v.at), func(tx *core.Tx) error { return a.Store(tx, v.Version) })
		if err != nil {
			return nil, err
		}
		e := event{entry: a, author: v.author, at: v.at}
		for _, file := range files {
			if !slices.ContainsFunc(had, func(old history.Edit) bool { return old.Path == file.Path && bytes.Equal(old.Data, file.Data) }) {
				e.edits = append(e.edits, file)
			}
		}
		for _, old := range had {
			if !slices.ContainsFunc(files, func(file history.Edit) bool { return file.Path == old.Path }) {
				e.edits = append(e.edits, history.Edit{Path: old.Path, Remove: true})
			}
		}
		had = files
		if e.edits != nil {
			events = append(events, e)
		}
	}
	return events, nil
}

// together returns how many events share the next commit: those of one author, in one second, to different entries.
func (c *conversion) together(events []event) int {
	if c.stored == nil {
		return len(events)
	}
	seen := map[*arrival]bool{}
	for i, e := range events {
		if seen[e.entry] || e.author != events[0].author || e.at.Unix() != events[0].at.Unix() {
			return i
		}
		seen[e.entry] = true
	}
	return len(events)
}

func (c *conversion) noteFor(events []event) history.Note {
	first := events[0]
	subject := "Import " + (&snapshot.Entry{ID: first.entry.ID, Collection: first.entry.Collection.Slug, Slug: first.entry.Slug}).Name()
	if len(events) > 1 {
		subject += fmt.Sprintf(", and %d more", len(events)-1)
	}
	note := c.order.Note(inert.Line(subject, 100))
	note.Time = first.at
	if first.at.Unix() < 0 { // Git has no earlier times
		note.Time = time.Unix(0, 0)
	}
	if id := c.owner(first.author); id != "" {
		note.Author = core.IdentityOf(&access.Caller{Principal: access.Principal{ID: id, Name: c.names[first.author]}})
	}
	return note
}
