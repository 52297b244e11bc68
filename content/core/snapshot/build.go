package snapshot

import (
	"cmp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

var noRecord = &Record{}

// build makes an entry from its claim and its file, either of which may be
// nil. It returns nil if they make none. old, if not nil, lends what it has parsed.
func (s *Snapshot) build(id string, c *claim, file *history.Revision, old *Entry) *Entry {
	if c == nil {
		c = &claim{revisions: sidecarsOf(s.State, id)}
	}
	e := &Entry{ID: id, Draft: c.draft, Problem: c.problem, revisions: c.revisions, Record: cmp.Or(c.record, noRecord)}
	var collection *schema.Collection
	if file != nil {
		collection = s.locate(e, file.Path)
	}
	if collection != nil {
		e.revisions.file = file
	} else if envelope := cmp.Or(c.trashed, c.draft); envelope != nil {
		e.Trashed, collection = c.trashed, s.locate(e, cmp.Or(e.Record.Path, envelope.Path))
	}
	if collection == nil {
		return nil
	}
	s.read(e, old)
	e.Status = StatusDraft
	page := WithText(generator.Page{Path: e.Path, Collection: collection}, e.File)
	if e.File != nil && !s.Generator.IsDraft(page) {
		e.Status = StatusPublished
	} else if !e.Record.ScheduledAt.IsZero() {
		e.Status = StatusScheduled
	}
	if key := s.Generator.TranslationKey(page); key != "" && !e.HasRecord() {
		e.Group = access.DeriveID("group", e.Collection, key)
	}
	e.date(s.State)
	return e
}

// locate sets what a path says about the entry, and returns its collection or nil.
func (s *Snapshot) locate(e *Entry, path string) *schema.Collection {
	collection, place, matched := s.Collection(e.Record.Collection), schema.Place{}, false
	if collection != nil && path == e.Record.Path {
		place, matched = s.Place(collection, path, e.Record.Locale)
	}
	if !matched {
		collection, place = s.Router.Route(path)
		if collection == nil {
			return nil
		}
	}
	place.Slug = cmp.Or(place.Slug, e.Record.Slug, place.ID)
	if place.Slug == e.ID {
		place.Slug = ""
	}
	e.Collection, e.Locale, e.Group = collection.Slug, place.Locale, cmp.Or(e.Record.Group, e.ID)
	e.setPlace(path, place)
	if !e.HasRecord() {
		e.Group = naturalGroup(collection.Slug, place)
	}
	return collection
}

// Moved returns an entry as it would be if its file were at another path.
func (s *Snapshot) Moved(e *Entry, file string) *Entry {
	if file == e.Path {
		return e
	}
	moved, place := *e, e.Place()
	if c, routed := s.Router.Route(file); c != nil {
		moved.Collection, place = c.Slug, routed
	}
	moved.setPlace(file, place)
	return &moved
}

// read parses the entry's texts.
func (s *Snapshot) read(e, old *Entry) {
	defer func() {
		if cause := recover(); cause != nil {
			lost, is := cause.(codec.LoadError)
			if !is {
				panic(cause)
			}
			e.Problem, e.Working = ProblemIn(e.Path, lost), nil
		}
	}()
	parse := func(source *history.Revision, text codec.Text, err error) *codec.Document {
		var doc *codec.Document
		if err == nil {
			doc, err = codec.ParseText(e.Path, text)
		}
		e.Problem = cmp.Or(e.Problem, ProblemIn(source.Path, err))
		return doc
	}
	if old == nil || old.Problem != nil || old.Place().Ext != e.Place().Ext {
		old = &Entry{}
	}
	if file := e.revisions.file; file.Hash() == old.revisions.file.Hash() {
		e.File = old.File
	} else if file != nil {
		e.File = s.readFile(file, parse)
	}
	switch {
	case old.Working != nil && e.File == old.File && e.Draft == old.Draft && e.Trashed == old.Trashed:
		e.Working = old.Working
		e.setClashes(old.Clashes())
	case e.Trashed != nil:
		e.Working = parse(e.revisions.trash, e.Trashed.Text, nil)
	case e.Draft != nil:
		e.Working = parse(e.revisions.draft, e.Draft.Text, nil)
		if e.Problem == nil && e.File != nil && e.Draft.HasBase && !e.File.Is(e.Draft.Base) {
			e.rebase(parse(e.revisions.draft, e.Draft.Base, nil))
		}
	default:
		e.Working = e.File
	}
	if e.Problem != nil {
		e.Working = nil
	}
}

// parser turns what reading a revision gave into a document, or notes why it cannot and returns nil.
type parser func(source *history.Revision, text codec.Text, err error) *codec.Document

func (s *Snapshot) readFile(file *history.Revision, parse parser) *codec.Document {
	if doc := s.parses.document(s.State, file); doc != nil {
		return doc
	}
	text, err := shelved(s.State, file)
	doc := parse(file, text, err)
	if doc != nil {
		s.parses.noteParsed(s.State, file)
	}
	return doc
}

// rebase merges what has landed in the entry's file since base into its draft.
func (e *Entry) rebase(base *codec.Document) {
	if base == nil {
		return
	}
	merged, clashes, err := codec.Merge(base, e.Working, e.File)
	if err != nil { // the file cannot take the draft's values, so all of them are in dispute
		e.setClashes([]codec.Clash{{Ours: e.Working.Body(), Theirs: e.File.Body()}})
		return
	}
	e.Working = merged
	e.setClashes(clashes)
}
