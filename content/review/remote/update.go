package remote

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// unblock merges the live branch into a submitted change that the forge cannot
// merge as it is, and reports whether it did. A true conflict is left to the author.
func (r *round) unblock(ctx context.Context, id ledger.ID, pull *forge.PullRequest) (merged bool, err error) {
	record, _ := r.site.Ledger.Get(id)
	if pull == nil || pull.Draft || pull.HeadSHA != record.Pushed {
		return false, nil
	}
	isBehind, err := r.isHeldBehind(ctx, record, pull)
	conflicts := pull.Mergeable != nil && !*pull.Mergeable
	if err != nil || (!isBehind && !conflicts) {
		return false, err
	}
	var next *history.State
	err = r.site.Move(ctx, func(m *core.Move) error {
		next = nil
		live, branch := m.Live().State, m.OpenBranch(id)
		if branch == nil || branch.Head().String() != record.Pushed || live.Head().String() != r.memo.Agreed {
			return nil
		}
		if branch.Includes(live) || (!isBehind && !overlap(live, branch)) {
			return nil
		}
		merge := &core.FileMerge{}
		note := r.site.Note(nil, "sync", "Merge "+r.site.Branch+" into "+core.BranchOf(id))
		joined, err := branch.Merge(live, note, merge.IntoChange)
		if err != nil || len(merge.Conflicts) > 0 {
			return err
		}
		next = joined
		return m.Update(core.BranchOf(id), next)
	})
	if err != nil || next == nil {
		return false, err
	}
	return true, r.site.Ledger.Update(id, func(now *ledger.Record) { now.NoteUpdate(record.Pushed, next.Head().String()) })
}

// isHeldBehind reports whether being behind keeps a change from a merge that someone wants now.
// Each update costs a build, so a change that is not approved, or not due, is left behind.
func (r *round) isHeldBehind(ctx context.Context, record ledger.Record, pull *forge.PullRequest) (bool, error) {
	switch {
	case r.watchlist.get(record.ID).needsLive == record.Pushed:
		return true, nil
	case !pull.Behind || record.MergeAt.After(r.site.Now()):
		return false, nil
	case record.Approval.Head == record.Pushed:
		return true, nil
	case !r.forge.Affords(forge.Awaited):
		return false, nil
	}
	feedback, err := answerTo(ctx, r, r.forge.Feedback, pull.Number)
	return len(approvalsOf(record, &feedback)) > 0 && len(feedback.ChangesRequested) == 0, err
}

// overlap reports whether both have changed a file. Without that, a forge's "not mergeable" only means that it is still looking.
func overlap(live, branch *history.State) bool {
	edits, err := branch.ChangesSince(live)
	return err == nil && slices.ContainsFunc(edits, func(d odb.Difference) bool { return live.Tree().File(d.Path) != d.Old })
}
