package remote

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

func (r *round) push(ctx context.Context, id ledger.ID, isDue bool) error {
	record, _ := r.site.Ledger.Get(id)
	name, branch := core.BranchOf(id), r.site.OpenBranch(id)
	if branch == nil || !isDue || branch.Head().String() == record.Pushed {
		return nil
	}
	if edits, err := branch.ChangesSince(r.site.Live().State); err != nil || (len(edits) == 0 && record.Pushed == "") {
		return err
	}
	held, err := r.service.Held(record, branch)
	if err != nil || len(held) > 0 {
		if err == nil && r.warned[name] != branch.Head() {
			r.warned[name] = branch.Head()
			r.site.Log.Warn("a change adds code, and waits for `galley change allow`", "change", id, "path", held[0].Path)
		}
		return err
	}
	theirs := r.offeredHeads[name]
	if !theirs.IsZero() && !branch.Contains(theirs) && theirs.String() != record.Superseded {
		return troubled(Rejected, "%s has been rewritten here, and Galley forces no push. Push it with Git, or close the change.", name)
	}
	if err := r.withLarge(ctx, branch.Head(), cmp.Or(theirs, r.heads[r.site.Branch]), r.offered.PushLarge); err != nil {
		return err
	}
	if err := r.offered.Swap(ctx, name, theirs, branch.Head()); err != nil {
		return fmt.Errorf("push %s: %w", name, withRemedy(err))
	}
	r.watchlist.update(id, func(w *watched) { w.pushedAt = r.site.Now() })
	return r.site.Ledger.Update(id, func(record *ledger.Record) { record.Pushed = branch.Head().String() })
}

// tidy closes the pull request of a change that has ended, and deletes its
// remote branch unless that has commits which the change never had.
func (r *round) tidy(ctx context.Context, record ledger.Record) error {
	name := core.BranchOf(record.ID)
	if record.Ending == ledger.Merged && !r.sweeps {
		return nil // a forge takes a moment to notice a merge that was pushed
	}
	if r.forge != nil && record.Pull.Number != 0 {
		if err := r.mirrorThreads(ctx, record.ID); err != nil { // an outage stops the next call too, so this is tried again
			r.site.Log.Warn("could not post the last comments of a change", "change", record.ID, "error", err)
		}
		if err := r.ask(ctx, func(ctx context.Context) error { return r.forge.Close(ctx, record.Pull.Number) }); err != nil {
			return err
		}
	}
	if theirs := r.offeredHeads[name]; theirs.String() == record.Pushed {
		if err := r.offered.Swap(ctx, name, theirs, odb.Hash{}); err != nil {
			r.site.Log.Warn("could not delete a remote branch", "branch", name, "error", err)
		}
	}
	return r.site.Ledger.Update(record.ID, func(record *ledger.Record) { record.Pushed = "" })
}

var workflowRefusal = regexp.MustCompile(`refusing to allow .* to create or update workflow`)

// withRemedy adds what to do about refused credentials, or a push that GitHub refused for a file in .github/workflows.
func withRemedy(err error) error {
	if err == nil {
		return nil
	}
	if strings.Contains(err.Error(), "could not read Username") { // Git would ask, since what it had was refused
		return fmt.Errorf("%w. The remote wants credentials, or refuses those that it got: check GALLEY_FORGE_TOKEN", err)
	}
	if !workflowRefusal.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf(`%w. Give Galley's token or app the permission "Workflows" (a classic token: the scope "workflow"), `+
		"or push these commits once yourself", err)
}

// withLarge runs transfer if the commit head has Git LFS files that since, which may be zero, lacks.
func (r *round) withLarge(ctx context.Context, head, since odb.Hash, transfer func(context.Context, odb.Hash) error) error {
	if head == since || head.IsZero() {
		return nil
	}
	var states [2]*history.State
	err := r.site.Move(ctx, func(m *core.Move) (err error) {
		states[0], err = m.Load(since)
		if err == nil {
			states[1], err = m.Load(head)
		}
		return err
	})
	if err != nil || !slices.ContainsFunc(odb.Diff(states[0].Tree(), states[1].Tree()), func(d odb.Difference) bool {
		return !d.New.Hash.IsZero() && states[1].Rule(d.Path).LFS
	}) {
		return err
	}
	return as(Unreachable, transfer(ctx, head))
}
