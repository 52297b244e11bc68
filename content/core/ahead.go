package core

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// All writes wait for the one that is being planned in the commit queue. So a long one is planned
// on its caller's goroutine, and the queue only checks that what has happened since leaves it right.

// planned is the outcome of running a plan.
type planned[Out any] struct {
	tx    *Tx
	reply Reply[Out]
	err   error
}

func planOn[Out any](tx *Tx, plan func(*Tx) (Reply[Out], error)) *planned[Out] {
	reply, err := plan(tx)
	if err == nil {
		err = tx.Follow()
	}
	for _, edit := range tx.edits {
		tx.RelyOn(edit.Path)
	}
	return &planned[Out]{tx, reply, err}
}

// planAhead returns nil if the write is to be planned in the queue alone.
func planAhead[Out any](s *Site, request Request, plan func(*Tx) (Reply[Out], error)) *planned[Out] {
	if !request.Long {
		return nil
	}
	view, err := s.View(request.Caller, request.Change)
	if err != nil { // the queue finds the same, and says so
		return nil
	}
	tx := newTx(view, request)
	tx.offWriter = true
	return planOn(tx, plan)
}

// movedTo returns the outcome as that of the fresh tx, or nil if it has to be planned again.
func (p *planned[Out]) movedTo(tx *Tx) *planned[Out] {
	if p == nil || !p.tx.holdsIn(&tx.View) {
		return nil
	}
	tx.edits, tx.basis, tx.subjects, tx.effects = p.tx.edits, p.tx.basis, p.tx.subjects, p.tx.effects
	tx.reviewed = p.tx.reviewed
	return &planned[Out]{tx, p.reply, p.err}
}

// holdsIn reports whether the edits are still right for a later view.
func (tx *Tx) holdsIn(later *View) bool {
	if later.Branch != tx.Branch || later.Schema != tx.Start.Schema {
		return false
	}
	since := history.Changed(tx.Start.State, later.State)
	if len(since) == 0 {
		return true
	}
	slices.Sort(since)
	for _, file := range tx.basis {
		if _, changed := slices.BinarySearch(since, file); changed {
			return false
		}
	}
	if tx.Change != nil || !tx.Site.WritesDirectly(tx.Caller) {
		return true // as if those commits to the live branch had come a moment later
	}
	if err := tx.Refresh(); err != nil {
		return false
	}
	return onlyEditsValues(tx.Start, later.Snapshot) && onlyEditsValues(tx.Start, tx.Snapshot)
}

// onlyEditsValues reports whether the step between two snapshots leaves all that another write can
// refer to or collide with: it makes, moves and removes nothing, and touches no unique field.
func onlyEditsValues(from, to *snapshot.Snapshot) bool {
	for _, file := range history.Changed(from.State, to.State) {
		if kind := KindOf(to, file); kind != EntryKind && kind != SettingsKind {
			return false
		}
	}
	for _, change := range snapshot.EntriesChanged(from, to) {
		was, now := change.Old, change.New
		if was == nil || now == nil || was.Path != now.Path || was.Slug != now.Slug || was.Trashed != now.Trashed {
			return false
		}
		if slices.ContainsFunc(to.Collection(now.Collection).Fields, func(f schema.Field) bool { return f.Unique }) {
			return false
		}
	}
	return true
}
