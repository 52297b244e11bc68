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

// store writes the entry, and what follows from that for other entries.
func (e *editing) store() error {
	if err := errors.Join(e.keepRelativePaths(), e.redirect()); err != nil {
		return err
	}
	if err := e.storeAlone(); err != nil {
		return err
	}
	if err := errors.Join(e.storeBundle(e.was()), e.reclaimAddress()); err != nil {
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
	return e.share(e.sharedChanges(e.was()))
}

// was returns the entry before the write, which is empty if it is new.
func (e *editing) was() *snapshot.Entry {
	if e.old == nil {
		return &snapshot.Entry{Record: &snapshot.Record{}}
	}
	return e.old
}

// storeAlone writes the files that differ from the old entry's, and no others.
func (e *editing) storeAlone() error {
	old := e.was()
	draft, trashed, err := e.envelopes()
	if err != nil {
		return err
	}
	fileChanged := (e.file == nil) != (old.File == nil) || (e.file != nil && (!e.file.SameSource(old.File) || e.path != old.Path))
	draftChanged, trashChanged := !draft.Equal(old.Draft), !trashed.Equal(old.Trashed)
	if !fileChanged && !draftChanged && !trashChanged && e.place.Slug == old.Slug && reflect.DeepEqual(&e.record, old.Record) {
		return nil
	}
	if fileChanged {
		err = e.storeFile(old)
	}
	if draftChanged {
		err = errors.Join(err, e.storeEnvelope(snapshot.Drafts, draft))
	}
	if trashChanged {
		err = errors.Join(err, e.storeEnvelope(snapshot.Trash, trashed))
	}
	return errors.Join(err, e.storeRecord(old))
}

// envelopes returns the draft and trash files that the entry should have.
func (e *editing) envelopes() (draft, trashed *snapshot.Envelope, err error) {
	switch {
	case e.keptDraft != nil:
		return e.keptDraft, nil, nil
	case e.draft == nil, e.file != nil && e.staged == nil && e.draft.SameSource(e.file):
		return nil, nil, nil
	case e.draftIsUntouched():
		return e.old.Draft, nil, nil // even if the file has moved on under it
	}
	envelope := &snapshot.Envelope{EnvelopeHeader: snapshot.EnvelopeHeader{Path: e.path, DeletedAt: e.deletedAt}, Text: codec.TextOf(e.draft.Source())}
	if !e.deletedAt.IsZero() {
		return nil, envelope, nil
	}
	if e.staged != nil {
		envelope.MoveTo, envelope.Slug = e.staged.path, e.slugBeyondPath(*e.staged)
	}
	envelope.HasBase = e.file != nil
	if envelope.HasBase {
		var base string
		base, err = e.base()
		envelope.Base = codec.TextOf(base)
	}
	return envelope, nil, err
}

func (e *editing) draftIsUntouched() bool {
	old := e.old
	return old != nil && old.Draft != nil && e.deletedAt.IsZero() && e.draft == old.Working && e.file == old.File && e.path == old.Path &&
		reflect.DeepEqual(e.staged, stagedMove(e.tx.Snapshot, old)) && len(e.clashes) == len(clashingFields(e.collection, old.Clashes))
}

// slugBeyondPath returns the slug if the path does not give it, and "" otherwise.
func (e *editing) slugBeyondPath(at location) string {
	if said, _ := e.tx.Place(e.collection, at.path, at.place.Locale); said.Slug == "" {
		return at.place.Slug
	}
	return ""
}

func (e *editing) storeFile(old *snapshot.Entry) error {
	if old.File != nil && (e.file == nil || e.path != old.Path) {
		if err := e.tx.Remove(old.Path); err != nil {
			return err
		}
	}
	if e.file == nil {
		return nil
	}
	if err := e.tx.Put(e.path, e.file.Source()); err != nil || old.File == nil || e.path == old.Path {
		return err
	}
	return e.tx.Edit(history.Edit{Path: e.path, Data: []byte(e.file.Source()), Mode: e.tx.State.Visible(old.Path).Mode})
}

func (e *editing) storeEnvelope(kind snapshot.Sidecar, envelope *snapshot.Envelope) error {
	if envelope == nil {
		return e.tx.Remove(kind.Path(e.id))
	}
	return e.tx.PutEnvelope(kind.Path(e.id), envelope)
}

// needsRecord reports whether there is something to keep that the file and its
// history cannot say.
func (e *editing) needsRecord(old *snapshot.Entry) bool {
	return old.HasRecord || old.File == nil || e.file == nil || e.path != old.Path || e.place.Slug != old.Slug ||
		!reflect.DeepEqual(&e.record, old.Record) || e.id != snapshot.NaturalID(old.Path, old.FileRevision().Generation)
}

func (e *editing) storeRecord(old *snapshot.Entry) error {
	if !e.needsRecord(old) {
		return nil
	}
	r := e.record
	if e.old != nil && !old.HasRecord {
		r.Path, r.Group, r.CreatedAt = old.Path, old.Group, old.CreatedAt
	}
	if e.old != nil && r.PublishedAt.IsZero() && old.Live() != nil {
		r.PublishedAt = publishedAt(e.collection, old)
	}
	// A record speaks for a file only from the commit that last changed it, so
	// putting back a file that a person removed has to change it.
	removedByHand := old.HasRecord && !old.Record.Offline && old.File == nil
	if e.isLive() && (r.PublishedAt.IsZero() || (removedByHand && r.PublishedAt.Equal(old.Record.PublishedAt))) {
		r.PublishedAt = e.tx.Now
	}
	if r.Path != "" && r.Path != e.path && (old.File != nil || !old.Record.PublishedAt.IsZero()) {
		r.FormerPaths = append(slices.DeleteFunc(slices.Clone(r.FormerPaths), func(p string) bool { return p == e.path }), r.Path)
	}
	r.Collection, r.Path, r.Offline, r.Slug, r.Locale = e.collection.Slug, e.path, e.file == nil, e.slugBeyondPath(e.location), ""
	if !e.tx.Config.Locales.Has(e.place.Locale) {
		r.Locale = e.place.Locale
	}
	if reflect.DeepEqual(&r, old.Record) {
		return nil
	}
	return core.PutYAML(e.tx, snapshot.Records.Path(e.id), &r)
}

// Erase removes all files of an entry, with the assets of its bundle.
func Erase(tx *core.Tx, e *snapshot.Entry) error {
	for _, path := range e.Paths() {
		if (path != e.Path || e.FileRevision() != nil) && tx.State.Latest(path).Exists() {
			if err := tx.Remove(path); err != nil {
				return err
			}
		}
	}
	if !e.Place.Bundle {
		return nil
	}
	return eraseBundle(tx, e)
}
