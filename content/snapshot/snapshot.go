// Package snapshot is a site as one branch has it at one moment: settings,
// schema and entries, parsed and indexed. A Snapshot never changes, so reads
// take no lock. It is a function of Git's state alone, and each is made from
// the last at the cost of what changed.
package snapshot

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/btree"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// Snapshot is safe on any goroutine.
type Snapshot struct {
	State *history.State
	*Schema

	entries btree.Map[string, *Entry]
	claims  btree.Map[string, *claim]
	// lookup holds keys made by [key], each ending in an entry's id.
	lookup btree.Map[string, struct{}]

	derived sync.Map // what Derive has worked out for this snapshot, by name
	lineage *lineage
}

// Kinds of key in Snapshot.lookup.
const (
	byPath       = "p" // folded path
	bySlug       = "s" // collection, folded slug, locale
	byFormerSlug = "f" // likewise
	byGroup      = "g" // translation group, if not the entry's own id
	byClaim      = "c" // path that a claim speaks of
	byProblem    = "x"
	bySchedule   = "t" // scheduled time
)

const keySeparator = "\x00"

func key(parts ...string) string { return strings.Join(parts, keySeparator) }

// ids yields the ids of the keys that start with prefix.
func (s *Snapshot) ids(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		s.lookup.Ascend(prefix, func(k string, _ struct{}) bool {
			return strings.HasPrefix(k, prefix) && yield(k[strings.LastIndex(k, keySeparator)+1:])
		})
	}
}

func (s *Snapshot) find(prefix string) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for id := range s.ids(prefix) {
			if !yield(s.Entry(id)) {
				return
			}
		}
	}
}

func (s *Snapshot) keysOf(e *Entry) []string {
	if e == nil {
		return nil
	}
	keys := []string{key(byPath, schema.FoldName(e.Path), e.ID), key(bySlug, e.Collection, schema.FoldName(e.Slug), e.Locale, e.ID)}
	if e.Group != e.ID {
		keys = append(keys, key(byGroup, e.Group, e.ID))
	}
	if e.Problem != nil {
		keys = append(keys, key(byProblem, e.Collection, e.ID))
	}
	if e.IsScheduled() {
		const sortable = "2006-01-02T15:04:05.000000000"
		keys = append(keys, key(bySchedule, e.Record.ScheduledAt.UTC().Format(sortable), e.ID))
	}
	for _, path := range e.Record.FormerPaths {
		if place, matched := s.Place(s.Collection(e.Collection), path, e.Locale); matched && place.Slug != "" {
			keys = append(keys, key(byFormerSlug, e.Collection, schema.FoldName(place.Slug), e.Locale, e.ID))
		}
	}
	return keys
}

// isKeyedLike reports whether two versions of an entry surely have the same keys, as after most edits.
func (e *Entry) isKeyedLike(other *Entry) bool {
	return e.Record == other.Record && e.Path == other.Path && e.Trashed == other.Trashed && e.Problem == other.Problem
}

// Entry returns the entry with that id, trashed or not, or nil.
func (s *Snapshot) Entry(id string) *Entry {
	e, _ := s.entries.Get(id)
	return e
}

// Count is the number of entries, with those in the trash.
func (s *Snapshot) Count() int { return s.entries.Len() }

// Entries yields every entry, with those in the trash.
func (s *Snapshot) Entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) { s.entries.Scan(func(_ string, e *Entry) bool { return yield(e) }) }
}

// In yields the entries of a collection, with those in the trash.
func (s *Snapshot) In(collection string) iter.Seq[*Entry] { return s.find(key(bySlug, collection, "")) }

// WithSlug yields, by locale, the entries whose slug is the given one but for
// case and Unicode form.
func (s *Snapshot) WithSlug(collection, slug string) iter.Seq[*Entry] {
	return s.find(key(bySlug, collection, schema.FoldName(slug), ""))
}

// WithSlugPrefix is WithSlug for slugs that start with prefix.
func (s *Snapshot) WithSlugPrefix(collection, prefix string) iter.Seq[*Entry] {
	return s.find(key(bySlug, collection, schema.FoldName(prefix)))
}

// WithFormerSlug is WithSlug for slugs that entries were renamed from.
func (s *Snapshot) WithFormerSlug(collection, slug string) iter.Seq[*Entry] {
	return s.find(key(byFormerSlug, collection, schema.FoldName(slug), ""))
}

// WithPath yields the entries whose Path is the given one but for case and Unicode form.
func (s *Snapshot) WithPath(path string) iter.Seq[*Entry] {
	return s.find(key(byPath, schema.FoldName(path), ""))
}

// Below is WithPath for paths inside a folder.
func (s *Snapshot) Below(folder string) iter.Seq[*Entry] {
	return s.find(key(byPath, schema.FoldName(folder)+"/"))
}

// AtFile returns the entry whose file is at path, or nil.
func (s *Snapshot) AtFile(path string) *Entry {
	for e := range s.WithPath(path) {
		if e.Path == path && e.revisions.file != nil {
			return e
		}
	}
	return nil
}

// Translations returns the entries of a translation group, by locale.
func (s *Snapshot) Translations(group string) []*Entry {
	members := slices.Collect(s.find(key(byGroup, group, "")))
	if first := s.Entry(group); first != nil && first.Group == group {
		members = append(members, first)
	}
	slices.SortFunc(members, func(a, b *Entry) int { return strings.Compare(a.Locale, b.Locale) })
	return members
}

// Scheduled yields the entries for which IsScheduled holds, earliest first.
func (s *Snapshot) Scheduled() iter.Seq[*Entry] { return s.find(key(bySchedule, "")) }

// Unreadable yields the entries of a collection that have a Problem.
func (s *Snapshot) Unreadable(collection string) iter.Seq[*Entry] {
	return s.find(key(byProblem, collection, ""))
}
