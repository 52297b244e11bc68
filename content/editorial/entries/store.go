package entries

import (
	"errors"
	"reflect"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// storer turns the difference between an entry and what it was into file edits.
type storer struct{ *editing }

// store writes the entry, and what follows from that for other entries.
func (e *editing) store() error {
	if err := e.storeAlone(); err != nil {
		return err
	}
	s := storer{e}
	if err := s.storeBundle(e.was()); err != nil {
		return err
	}
	if e.old != nil && e.place.Slug != e.old.Slug {
		if err := renameReferences(e.tx, e.old); err != nil {
			return err
		}
	}
	if e.old != nil && e.path != e.old.Path {
		if err := menufile.MoveEntry(e.tx, e.old.Path, e.path); err != nil {
			return err
		}
	}
	return s.share(s.sharedChanges(e.was()))
}

// storeAlone writes the entry. Every write of one ends here, so no new address goes unnoticed.
func (e *editing) storeAlone() error {
	if err := (addresser{e}).settle(); err != nil {
		return err
	}
	return storer{e}.write()
}

// was returns the entry before the write, which is empty if it is new.
func (e *editing) was() *snapshot.Entry {
	if e.old == nil {
		return &snapshot.Entry{Record: &snapshot.Record{}}
	}
	return e.old
}

// write writes the files that differ from the old entry's, and no others.
func (s storer) write() error {
	old := s.was()
	draft, trashed, err := s.envelopes()
	if err != nil {
		return err
	}
	fileChanged := (s.file == nil) != (old.File == nil) || (s.file != nil && (!s.file.SameSource(old.File) || s.path != old.Path))
	draftChanged, trashChanged := !draft.Equal(old.Draft), !trashed.Equal(old.Trashed)
	if !fileChanged && !draftChanged && !trashChanged && s.place.Slug == old.Slug && reflect.DeepEqual(&s.record, old.Record) {
		return nil
	}
	if fileChanged {
		err = s.storeFile(old)
	}
	if draftChanged {
		err = errors.Join(err, s.storeEnvelope(snapshot.Drafts, draft))
	}
	if trashChanged {
		err = errors.Join(err, s.storeEnvelope(snapshot.Trash, trashed))
	}
	return errors.Join(err, s.storeRecord(old))
}

// envelopes returns the draft and trash files that the entry should have.
func (s storer) envelopes() (draft, trashed *snapshot.Envelope, err error) {
	switch {
	case s.keptDraft != nil:
		return s.keptDraft, nil, nil
	case s.draft == nil, s.file != nil && s.staged == nil && s.draft.SameSource(s.file):
		return nil, nil, nil
	case s.draftIsUntouched():
		return s.old.Draft, nil, nil // even if the file has moved on under it
	}
	envelope := &snapshot.Envelope{EnvelopeHeader: snapshot.EnvelopeHeader{Path: s.path, DeletedAt: s.deletedAt}, Text: codec.TextOf(s.draft.Source())}
	if !s.deletedAt.IsZero() {
		return nil, envelope, nil
	}
	if s.staged != nil {
		envelope.MoveTo, envelope.Slug = s.staged.path, s.slugBeyondPath(*s.staged)
	}
	envelope.HasBase = s.file != nil
	if envelope.HasBase {
		var base string
		base, err = s.base()
		envelope.Base = codec.TextOf(base)
	}
	return envelope, nil, err
}

func (s storer) draftIsUntouched() bool {
	old := s.old
	return old != nil && old.Draft != nil && s.deletedAt.IsZero() && s.draft == old.Working && s.file == old.File && s.path == old.Path &&
		reflect.DeepEqual(s.staged, stagedMove(s.tx.Snapshot, old)) && len(s.clashes) == len(clashingFields(s.collection, old.Clashes()))
}

// slugBeyondPath returns the slug if the path does not give it, and "" otherwise.
func (s storer) slugBeyondPath(at location) string {
	if said, _ := s.tx.Place(s.collection, at.path, at.place.Locale); said.Slug == "" {
		return at.place.Slug
	}
	return ""
}

func (s storer) storeFile(old *snapshot.Entry) error {
	if old.File != nil && (s.file == nil || s.path != old.Path) {
		if err := s.tx.Remove(old.Path); err != nil {
			return err
		}
	}
	if s.file == nil {
		return nil
	}
	if err := s.tx.Put(s.path, s.file.Source()); err != nil || old.File == nil || s.path == old.Path {
		return err
	}
	return s.tx.Edit(history.Edit{Path: s.path, Data: []byte(s.file.Source()), Mode: s.tx.State.Visible(old.Path).Mode})
}

func (s storer) storeEnvelope(kind snapshot.Sidecar, envelope *snapshot.Envelope) error {
	if envelope == nil {
		return s.tx.Remove(kind.Path(s.id))
	}
	return s.tx.PutEnvelope(kind.Path(s.id), envelope)
}

// needsRecord reports whether there is something to keep that the file and its
// history cannot say.
func (s storer) needsRecord(old *snapshot.Entry) bool {
	return old.HasRecord() || old.File == nil || s.file == nil || s.path != old.Path || s.place.Slug != old.Slug ||
		!reflect.DeepEqual(&s.record, old.Record) ||
		s.id != snapshot.NaturalID(old.Path, snapshot.OwnGeneration(old.FileRevision()))
}

func (s storer) storeRecord(old *snapshot.Entry) error {
	if !s.needsRecord(old) {
		return nil
	}
	r := s.record
	if s.old != nil && !old.HasRecord() {
		r.Path, r.Group, r.CreatedAt = old.Path, old.Group, old.CreatedAt
	}
	if s.old != nil && r.PublishedAt.IsZero() && old.Live() != nil {
		r.PublishedAt = publishedAt(s.collection, old)
	}
	// A record speaks for a file only from the commit that last changed it, so
	// putting back a file that a person removed has to change it.
	removedByHand := old.HasRecord() && !old.Record.Offline && old.File == nil
	if s.isLive() && (r.PublishedAt.IsZero() || (removedByHand && r.PublishedAt.Equal(old.Record.PublishedAt))) {
		r.PublishedAt = s.tx.Now
	}
	if r.Path != "" && r.Path != s.path && (old.File != nil || !old.Record.PublishedAt.IsZero()) {
		r.FormerPaths = append(slices.DeleteFunc(slices.Clone(r.FormerPaths), func(p string) bool { return p == s.path }), r.Path)
	}
	r.Collection, r.Path, r.Offline, r.Slug, r.Locale = s.collection.Slug, s.path, s.file == nil, s.slugBeyondPath(s.location), ""
	if !s.tx.Config.Locales.Has(s.place.Locale) {
		r.Locale = s.place.Locale
	}
	if reflect.DeepEqual(&r, old.Record) {
		return nil
	}
	return core.PutYAML(s.tx, snapshot.Records.Path(s.id), &r)
}

// Erase removes all files of an entry, with the assets of its bundle.
func Erase(tx *core.Tx, e *snapshot.Entry) error {
	if e.Trashed == nil {
		tx.NoteShift(e.ID)
	}
	for _, path := range e.Paths() {
		if (path != e.Path || e.FileRevision() != nil) && tx.State.Latest(path).Exists() {
			if err := tx.Remove(path); err != nil {
				return err
			}
		}
	}
	if !e.Place().Bundle {
		return nil
	}
	return eraseBundle(tx, e)
}
