package snapshot

import (
	"iter"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// lookup is a way to find entries by a text.
type lookup int

const (
	byPath       lookup = iota // folded path
	bySlug                     // collection, folded slug, locale
	byFormerSlug               // likewise
	byGroup                    // translation group, if not the entry's own id
	byProblem                  // collection
	bySchedule                 // scheduled time
	lookups
)

func slugKey(collection, slug, locale string) string {
	return collection + "\x00" + schema.FoldName(slug) + "\x00" + locale
}

// appendKeys adds the texts by which a lookup finds an entry, which may be nil.
func (s *Snapshot) appendKeys(keys []sorted.Pair, by lookup, e *Entry) []sorted.Pair {
	add := func(text string) { keys = append(keys, sorted.Pair{Text: text, ID: e.ID}) }
	switch {
	case e == nil:
	case by == byPath:
		add(schema.FoldName(e.Path))
	case by == bySlug:
		add(slugKey(e.Collection, e.Slug, e.Locale))
	case by == byFormerSlug:
		for _, path := range e.Record.FormerPaths {
			if place, matched := s.Place(s.Collection(e.Collection), path, e.Locale); matched && place.Slug != "" {
				add(slugKey(e.Collection, place.Slug, e.Locale))
			}
		}
	case by == byGroup && e.Group != e.ID:
		add(e.Group)
	case by == byProblem && e.Problem != nil:
		add(e.Collection)
	case by == bySchedule && e.IsScheduled():
		const sortable = "2006-01-02T15:04:05.000000000"
		add(e.Record.ScheduledAt.UTC().Format(sortable))
	}
	return keys
}

// keepsKeys reports whether both sides surely have the same keys, as after most edits.
func (c EntryChange) keepsKeys() bool {
	return c.Old != nil && c.New != nil && c.Old.Group == c.New.Group &&
		c.Old.Record == c.New.Record && c.Old.Path == c.New.Path && c.Old.Trashed == c.New.Trashed && c.Old.Problem == c.New.Problem
}

// rekeyed returns a lookup after some changes.
func (s *Snapshot) rekeyed(by lookup, changes []EntryChange) sorted.Pairs {
	var was, now []sorted.Pair
	if by == byPath || by == bySlug {
		now = make([]sorted.Pair, 0, len(changes))
	}
	for _, c := range changes {
		if !c.keepsKeys() {
			was, now = s.appendKeys(was, by, c.Old), s.appendKeys(now, by, c.New)
		}
	}
	if slices.Equal(was, now) {
		return s.lookups[by]
	}
	return sorted.Pairs{Set: s.lookups[by].Changed(was, now)}
}

func (s *Snapshot) find(ids iter.Seq[string]) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for id := range ids {
			if !yield(s.Entry(id)) {
				return
			}
		}
	}
}

// In yields the entries of a collection, with those in the trash.
func (s *Snapshot) In(collection string) iter.Seq[*Entry] { return s.WithSlugPrefix(collection, "") }

// WithSlug yields, by locale, the entries whose slug is the given one but for
// case and Unicode form.
func (s *Snapshot) WithSlug(collection, slug string) iter.Seq[*Entry] {
	return s.find(s.lookups[bySlug].Under(slugKey(collection, slug, "")))
}

// WithSlugIn is WithSlug for one locale.
func (s *Snapshot) WithSlugIn(collection, slug, locale string) iter.Seq[*Entry] {
	return s.find(s.lookups[bySlug].With(slugKey(collection, slug, locale)))
}

// WithSlugPrefix is WithSlug for slugs that start with prefix.
func (s *Snapshot) WithSlugPrefix(collection, prefix string) iter.Seq[*Entry] {
	return s.find(s.lookups[bySlug].Under(collection + "\x00" + schema.FoldName(prefix)))
}

// WithFormerSlug is WithSlug for slugs that entries were renamed from.
func (s *Snapshot) WithFormerSlug(collection, slug string) iter.Seq[*Entry] {
	return s.find(s.lookups[byFormerSlug].Under(slugKey(collection, slug, "")))
}

// WithPath yields the entries whose Path is the given one but for case and Unicode form.
func (s *Snapshot) WithPath(path string) iter.Seq[*Entry] {
	return s.find(s.lookups[byPath].With(schema.FoldName(path)))
}

// Below is WithPath for paths inside a folder.
func (s *Snapshot) Below(folder string) iter.Seq[*Entry] {
	return s.find(s.lookups[byPath].Under(schema.FoldName(folder) + "/"))
}

// AtFile returns the entry whose file is at path, or nil.
func (s *Snapshot) AtFile(path string) *Entry {
	for id := range s.lookups[byPath].With(schema.FoldName(path)) {
		if e := s.Entry(id); e.Path == path && e.revisions.file != nil {
			return e
		}
	}
	return nil
}

// Translations returns the entries of a translation group, by locale.
func (s *Snapshot) Translations(group string) []*Entry {
	members := slices.Collect(s.find(s.lookups[byGroup].With(group)))
	if first := s.Entry(group); first != nil && first.Group == group {
		members = append(members, first)
	}
	slices.SortFunc(members, func(a, b *Entry) int { return strings.Compare(a.Locale, b.Locale) })
	return members
}

// Scheduled yields the entries for which IsScheduled holds, earliest first.
func (s *Snapshot) Scheduled() iter.Seq[*Entry] { return s.find(s.lookups[bySchedule].Under("")) }

// Unreadable yields the entries of a collection that have a Problem.
func (s *Snapshot) Unreadable(collection string) iter.Seq[*Entry] {
	return s.find(s.lookups[byProblem].With(collection))
}
