package search

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
	"github.com/galley-cms/galley/repo/odb"
)

// audience is who reads a text of an entry.
type audience int

const (
	// everyone reads a live entry without a draft.
	everyone audience = iota
	// public reads the live text of an entry, while editors read its draft.
	public
	editors
)

// shelf names an index. Drafts have their own, so that they cannot bear on
// anything that is worked out for those who may not read them.
type shelf struct {
	audience audience
	locale   string
}

// library is the indexes of one snapshot.
type library struct {
	shelves map[shelf]index.Index
	schema  *snapshot.Schema
	covered map[string]*coverage
}

// Names of derived values. Changes have their own, so that the live branch never pays for them.
type (
	liveLibrary   struct{}
	changeLibrary struct{}
)

func libraryOfLive(site *core.Site, s *snapshot.Snapshot) library {
	return snapshot.Derive(s, liveLibrary{}, func(from *snapshot.Snapshot, was library) library {
		if from != nil {
			return was.advance(s, snapshot.EntriesToCompare(from, s))
		}
		first := restore(s, cacheOf(site))
		saveLibrary(site, first)
		return first
	})
}

// libraryOf starts a change's library from the nearer of the live one and that of the last change searched.
func libraryOf(v *core.View) library {
	if v.Snapshot == v.Main {
		return libraryOfLive(v.Site, v.Main)
	}
	live := libraryOfLive(v.Site, v.Main)
	return snapshot.Derive(v.Snapshot, changeLibrary{}, func(from *snapshot.Snapshot, was library) library {
		own := snapshot.EntriesToCompare(v.Main, v.Snapshot)
		if from != nil && from.Schema == v.Schema {
			if since := snapshot.EntriesToCompare(from, v.Snapshot); len(since) < len(own) {
				return was.advance(v.Snapshot, since).settled()
			}
		}
		return live.advance(v.Snapshot, own).settled()
	})
}

// textsOf returns an entry's text for each audience, or nil. e may be nil.
func textsOf(e *snapshot.Entry) [3]*codec.Document {
	switch {
	case e == nil || e.Trashed != nil:
		return [3]*codec.Document{}
	case e.Working == e.Live():
		return [3]*codec.Document{everyone: e.Working}
	default:
		return [3]*codec.Document{public: e.Live(), editors: e.Working}
	}
}

// restore returns the library of s, reading only the texts that the cache lacks.
func restore(s *snapshot.Snapshot, saved cache) library {
	next, updates := library{}.plan(s, snapshot.EntriesToCompare(nil, s))
	for at, u := range updates {
		next.shelves[at] = index.Restore(at.locale, saved.read(at), u.add)
	}
	return next
}

// advance returns the library of s, reading only the texts that are new to it.
func (l library) advance(s *snapshot.Snapshot, changes []snapshot.EntryChange) library {
	next, updates := l.plan(s, changes)
	for at, u := range updates {
		x := next.shelves[at]
		x.Locale = at.locale
		next.shelves[at] = x.Update(u.remove, u.add)
	}
	return next
}

// settled waits for the merges of a library that nobody else has yet. That keeps searches of many changes from piling them up.
func (l library) settled() library {
	for at, x := range l.shelves {
		l.shelves[at] = x.Settled()
	}
	return l
}

// update is what has to change on one shelf.
type update struct {
	remove []string
	add    []index.Document
}

// plan returns a library for s that still has the indexes of l, and what has to change in them.
func (l library) plan(s *snapshot.Snapshot, changes []snapshot.EntryChange) (library, map[shelf]*update) {
	next := library{shelves: map[shelf]index.Index{}, schema: s.Schema, covered: l.covered}
	maps.Copy(next.shelves, l.shelves)
	if next.schema != l.schema {
		next.covered = coverageOf(s.Schema)
	}
	updates := map[shelf]*update{}
	updateOf := func(at shelf) *update {
		if updates[at] == nil {
			updates[at] = &update{}
		}
		return updates[at]
	}
	for _, change := range changes {
		old, e := change.Old, change.New
		readAlike := old != nil && e != nil && old.Collection == e.Collection && old.Locale == e.Locale &&
			old.Place.Ext == e.Place.Ext && l.covered[e.Collection].digest == next.covered[e.Collection].digest
		for who, was := range textsOf(old) {
			now := textsOf(e)[who]
			if readAlike && was == now {
				continue
			}
			if was != nil {
				u := updateOf(shelf{audience(who), old.Locale})
				u.remove = append(u.remove, old.ID)
			}
			if now != nil {
				u := updateOf(shelf{audience(who), e.Locale})
				u.add = append(u.add, next.document(e, audience(who), now))
			}
		}
	}
	return next, updates
}

// document returns the text that an audience reads of an entry, for indexing.
func (l library) document(e *snapshot.Entry, who audience, text *codec.Document) index.Document {
	covered, definitions := l.covered[e.Collection], l.schema
	var draft odb.Hash
	if who == editors {
		draft = e.DraftRevision().Hash()
	}
	file := e.FileRevision().Hash()
	made := append(append(append(make([]byte, 0, 256), covered.digest[:]...), file[:]...), draft[:]...)
	made = binary.AppendUvarint(append(made, byte(who)), uint64(text.Size())) // a blob may stand for a file in Git LFS
	for _, name := range [...]string{e.ID, e.Collection, e.Locale, e.Place.Ext} {
		made = append(append(made, name...), 0)
	}
	digest := sha256.Sum256(made)
	return index.Document{
		ID: e.ID, Collection: e.Collection, Stamp: index.Stamp(digest[:]), Source: text,
		Read: func() (string, []string) { return covered.texts(definitions, text) },
	}
}

// indexes returns what one of the two audiences searches; locale "" is all.
func (l library) indexes(reader audience, locale string) (found []index.Index) {
	for at, x := range l.shelves {
		if (at.audience == everyone || at.audience == reader) && (locale == "" || strings.EqualFold(at.locale, locale)) {
			found = append(found, x)
		}
	}
	return found
}
