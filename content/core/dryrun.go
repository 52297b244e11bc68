package core

import (
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// DryRun runs plan as a write at the given time to a snapshot that no branch
// need have, and returns its edits. Nothing is committed, so it is safe on any goroutine.
func (s *Site) DryRun(on *snapshot.Snapshot, caller *access.Caller, at time.Time, plan func(*Tx) error) ([]history.Edit, error) {
	tx := &Tx{View: View{Snapshot: on, Site: s, Caller: caller, Main: on}, Start: on, Now: at, offWriter: true, places: map[string]int{}}
	err := plan(tx)
	return tx.edits, Explain("", err)
}

// Names returns the display names of the site's owners, by id. The caller must not change them.
func Names(s *snapshot.Snapshot) map[string]string {
	known, _ := snapshot.Decoded[people](s, PeoplePath)
	return known.Names
}

// PutNames replaces the display names of the site's owners.
func (tx *Tx) PutNames(names map[string]string) error { return PutYAML(tx, PeoplePath, &people{names}) }
