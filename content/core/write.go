package core

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/history"
)

// Request says who writes, with which tool and where.
type Request struct {
	Caller *access.Caller
	Tool   string
	// Change is as for [Site.View].
	Change string
	// Message is the caller's own for the commit, if any.
	Message string
	// Long says that planning can take seconds, and so should not hold up the commit queue.
	Long bool
}

// Write runs plan in the commit queue, against the site as it is at the moment
// of commit, and makes its edits one commit: on the live branch for a direct
// caller, and on a change for any other or if that branch is protected. It
// returns once that is durable.
func Write[Out any](ctx context.Context, s *Site, request Request, plan func(*Tx) (Reply[Out], error)) (out Out, change *Change, err error) {
	var outcome *planned[Out]
	var after *View
	var opened bool
	if err := s.RequireWriter(); err != nil {
		return out, nil, err
	}
	ahead := planAhead(s, request, plan)
	err = s.fenced(ctx, func(branches *repo.Tx) error {
		at := s.momentOf(branches.Branches())
		view, err := s.viewAt(at, request.Caller, request.Change)
		if err != nil {
			return err
		}
		tx := newTx(view, request)
		outcome = ahead.movedTo(tx)
		if outcome == nil {
			outcome = planOn(tx, plan)
		}
		branches.RelyOn(tx.basis...)
		if outcome.err != nil {
			return outcome.err
		}
		after, err = s.commit(branches, at, tx, request)
		opened = err == nil && view.Change == nil && after.Change != nil
		return err
	})
	if err != nil {
		return out, nil, Explain("", err)
	}
	if opened {
		after.Change.Notice = s.noticeOnOpening(ledger.ID(after.Change.ID))
		err := s.Ledger.Note(ledger.ID(after.Change.ID), func(r *ledger.Record) {
			r.App = request.Caller.App
			r.Direct, r.Head = !outcome.tx.reviewed, cmp.Or(r.Head, after.Branch.Head().String())
		})
		if err != nil { // the branch stands without it
			s.Log.Warn("could not record a change", "change", after.Change.ID, "error", err)
		}
	}
	outcome.tx.runEffects()
	out, err = outcome.reply(after)
	return out, after.Change, err
}

// commit makes the commit of tx and returns the view after it.
func (s *Site) commit(branches *repo.Tx, at *moment, tx *Tx, request Request) (*View, error) {
	name, state := s.Branch, at.live.State
	var was, id ledger.ID
	if tx.Change != nil {
		was = ledger.ID(tx.Change.ID)
	}
	id = was
	if id == "" && (tx.reviewed || !s.WritesDirectly(tx.Caller)) {
		if err := s.RequireRoomForChange(tx.Caller.Name); err != nil {
			return nil, err
		}
		id = s.nextChange(at, tx.Caller.Name)
	}
	edits, err := tx.edits, error(nil)
	switch {
	case len(edits) == 0:
	case id == "":
		edits, err = tx.withoutHandEdits(state)
	default:
		name = BranchOf(id)
		state, err = s.branchFor(at, tx, id)
	}
	if err != nil {
		return nil, err
	}
	next, err := state.Commit(tx.note(request), edits)
	if err != nil {
		return nil, err
	}
	if next == state {
		return s.viewOf(at, tx.Caller, was)
	}
	if err := branches.Update(name, next); err != nil {
		return nil, err
	}
	return s.viewOf(s.momentOf(branches.Branches()), tx.Caller, id)
}

// branchFor returns the State of the change that the edits of tx apply to. They
// were made to the view, so where that has the live branch's work in a file,
// the change first takes the live branch in.
func (s *Site) branchFor(at *moment, tx *Tx, id ledger.ID) (*history.State, error) {
	live, branch := at.live.State, tx.Branch
	if branch == nil || (live.Includes(branch) && len(branch.HandEdited()) == 0) { // nothing is written yet
		branch = live.Committed()
	}
	for _, file := range tx.basis {
		if !live.HandEdit(file).IsZero() || !branch.HandEdit(file).IsZero() {
			return nil, wouldCarry(file, "a change")
		}
	}
	if !slices.ContainsFunc(tx.edits, func(e history.Edit) bool { return branch.Visible(e.Path) != tx.Start.State.Visible(e.Path) }) &&
		!slices.ContainsFunc(tx.Conflicts, func(c Conflict) bool { return slices.Contains(tx.basis, c.Path) }) {
		return branch, nil
	}
	merge := &FileMerge{}
	merged, err := branch.Merge(live, s.Note(tx.Caller, "change_sync", "Merge "+s.Branch+" into "+BranchOf(id)), merge.IntoChange)
	if err != nil {
		return nil, err
	}
	return merged, tx.ConflictFault(NameEntries(merge.Conflicts, tx.Start, at.live))
}

// DryRun runs plan as a write at the given time to a snapshot that no branch
// need have, and returns its edits. Nothing is committed, so it is safe on any goroutine.
func (s *Site) DryRun(on *snapshot.Snapshot, caller *access.Caller, at time.Time, plan func(*Tx) error) ([]history.Edit, error) {
	tx := &Tx{View: View{Snapshot: on, Site: s, Caller: caller, Main: on}, Start: on, Now: at, offWriter: true, places: map[string]int{}}
	err := plan(tx)
	return tx.edits, Explain("", err)
}
