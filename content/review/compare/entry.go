package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/schema/value"
)

// side is an entry in one snapshot. The zero side is that of an entry which is not there.
type side struct {
	file, working *codec.Document
	// fileValues and workingValues are the values of those two.
	fileValues, workingValues value.Object
	isLive                    bool
	// envelope is that of the draft, or of the place in the trash.
	envelope *snapshot.Envelope
}

func sideOf(s *snapshot.Snapshot, e *snapshot.Entry) side {
	if e == nil {
		return side{}
	}
	of := side{file: e.File, working: e.Working, isLive: e.Live() != nil, envelope: envelopeOf(e)}
	of.fileValues = Values(s, e, e.File)
	of.workingValues = of.fileValues
	if e.Working != e.File {
		of.workingValues = Values(s, e, e.Working)
	}
	return of
}

func envelopeOf(e *snapshot.Entry) *snapshot.Envelope {
	if e == nil {
		return nil
	}
	return cmp.Or(e.Trashed, e.Draft)
}

// Values returns all the values of one of an entry's texts, which may be nil.
// A body that is no field of the collection is there as [core.BodyText].
func Values(s *snapshot.Snapshot, e *snapshot.Entry, doc *codec.Document) value.Object {
	if doc == nil {
		return nil
	}
	values := entries.Stored(s.Collection(e.Collection), doc)
	if doc.HasBody() && len(values) == len(doc.Fields) {
		return append(values, value.Member{Key: core.BodyText, Value: doc.Body()})
	}
	return values
}

func (c *Comparison) describeEntry(item *Item) error {
	was, now := item.was, item.now
	before, after := sideOf(c.Before, was), sideOf(c.After, now)
	e, s, titled := now, c.After, after
	if now == nil {
		e, s, titled = was, c.Before, before
	}
	item.Name, item.Action = e.Name(), actionOf(was, now)
	if e.Locale != s.Config.Locales.Default {
		item.Name += " (" + e.Locale + ")"
	}
	if was != nil && now != nil && was.Path != now.Path {
		item.From, item.FromPath = was.Name(), was.Path
	}
	item.Title = s.Collection(e.Collection).Title(titled.workingValues)
	if titled.isLive {
		item.Title = s.Collection(e.Collection).Title(titled.fileValues)
	}
	if item.Title == "" {
		item.Title = entries.Heading(s.Collection(e.Collection), e.Path, cmp.Or(e.Live(), e.Working))
	}
	item.Live = before.isLive != after.isLive || after.isLive && (c.differs(now.Path) || item.FromPath != "")
	item.Fields = slices.Concat(fileFields(before, after), pendingFields(item, before, after))
	item.Note = entryNote(item, after)

	record, err := c.entryRecordFields(item)
	if err != nil {
		return err
	}
	item.Fields = slices.Concat(item.Fields, envelopeFields(before.envelope, after.envelope), record)
	if now != nil && now.File != nil {
		item.Note = joinNotes(item.Note, c.modeNote(now.Path))
	}
	if item.Action == describe.Edited && len(item.Fields) == 0 {
		item.Fields, err = c.wholeFiles(item.Files)
	}
	return err
}

// entryRecordFields are the values that change in an entry's record, under either id that it has had.
func (c *Comparison) entryRecordFields(item *Item) (fields []describe.Field, err error) {
	for _, file := range item.Files {
		if snapshot.Records.ID(file) == "" {
			continue
		}
		changed, err := c.recordFields(file, func(f describe.Field) bool { return isBookkeeping(item, f) })
		if err != nil {
			return nil, err
		}
		fields = append(fields, changed...)
	}
	return fields, nil
}

func actionOf(was, now *snapshot.Entry) describe.Action {
	switch {
	case now == nil:
		return describe.Deleted
	case now.Trashed != nil && (was == nil || was.Trashed == nil):
		return describe.Trashed
	case isNewlyScheduled(was, now):
		return describe.Scheduled
	case was == nil:
		return describe.Added
	case was.Live() == nil && now.Live() != nil:
		return describe.Published
	case was.Trashed != nil && now.Trashed == nil:
		return describe.Restored
	case was.Live() != nil && now.Live() == nil:
		return describe.Unpublished
	case was.Path != now.Path:
		return describe.Moved
	}
	return describe.Edited
}

func isNewlyScheduled(was, now *snapshot.Entry) bool {
	return now.IsScheduled() && (!was.IsScheduled() || !was.Record.ScheduledAt.Equal(now.Record.ScheduledAt))
}

func entryNote(item *Item, after side) string {
	now := item.now
	switch {
	case item.Action == describe.Scheduled:
		return "for " + string(core.TimeOf(now.Record.ScheduledAt))
	case now.IsScheduled():
		return "its draft goes live at " + string(core.TimeOf(now.Record.ScheduledAt))
	case now != nil && now.Trashed != nil && item.Action != describe.Trashed:
		return "in the trash"
	case item.Live && after.isLive && now.Draft != nil:
		return "a draft stays pending"
	}
	return ""
}

// fileFields are the values that change in the entry's own file.
func fileFields(before, after side) []describe.Field {
	switch {
	case after.working == nil:
		return fieldsBetween(describe.InFile, before.fileValues, nil)
	case after.file == nil, before.file != nil && before.file.SameSource(after.file):
		return nil
	case after.isLive && !before.isLive: // all of it is new to visitors
		dropped := slices.DeleteFunc(slices.Clone(before.workingValues), func(m value.Member) bool {
			return after.fileValues.Has(m.Key)
		})
		return withFrontMatter(describe.InFile, fieldsBetween(describe.InFile, dropped, after.fileValues), nil, after.file)
	}
	fields := fieldsBetween(describe.InFile, before.fileValues, after.fileValues)
	return withFrontMatter(describe.InFile, fields, before.file, after.file)
}

// pendingFields are the values that change in what is not on the site: the draft, or the text in the trash.
func pendingFields(item *Item, before, after side) []describe.Field {
	part := pendingPart(item)
	switch {
	case item.Action == describe.Scheduled: // whoever wrote the draft, this is what publishes it
		var live side
		if after.isLive {
			live = after
		}
		return withFrontMatter(part, fieldsBetween(part, live.fileValues, after.workingValues), live.file, after.working)
	case before.envelope == nil && after.envelope == nil:
		return nil
	case after.envelope == nil && after.file != nil && before.file == nil: // it has all gone into the file
		return nil
	}
	from, fromValues := pendingBase(before, after)
	return withFrontMatter(part, fieldsBetween(part, fromValues, after.workingValues), from, after.working)
}

// pendingBase returns what the pending text is compared with: the one before it, or else the file.
func pendingBase(before, after side) (*codec.Document, value.Object) {
	if after.file == nil || before.envelope != nil && before.file == nil {
		return before.working, before.workingValues
	}
	if before.envelope == nil {
		return after.file, after.fileValues
	}
	// Where the earlier draft had nothing of its own to say, it followed the file.
	values := slices.Clone(after.fileValues)
	for _, f := range fieldsBetween(describe.InDraft, before.fileValues, before.workingValues) {
		values = values.With(f.Name, before.workingValues.At(f.Name))
	}
	return before.working, values
}

func pendingPart(item *Item) describe.Part {
	switch e := cmp.Or(item.now, item.was); {
	case e.Trashed != nil:
		return describe.InTrash
	case e.IsScheduled():
		return describe.InSchedule
	}
	return describe.InDraft
}

// envelopeFields are a rename that waits for publishing, and the time of a deletion.
func envelopeFields(before, after *snapshot.Envelope) []describe.Field {
	none := &snapshot.Envelope{}
	was, now := cmp.Or(before, none), cmp.Or(after, none)
	deletedAt := func(e *snapshot.Envelope) string {
		if e.DeletedAt.IsZero() {
			return ""
		}
		return string(core.TimeOf(e.DeletedAt))
	}
	return slices.DeleteFunc([]describe.Field{
		{Part: describe.InRecord, Name: "pathOncePublished", Before: was.MoveTo, After: now.MoveTo},
		{Part: describe.InRecord, Name: "slugOncePublished", Before: was.Slug, After: now.Slug},
		{Part: describe.Bookkeeping, Name: "deletedAt", Before: deletedAt(was), After: deletedAt(now)},
	}, func(f describe.Field) bool { return f.Before == f.After })
}

// isBookkeeping reports whether a value of an entry's record only follows from what the item says already.
func isBookkeeping(item *Item, f describe.Field) bool {
	switch f.Name {
	case "collection", "path", "offline", "formerPaths", "formerUrls", "cleared":
		return true
	case "owner":
		return f.Before == "" || item.now == nil
	case "createdAt": // without a record, history tells it
		return f.Before == "" || item.now == nil || item.was != nil && item.was.CreatedAt.Equal(item.now.CreatedAt)
	case "translationGroup": // and the path tells this
		return f.Before == "" || item.now == nil || item.was != nil && item.was.Group == item.now.Group
	case "publishedAt":
		return item.Action != describe.Edited && item.Action != describe.Scheduled
	}
	return item.was == nil || item.now == nil
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}
