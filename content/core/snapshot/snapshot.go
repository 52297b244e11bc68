// Package snapshot is a site as one branch has it at one moment: settings,
// schema and entries, parsed and indexed. A Snapshot never changes, so reads
// take no lock. It is a function of Git's state alone, and each is made from
// the last at the cost of what changed.
package snapshot

import (
	"iter"
	"sync"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
)

// Snapshot is safe on any goroutine.
type Snapshot struct {
	State *history.State
	*Schema
	// Generator is never nil. Whenever its rules change, so does the Schema pointer.
	Generator *generator.Site

	entries sorted.Map[*Entry]
	lookups [lookups]sorted.Pairs
	claims  sorted.Map[*claim]
	// claimants finds claims by the path that they speak of.
	claimants sorted.Pairs

	derived sync.Map // what Derive has worked out for this snapshot, by name
	lineage *lineage
	parses  *Parses // only while Open runs
}

// Entry returns the entry with that id, trashed or not, or nil.
func (s *Snapshot) Entry(id string) *Entry { return s.entries.Get(id) }

// Count is the number of entries, with those in the trash.
func (s *Snapshot) Count() int { return s.entries.Len() }

// Entries yields every entry, with those in the trash.
func (s *Snapshot) Entries() iter.Seq[*Entry] { return s.entries.Values("") }
