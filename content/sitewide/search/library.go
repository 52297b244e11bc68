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
)

// audience is who reads a text of an entry.
type audience string

const (
	// everyone reads a live entry without a draft.
	everyone audience = "everyone"
	// public reads the live text of an entry, while editors read its draft.
	public  audience = "public"
	editors audience = "editors"
)

var audiences = []audience{everyone, public, editors}

// textOf returns the text of an entry that is for this audience, or nil. e may be nil.
func (who audience) textOf(e *snapshot.Entry) *codec.Document {
	switch {
	case e == nil || e.Trashed != nil || (who == everyone) != (e.Working == e.Live()):
		return nil
	case who == public:
		return e.Live()
	default:
		return e.Working
	}
}

// library indexes one audience's texts in one snapshot. Drafts have their own, so that
// they cannot bear on anything that is worked out for those who may not read them.
type library struct {
	who      audience
	byLocale map[string]index.Index
	schema   *snapshot.Schema
	covered  map[string]*coverage
}

// Names of derived values. Changes have their own, so that the live branch never pays for them.
type (
	liveLibrary   audience
	changeLibrary audience
)

func libraryOfLive(site *core.Site, s *snapshot.Snapshot, who audience) library {
	return snapshot.Derive(s, liveLibrary(who), func(from *snapshot.Snapshot, was library) library {
		if from != nil {
			return was.advance(s, snapshot.EntriesToCompare(from, s))
		}
		first := restore(s, who, cacheOf(site))
		saveLibrary(site, first)
		return first
	})
}

// libraryOf starts a change's library from the nearer of the live one and that of the last change searched.
func libraryOf(v *core.View, who audience) library {
	live := libraryOfLive(v.Site, v.Main, who)
	if v.Snapshot == v.Main {
		return live
	}
	return snapshot.Derive(v.Snapshot, changeLibrary(who), func(from *snapshot.Snapshot, was library) library {
		own := snapshot.EntriesToCompare(v.Main, v.Snapshot)
		if from != nil && from.Schema == v.Schema {
			if since := snapshot.EntriesToCompare(from, v.Snapshot); len(since) < len(own) {
				return was.advance(v.Snapshot, since).settled()
			}
		}
		return live.advance(v.Snapshot, own).settled()
	})
}

// restore returns the library of s, reading only the texts that the cache lacks.
func restore(s *snapshot.Snapshot, who audience, saved cache) library {
	next, updates := library{who: who}.plan(s, snapshot.EntriesToCompare(nil, s))
	for locale, u := range updates {
		next.byLocale[locale] = index.Restore(locale, saved.read(who, locale), u.add)
	}
	return next
}

// advance returns the library of s, reading only the texts that are new to it.
func (l library) advance(s *snapshot.Snapshot, changes []snapshot.EntryChange) library {
	next, updates := l.plan(s, changes)
	for locale, u := range updates {
		x := next.byLocale[locale]
		x.Locale = locale
		next.byLocale[locale] = x.Update(u.remove, u.add)
	}
	return next
}

// settled waits for the merges of a library that nobody else has yet, so that searches of changes cannot pile them up.
func (l library) settled() library {
	for locale, x := range l.byLocale {
		l.byLocale[locale] = x.Settled()
	}
	return l
}

// update is what has to change in one index.
type update struct {
	remove []string
	add    []index.Document
}

// plan returns a library for s that still has the indexes of l, and what has to change in them, by locale.
func (l library) plan(s *snapshot.Snapshot, changes []snapshot.EntryChange) (library, map[string]*update) {
	next := library{l.who, map[string]index.Index{}, s.Schema, l.covered}
	maps.Copy(next.byLocale, l.byLocale)
	if next.schema != l.schema {
		next.covered = coverageOf(s.Schema)
	}
	updates := map[string]*update{}
	updateOf := func(e *snapshot.Entry) *update {
		if updates[e.Locale] == nil {
			updates[e.Locale] = &update{}
		}
		return updates[e.Locale]
	}
	for _, change := range changes {
		old, e := change.Old, change.New
		was, now := l.who.textOf(old), l.who.textOf(e)
		if was == now && (was == nil || l.readingOf(old) == next.readingOf(e)) {
			continue
		}
		if was != nil {
			u := updateOf(old)
			u.remove = append(u.remove, old.ID)
		}
		if now != nil {
			u := updateOf(e)
			if u.add == nil && len(updates) == 1 && l.who == everyone { // most sites have one locale, and few drafts
				u.add = make([]index.Document, 0, len(changes))
			}
			u.add = append(u.add, next.document(e, now))
		}
	}
	return next, updates
}

// reading is all but an entry's text that decides how it is indexed.
type reading struct {
	coverage [sha256.Size]byte
	names    [4]string
}

func (l library) readingOf(e *snapshot.Entry) reading {
	return reading{l.covered[e.Collection].digest, [...]string{e.ID, e.Collection, e.Locale, e.Place().Ext}}
}

func (l library) document(e *snapshot.Entry, text *codec.Document) index.Document {
	read := l.covered[e.Collection].readerOf(e.Path, text)
	return index.Document{ID: e.ID, Collection: e.Collection, Stamp: l.stamp(e, text), Source: text, Read: read}
}

// stamp names a text by the blobs that it is made from, and so need not load it.
func (l library) stamp(e *snapshot.Entry, text *codec.Document) index.Stamp {
	how, file := l.readingOf(e), e.FileRevision().Hash()
	facts := append(append(make([]byte, 0, 256), how.coverage[:]...), file[:]...)
	facts = binary.AppendUvarint(facts, uint64(text.Size())) // a blob may point to Git LFS, which may lack the file
	for _, name := range how.names {
		facts = append(append(facts, name...), 0)
	}
	facts = append(facts, l.who...)
	if l.who == editors {
		draft := e.DraftRevision().Hash()
		facts = append(facts, draft[:]...)
	}
	digest := sha256.Sum256(facts)
	return index.Stamp(digest[:])
}

// indexes returns those of a locale; "" is all.
func (l library) indexes(locale string) (found []index.Index) {
	for _, x := range l.byLocale {
		if locale == "" || strings.EqualFold(x.Locale, locale) {
			found = append(found, x)
		}
	}
	return found
}
