package snapshot

import (
	"time"

	"github.com/galley-cms/galley/repo/history"
)

// An entry's UpdatedAt, Version and Rev move with its draft. These go by its
// file alone, for callers who may not learn of drafts. The entry must be live.

// LiveUpdatedAt is UpdatedAt for the entry's file.
func (e *Entry) LiveUpdatedAt() time.Time { return e.sinceCreation(e.revisions.file) }

// LiveVersion is Version for the entry's file.
func (e *Entry) LiveVersion() (commits int) {
	for r := e.revisions.file; r != nil; r = r.Prior {
		if r.Seq != history.Uncommitted {
			commits++
		}
	}
	return commits
}

// LiveRev is Rev for the entry's file. A write takes it unless there is a draft, which its reader has not seen.
func (e *Entry) LiveRev() string { return revOf(e.ID, e.revisions.file) }
