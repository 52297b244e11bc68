package remote

import (
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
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
