package changes

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// step is the states on either side of a [ledger.Merge].
type step struct{ before, after *history.State }

// past is the two sides of an ended change, as they were made from one live snapshot.
type past struct {
	id                  ledger.ID
	head                string
	live, before, after *snapshot.Snapshot
}

// pastView shows a change that has ended over the site as it was then.
func (s *Service) pastView(ctx context.Context, caller *access.Caller, r ledger.Record) (*core.View, error) {
	v := &core.View{Site: s.Site, Caller: caller, Change: core.ChangeOf(r)}
	if kept := s.lastPast.Load(); kept != nil && kept.id == r.ID && kept.live == s.Site.Live() && kept.head == r.Head {
		v.Main, v.Snapshot = kept.before, kept.after
		return v, nil
	}
	merges := r.Merges
	if r.Ending == ledger.Closed {
		merges = []ledger.Merge{{Before: cmp.Or(r.Base, r.Start), After: r.Head}}
	}
	steps, err := s.load(ctx, r.ID, merges)
	if err != nil {
		return nil, err
	}
	after := steps[0].after
	for _, next := range steps[1:] {
		note := s.Site.Note(nil, "change_get", "Parts of "+string(r.ID))
		after, err = after.Replay(next.before, next.after, note, new(core.FileMerge).IntoLive)
		if err != nil {
			return nil, err
		}
	}
	live := s.Site.Live()
	v.Main = live.AdvanceUnder(&live.Config, steps[0].before)
	v.Snapshot = v.Main.AdvanceUnder(&live.Config, after)
	s.lastPast.Store(&past{id: r.ID, head: r.Head, live: live, before: v.Main, after: v.Snapshot})
	return v, nil
}

// load returns at least one step, or a fault.
func (s *Service) load(ctx context.Context, id ledger.ID, merges []ledger.Merge) (steps []step, err error) {
	gone := fault.New(fault.NotFound,
		"The commits of %s are no longer known, so what it changed cannot be told. See `git log`.", id)
	if len(merges) == 0 {
		return nil, gone
	}
	err = s.Site.Move(ctx, func(m *core.Move) error {
		steps = nil
		for _, merge := range merges {
			before, beforeErr := m.Load(plumbing.NewHash(merge.Before))
			after, afterErr := m.Load(plumbing.NewHash(merge.After))
			if merge.Before == "" || cmp.Or(beforeErr, afterErr) != nil {
				return gone
			}
			steps = append(steps, step{before, after})
		}
		return nil
	})
	for i := 0; err == nil && i < len(steps); i++ {
		if paths := merges[i].Paths; len(paths) > 0 {
			note := s.Site.Note(nil, "change_get", "Files of "+string(id))
			steps[i].after, err = steps[i].before.Commit(note, filesAsIn(steps[i].after, paths))
		}
	}
	return steps, err
}

// filesAsIn returns the edits that make files what a stored commit has.
func filesAsIn(state *history.State, files []string) (edits []history.Edit) {
	for _, path := range files {
		file := state.Tree().File(path)
		edits = append(edits, history.Edit{Path: path, Remove: file.Hash.IsZero(), Stored: file.Hash, Mode: file.Mode})
	}
	return edits
}

// landing finds the step by which Git or a forge put a branch on the live one.
func landing(live, branch *history.State, r ledger.Record) (merge ledger.Merge, found bool) {
	if !live.Includes(branch) {
		return rewrittenLanding(live, branch)
	}
	head := branch.Head()
	merge = ledger.Merge{Before: cmp.Or(r.Base, r.Start), After: head.String(), At: branch.Time()} // a fast-forward
	for c := range live.Commits() {
		if c.Hash == head {
			break
		}
		if len(c.Parents) > 1 && slices.Contains(c.Parents[1:], head) {
			merge = ledger.Merge{Before: c.Parents[0].String(), After: c.Hash.String(), By: c.Author.Name, At: c.Time}
		}
	}
	return merge, merge.Before != "" && merge.Before != merge.After
}

// rewrittenLanding is landing for a squash or a rebase, whose commits are not the branch's own.
func rewrittenLanding(live, branch *history.State) (merge ledger.Merge, found bool) {
	edits, err := branch.ChangesSince(live)
	parting, ownParting := live.Parting(branch), branch.Parting(live)
	var first, last *history.Revision
	for _, d := range edits {
		own := map[odb.Hash]bool{}
		for r := branch.Latest(d.Path); r != nil && r.Seq > ownParting; r = r.Before {
			own[r.Blob] = true
		}
		end := live.Latest(d.Path)
		for r := end; r != nil && r.Seq > parting; r = r.Before {
			if r.Blob == d.New.Hash {
				end = r
			}
		}
		if end == nil || end.Seq <= parting {
			continue
		}
		start := end
		for start.Before != nil && start.Before.Seq > parting && own[start.Before.Blob] {
			start = start.Before
		}
		if first == nil || start.Seq < first.Seq {
			first = start
		}
		if last == nil || end.Seq > last.Seq {
			last = end
		}
		merge.Paths = append(merge.Paths, d.Path)
	}
	if err != nil || first == nil || len(first.Commit.Parents) == 0 {
		return merge, false
	}
	merge.Before, merge.After, merge.At = first.Commit.Parents[0].String(), last.Commit.Hash.String(), last.Commit.Time
	return merge, true
}
