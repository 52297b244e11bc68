package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/transport"
)

// maxPushes is how often one round merges and pushes again when others push first.
const maxPushes = 4

func (r *round) fetch(ctx context.Context) (err error) {
	if r.memo.Agreed == "" { // what Git last fetched is what a rewrite would undo
		known, err := r.origin.Heads(ctx)
		if head := known[r.site.Branch]; err == nil && r.site.Live().State.Contains(head) {
			err = r.remember(func(m *Memo) { m.Agreed = head.String() })
		}
		if err != nil {
			return err
		}
	}
	r.fetchedAt = time.Now()
	prefixes := []string{r.site.Branch}
	if r.offered == r.origin {
		prefixes = append(prefixes, core.ChangesFolder)
	}
	r.heads, err = r.origin.Fetch(ctx, prefixes...)
	r.offeredHeads = r.heads
	if err == nil && r.offered != nil && r.offered != r.origin {
		r.offeredHeads, err = r.offered.Fetch(ctx, core.ChangesFolder)
	}
	return as(Unreachable, withRemedy(err))
}

// syncLive takes in the remote's live branch, and pushes what that lacks.
func (r *round) syncLive(ctx context.Context, mayPush bool) error {
	for attempt := 1; ; attempt++ {
		if err := r.takeLive(ctx); err != nil || !mayPush {
			return err
		}
		head, theirs := r.site.Live().State.Head(), r.heads[r.site.Branch]
		if head == theirs || r.offered != r.origin || (r.memo.Rules.Protected && !theirs.IsZero()) {
			return nil
		}
		if err := r.withLarge(ctx, head, theirs, r.origin.PushLarge); err != nil {
			return err
		}
		err := r.origin.Push(ctx, r.site.Branch, head)
		if err == nil {
			r.heads[r.site.Branch] = head
			return r.remember(func(m *Memo) { m.Agreed = head.String() })
		}
		rejected, isRejected := errors.AsType[*transport.RejectedError](err)
		switch {
		case !isRejected || attempt == maxPushes || (!rejected.Moved && !rejected.Protected):
			return as(Unreachable, withRemedy(err))
		case rejected.Protected:
			r.refusesPushes = true
			err = r.remember(func(m *Memo) { m.Rules.Protected = true })
		default:
			err = r.fetch(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// takeLive makes the live branch contain the remote's.
func (r *round) takeLive(ctx context.Context) error {
	branch, live := r.site.Branch, r.site.Live().State
	head := r.heads[branch]
	switch {
	case head.IsZero() && r.offered == r.origin && r.memo.Agreed == "":
		return nil // the first push makes it
	case head.IsZero():
		return troubled(Rewritten, "The remote has no branch %s. Push it there with Git if it should.", branch)
	case head.String() == r.memo.Agreed && (head == live.Head() || (r.memo.Rules == core.Rules{} && live.Contains(head))):
		return nil
	}
	if err := r.withLarge(ctx, head, live.Head(), r.origin.FetchLarge); err != nil {
		return err
	}
	// A commit that was pushed by hand, and then amended, is known only to the reflog.
	hadHead := r.memo.Rules == core.Rules{} && !live.Contains(head) && r.site.Dir().WasAt(branch, head)
	var rescued ledger.ID
	err := r.site.Move(ctx, func(m *core.Move) error {
		live := m.Live().State
		theirs, err := m.Load(head)
		if err == nil {
			err = core.RequireFormatOf(theirs)
		}
		if err != nil {
			return err
		}
		r.noteShared(live.MergeBase(theirs))
		next, err := r.joined(live.Committed(), theirs, hadHead)
		rescued = ""
		if err != nil || next.Head() == live.Head() {
			return err
		}
		for _, path := range live.HandEdited() {
			if now := next.Tree().File(path); now != live.Tree().File(path) && now != live.Visible(path) {
				return troubled(Waiting, "The remote has changed %s, which has uncommitted edits here. Commit or discard them.", path)
			}
		}
		if r.memo.Rules.Protected && !core.Landed(next, live) {
			rescued = m.NextChange(access.Owner(repo.Person(r.site.Dir()).Name, true).Name)
			err = m.Update(core.BranchOf(rescued), live.Committed())
		}
		return errors.Join(err, m.Update(branch, next))
	})
	if err == nil && rescued != "" {
		r.site.Log.Warn("moved local commits to a change, because the live branch is protected", "change", rescued)
		err = errors.Join(r.service.Trust(rescued, live), r.site.Ledger.Update(rescued, func(record *ledger.Record) { record.Direct = true }))
	}
	if err != nil {
		return err
	}
	return r.remember(func(m *Memo) { m.Agreed = head.String() })
}

// joined returns what the live branch is to become. hadTheirs is set if it was once where the remote's is.
func (r *round) joined(live, theirs *history.State, hadTheirs bool) (*history.State, error) {
	branch, agreed, isReplica := r.site.Branch, plumbing.NewHash(r.memo.Agreed), r.memo.Rules.Writer != ""
	switch {
	case !isReplica && !live.Includes(theirs) && (hadTheirs || (theirs.Contains(agreed) && !live.Contains(agreed))):
		return nil, r.rewrittenHere(live, theirs, !hadTheirs && theirs.Head() != agreed)
	case theirs.Includes(live), isReplica && live.Head() == agreed:
		return theirs, nil
	case isReplica:
		return nil, troubled(Conflict, "This replica's %s has commits of its own. Drop them with `git reset --hard %.12s`.%s",
			branch, theirs.Head(), r.worktreeAdvice())
	case live.Parting(theirs) == 0 && !live.Contains(agreed):
		return nil, troubled(Rewritten, "%s here and on the remote have no commit in common, so nothing is pushed. Check that %s is the right repository.", branch, Origin)
	case live.Contains(agreed) && !theirs.Contains(agreed):
		return nil, troubled(Rewritten, "The history of %s on the remote is not the one that this site has, so nothing is pushed. "+
			"To accept it, run `git rebase --onto %s/%[1]s %.12[3]s %[1]s`; to undo it, merge and push with Git.%[4]s",
			branch, Origin, agreed, r.worktreeAdvice())
	case r.memo.Rules.Protected && !theirs.Latest(config.Path).Exists():
		return nil, troubled(Rejected, "%s is protected, and the remote's has no %s yet. Bring in the commit of `galley init` with a pull request of your own.", branch, config.Path)
	case r.memo.Rules.Protected:
		return theirs, nil
	}
	merge := &core.FileMerge{}
	merged, err := live.Merge(theirs, r.site.Note(nil, "sync", "Merge "+Origin+"/"+branch), merge.IntoChange)
	if err == nil && len(merge.Conflicts) > 0 {
		err = troubled(Conflict, "This site and the remote have both changed %s (%d conflicts in all). Run `git merge %s/%s` and commit the result.%s",
			merge.Conflicts[0], len(merge.Conflicts), Origin, branch, r.worktreeAdvice())
	}
	return merged, err
}

// rewrittenHere tells of pushed commits that a person has taken off the live branch.
// hasNewer is set if others have pushed since, whose commits a forced push must not take along.
func (r *round) rewrittenHere(live, theirs *history.State, hasNewer bool) error {
	branch := r.site.Branch
	drop := fmt.Sprintf("run `git push --force-with-lease=%s:%.12s %s %[1]s`", branch, theirs.Head(), Origin)
	last := theirs.Head()
	if hasNewer {
		last = plumbing.NewHash(r.memo.Agreed)
		newer := fmt.Sprintf("%.12s..%.12s", r.memo.Agreed, theirs.Head())
		take := "`git cherry-pick " + newer + "`"
		if hasMergeSince(theirs, last) { // which may have edits of its own
			take = "`git diff --binary " + newer + " | git apply --3way` and `git commit`, which makes them one commit of yours"
		}
		drop = "first take the remote's newer commits with " + take + ", then " + drop
	}
	return troubled(Rewritten, "An amend, reset or rebase has taken commits off %s here that the remote has, so nothing is pushed or merged. "+
		"They may include other people's: `git log %.12[5]s..%.12[6]s` lists them. "+
		"To drop them there too, %[2]s, and have every other clone drop them, or its next push brings them back; "+
		"to take them back, run `git merge %[3]s/%[1]s`.%[4]s", branch, drop, Origin, r.worktreeAdvice(), live.Head(), last)
}

func hasMergeSince(branch *history.State, commit odb.Hash) bool {
	for c := range branch.Commits() {
		if c.Hash == commit || len(c.Parents) > 1 {
			return c.Hash != commit
		}
	}
	return false
}

// worktreeAdvice follows a Git command that needs files. It is "" in a checkout.
func (r *round) worktreeAdvice() string {
	if r.site.Dir().Work != "" {
		return ""
	}
	return " This repository is bare, so run `git worktree add ../fix " + r.site.Branch + "` in it first, " +
		"work in that folder, and end with `git worktree remove ../fix`."
}
