package remote

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// takeReviewers merges in what people have pushed to a change. Where they and
// its author have changed one value, theirs stands.
func (r *round) takeReviewers(ctx context.Context, record ledger.Record, head odb.Hash) error {
	name := core.BranchOf(record.ID)
	if err := r.withLarge(ctx, head, plumbing.NewHash(record.Pushed), r.offered.FetchLarge); err != nil {
		return err
	}
	isSuperseded := record.Pushed != "" && record.Superseded == record.Pushed
	var theirs *history.State
	var merge *core.FileMerge
	err := r.site.Move(ctx, func(m *core.Move) error {
		merge = &core.FileMerge{}
		ours := m.OpenBranch(record.ID)
		pushed, err := m.Load(plumbing.NewHash(record.Pushed))
		if err == nil {
			theirs, err = m.Load(head)
		}
		if err != nil || ours == nil {
			return err
		}
		if len(ours.HandEdited()) > 0 {
			return troubled(Waiting, "%s has new commits on the remote, and uncommitted edits here. Commit or discard them.", name)
		}
		next, note := theirs, r.site.Note(nil, "sync", "Merge the reviewers' commits into "+name)
		if isSuperseded { // theirs stands on commits that the live branch has dropped
			next, err = ours.Replay(pushed, theirs, note, merge.IntoLive)
		} else if !theirs.Includes(pushed) { // they have rebased it, so only what they have not seen goes on top
			next, err = theirs.Replay(pushed, ours, note, merge.IntoChange)
		} else if !theirs.Includes(ours) {
			next, err = ours.Merge(theirs, note, merge.IntoLive)
		}
		if err != nil {
			return err
		}
		return m.Update(name, next)
	})
	if err == nil {
		err = r.service.Trust(record.ID, theirs)
	}
	if err != nil {
		return err
	}
	return r.site.Ledger.Update(record.ID, func(record *ledger.Record) {
		record.Pushed = head.String()
		if isSuperseded {
			record.Superseded = record.Pushed
		}
		if len(merge.Conflicts) > 0 {
			record.Notice = fmt.Sprintf("A reviewer changed %s while you did, and their value stands (%d such in all).", merge.Conflicts[0], len(merge.Conflicts))
		}
	})
}

// unblock merges the live branch into a submitted change that the forge cannot
// merge as it is, and reports whether it did. A true conflict is left to the author.
func (r *round) unblock(ctx context.Context, id ledger.ID, pull *forge.PullRequest) (merged bool, err error) {
	record, _ := r.site.Ledger.Get(id)
	if pull == nil || pull.Draft || pull.Mergeable == nil || *pull.Mergeable || pull.HeadSHA != record.Pushed {
		return false, nil
	}
	err = r.site.Move(ctx, func(m *core.Move) error {
		merged = false
		live, branch := m.Live().State, m.OpenBranch(id)
		if branch == nil || branch.Head().String() != record.Pushed || live.Head().String() != r.memo.Agreed || !overlap(live, branch) {
			return nil
		}
		merge := &core.FileMerge{}
		next, err := branch.Merge(live, r.site.Note(nil, "sync", "Merge "+r.site.Branch+" into "+core.BranchOf(id)), merge.IntoChange)
		if err != nil || len(merge.Conflicts) > 0 {
			return err
		}
		merged = true
		return m.Update(core.BranchOf(id), next)
	})
	return merged, err
}

// overlap reports whether both have changed a file. Without that, a forge's "not mergeable" only means that it is still looking.
func overlap(live, branch *history.State) bool {
	edits, err := branch.ChangesSince(live)
	return err == nil && slices.ContainsFunc(edits, func(d odb.Difference) bool { return live.Tree().File(d.Path) != d.Old })
}
