package remote

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/transport"
)

func (r *round) syncChanges(ctx context.Context, mayPush bool) {
	r.ok(r.service.Settle(ctx))
	if r.sweeps {
		r.ok(r.listUpdates(ctx))
	}
	for _, branch := range slices.Sorted(maps.Keys(r.offeredHeads)) {
		if id := core.ChangeOn(branch); id != "" {
			r.ok(r.adopt(ctx, id))
		}
	}
	for _, id := range r.service.IDs() {
		var err error
		record, _ := r.site.Ledger.Get(id)
		if branch := r.site.OpenBranch(id); branch != nil && r.needsLook(record, branch) {
			if !r.keepUp(ctx) {
				return
			}
			err = r.syncChange(ctx, record, mayPush)
		} else if record.Ending != "" && record.Pushed != "" && mayPush {
			err = r.tidy(ctx, record)
		}
		if rejected, is := errors.AsType[*transport.RejectedError](err); is && rejected.Moved {
			r.again = true
		} else if err != nil && (r.site.OpenBranch(id) != nil || record.Ending != "") { // or it has ended meanwhile
			r.ok(err)
		}
	}
}

func (r *round) needsLook(record ledger.Record, branch *history.State) bool {
	hasMoved := r.offeredHeads[core.BranchOf(record.ID)] != plumbing.NewHash(record.Pushed)
	return hasMoved || r.unposted(record) != "" || r.isAskedFor(record.ID) || r.isDue(record, branch) || (r.sweeps && r.sweepReads(record, branch))
}

// adopt takes up a remote branch that the ledger does not know to be there, as in a fresh clone.
func (r *round) adopt(ctx context.Context, id ledger.ID) error {
	name := core.BranchOf(id)
	head := r.offeredHeads[name]
	r.site.Ledger.Reserve(id)
	if record, _ := r.site.Ledger.Get(id); record.Pushed != "" || record.Ending != "" || r.passedOver[name] == head {
		return nil
	}
	pull, err := r.findPull(ctx, id)
	if err != nil {
		return err
	}
	var theirs *history.State
	isOpen := false
	err = r.site.Move(ctx, func(m *core.Move) (err error) {
		theirs, err = m.Load(head)
		if err != nil {
			return err
		}
		isOpen = m.Branches()[name] != nil
		if isOpen || (pull != nil && pull.State != forge.Open) || core.Landed(m.Live().State, theirs) {
			return nil
		}
		isOpen = true
		return m.Update(name, theirs)
	})
	if err != nil || !isOpen {
		if err == nil {
			r.passedOver[name] = head
		}
		return err
	}
	if err := errors.Join(r.withLarge(ctx, head, r.site.Live().State.Head(), r.offered.FetchLarge), r.service.Trust(id, theirs)); err != nil {
		return err
	}
	return r.notePull(id, head, pull)
}

func (r *round) syncChange(ctx context.Context, record ledger.Record, mayPush bool) error {
	id, theirs := record.ID, r.offeredHeads[core.BranchOf(record.ID)]
	if record.Pushed == "" && !theirs.IsZero() {
		return nil // adopt has said why not
	}
	readAt := time.Now()
	pull, forgeErr := r.getPull(ctx, record)
	if forgeErr != nil && theirs.IsZero() { // only the forge can say whether it was merged or closed
		return forgeErr
	}
	// Otherwise pushes go on without the forge. Commits that come after a merge there go on as a new change.
	if ended, err := r.noticeEnd(ctx, record, pull); ended || err != nil {
		return err
	}
	branch := r.site.OpenBranch(id)
	wasDue := branch != nil && r.isDue(record, branch)
	if !theirs.IsZero() && theirs.String() != record.Pushed {
		if err := r.takeReviewers(ctx, record, theirs); err != nil {
			return err
		}
	}
	if !mayPush {
		return forgeErr
	}
	unblocked, unblockErr := r.unblock(ctx, id, pull)
	err := cmp.Or(r.push(ctx, id, wasDue || unblocked), unblockErr, forgeErr)
	if err == nil {
		err = r.present(ctx, id, pull)
	}
	if err == nil {
		err = r.setStatus(ctx, id)
	}
	if err == nil {
		err = r.mirrorThreads(ctx, id)
	}
	if err != nil {
		readAt = time.Time{} // the next sweep comes back to it
	}
	r.noteRead(id, pull, readAt)
	return err
}

// noticeEnd ends a change that was merged or closed on the remote.
func (r *round) noticeEnd(ctx context.Context, record ledger.Record, pull *forge.PullRequest) (ended bool, err error) {
	id, pushed := record.ID, plumbing.NewHash(record.Pushed)
	branch, live := r.site.OpenBranch(id), r.site.Live().State
	switch {
	case branch == nil:
		return true, nil
	case record.Pushed == "":
		return false, nil
	case pull != nil && pull.State == forge.Merged:
		if pull.MergeCommit != "" && !live.Contains(plumbing.NewHash(pull.MergeCommit)) && r.awaits(id) {
			return true, nil
		}
		if head := plumbing.NewHash(pull.HeadSHA); branch.Contains(head) {
			pushed = head
		}
		return true, r.service.NoteMerged(ctx, id, pushed)
	case branch.Head() != pushed && r.service.HasLanded(ctx, record.Pushed):
		return true, r.service.NoteMerged(ctx, id, pushed)
	case pull != nil && pull.State == forge.Closed, pull == nil && r.offeredHeads[core.BranchOf(id)].IsZero():
		if err := r.service.NoteClosed(ctx, id); err != nil {
			return true, err
		}
		return true, r.site.Ledger.Update(id, func(record *ledger.Record) { record.Pushed = "" }) // the remote's branch is its reviewers' to delete
	}
	return false, nil
}

// awaits reports whether to wait for a merge that the live branch does not show
// yet. It was made after this round's fetch, or something holds that branch back.
func (r *round) awaits(id ledger.ID) bool {
	name := core.BranchOf(id)
	if head := r.site.Live().State.Head(); r.awaited[name] != head || len(r.troubles) > 0 {
		r.awaited[name], r.again = head, true
		return true
	}
	return false
}
