package snapshot

import (
	"sync"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
)

// maxDerived bounds how many derived values are kept up to date.
const maxDerived = 256

// lineage is shared by the snapshots of one site. It keeps each derived value
// as last worked out, for whichever snapshot that was.
type lineage struct {
	mu   sync.Mutex
	last map[any]*lastDerived
}

type lastDerived struct {
	mu       sync.Mutex
	snapshot *Snapshot
	value    any
}

func (l *lineage) slot(name any) *lastDerived {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last[name] == nil {
		if l.last == nil || len(l.last) == maxDerived {
			l.last = map[any]*lastDerived{}
		}
		l.last[name] = &lastDerived{}
	}
	return l.last[name]
}

// Derive returns an index or other value that is a function of the snapshot,
// working it out on first use. name is any comparable value, of a type private
// to the caller. update gets the value for another snapshot, on any branch and
// older or newer, and must not change it; from is nil if there is none yet.
func Derive[T any](s *Snapshot, name any, update func(from *Snapshot, was T) T) T {
	if value, known := s.derived.Load(name); known {
		return value.(T)
	}
	last := s.lineage.slot(name)
	last.mu.Lock()
	defer last.mu.Unlock()
	if value, known := s.derived.Load(name); known {
		return value.(T)
	}
	from := last.snapshot
	was, _ := last.value.(T)
	last.snapshot, last.value = nil, nil // if the older one's texts are gone and update panics, the next call starts afresh
	value := update(from, was)
	last.snapshot, last.value = s, value
	s.derived.Store(name, value)
	return value
}

// EntryChange is an entry in two snapshots; either side may be nil.
type EntryChange struct{ Old, New *Entry }

// EntriesChanged lists the entries that differ between two snapshots. It goes by
// files, so it misses those that differ only because the Schema does.
func EntriesChanged(from, to *Snapshot) []EntryChange {
	var ids []string
	addAt := func(path string) {
		for _, s := range [...]*Snapshot{from, to} {
			if e := s.AtFile(path); e != nil {
				ids = append(ids, e.ID)
			}
		}
	}
	for _, path := range history.Changed(from.State, to.State) {
		id := SidecarID(path)
		if id == "" {
			addAt(path)
			continue
		}
		ids = append(ids, id)
		for _, s := range [...]*Snapshot{from, to} { // a claim takes its file from another id
			if e := s.Entry(id); e != nil {
				addAt(e.Path)
			}
		}
	}
	var changes []EntryChange
	for _, id := range sorted.Distinct(ids) {
		if change := (EntryChange{from.Entry(id), to.Entry(id)}); change.Old != change.New {
			changes = append(changes, change)
		}
	}
	return changes
}

// fileName names the decoded form of one file, among derived values.
type fileName[T any] struct{ path string }

type decodedFile[T any] struct {
	revision *history.Revision
	value    *T
	problem  *Problem
}

// Decoded returns one of Galley's own YAML files as a struct, which the caller
// must not change; a missing file is the zero struct. If the file cannot be
// read, the struct is its last version that could.
func Decoded[T any](s *Snapshot, path string) (*T, *Problem) {
	file := Derive(s, fileName[T]{path}, func(_ *Snapshot, was *decodedFile[T]) *decodedFile[T] {
		now := &decodedFile[T]{revision: s.State.Latest(path)}
		if was != nil && was.revision == now.revision {
			return was
		}
		now.value, now.problem = LastGood(s.State, now.revision, func(*T) error { return nil })
		if now.value == nil {
			now.value = new(T)
		}
		return now
	})
	return file.value, file.problem
}
