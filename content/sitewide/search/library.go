package search

import (
	"maps"
	"reflect"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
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
	covered map[string]*coverage
}

// Names of derived values. Changes have their own, so that the live branch never pays for them.
type (
	liveLibrary   struct{}
	changeLibrary struct{}
)

func libraryOfLive(s *snapshot.Snapshot) library {
	return snapshot.Derive(s, liveLibrary{}, func(from *snapshot.Snapshot, was library) library {
		return was.advance(s, snapshot.EntriesToCompare(from, s))
	})
}

// libraryOf starts a change's library from the nearer of the live one and that of the last change searched.
func libraryOf(v *core.View) library {
	if v.Snapshot == v.Main {
		return libraryOfLive(v.Main)
	}
	live := libraryOfLive(v.Main)
	return snapshot.Derive(v.Snapshot, changeLibrary{}, func(from *snapshot.Snapshot, was library) library {
		own := snapshot.EntriesToCompare(v.Main, v.Snapshot)
		if from != nil && from.Schema == v.Schema {
			if since := snapshot.EntriesToCompare(from, v.Snapshot); len(since) < len(own) {
				return was.advance(v.Snapshot, since)
			}
		}
		return live.advance(v.Snapshot, own)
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

// advance returns the library of s, reading only the texts that are new to it.
func (l library) advance(s *snapshot.Snapshot, changes []snapshot.EntryChange) library {
	next := library{shelves: map[shelf]index.Index{}, covered: coverageOf(s.Schema)}
	maps.Copy(next.shelves, l.shelves)
	coveredAsBefore := map[string]bool{}
	for slug, covered := range next.covered {
		coveredAsBefore[slug] = reflect.DeepEqual(covered, l.covered[slug])
	}
	type update struct {
		remove []string
		add    []index.Document
	}
	updates := map[shelf]update{}
	for _, change := range changes {
		old, e := change.Old, change.New
		readAlike := old != nil && e != nil && old.Collection == e.Collection && old.Locale == e.Locale && old.Place.Ext == e.Place.Ext && coveredAsBefore[e.Collection]
		for who, was := range textsOf(old) {
			now := textsOf(e)[who]
			if readAlike && was != nil && now != nil && was == now {
				continue
			}
			if was != nil {
				at := shelf{audience(who), old.Locale}
				updates[at] = update{append(updates[at].remove, old.ID), updates[at].add}
			}
			if now != nil {
				at, covered := shelf{audience(who), e.Locale}, next.covered[e.Collection]
				read := func() (string, []string) { return covered.texts(s.Schema, now) }
				updates[at] = update{updates[at].remove, append(updates[at].add, index.Document{ID: e.ID, Collection: e.Collection, Source: now, Read: read})}
			}
		}
	}
	for at, u := range updates {
		x := next.shelves[at]
		x.Locale = at.locale
		next.shelves[at] = x.Update(u.remove, u.add)
	}
	return next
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
