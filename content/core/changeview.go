package core

import (
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// changeView is the live branch with a change merged into it, in memory only.
type changeView struct {
	live      *snapshot.Snapshot
	branch    *history.State
	snapshot  *snapshot.Snapshot
	conflicts []Conflict
}

// changeViews keeps the last view of each change, until either side moves.
type changeViews struct{ byBranch, landings sync.Map }

// landing is the answer of Landed for two commits.
type landing struct {
	live, branch odb.Hash
	landed       bool
}

func (c *changeViews) landed(name string, live, branch *history.State) bool {
	kept, _ := c.landings.Load(name)
	last, _ := kept.(landing)
	if last.live != live.Head() || last.branch != branch.Head() {
		last = landing{live.Head(), branch.Head(), Landed(live, branch)}
		c.landings.Store(name, last)
	}
	return last.landed
}

func (c *changeViews) of(name string, live *snapshot.Snapshot, branch *history.State) (*changeView, error) {
	from := live
	if kept, found := c.byBranch.Load(name); found {
		last := kept.(*changeView)
		if last.live == live && last.branch == branch {
			return last, nil
		}
		if last.live == live {
			from = last.snapshot
		}
	}
	view, state := &changeView{live: live, branch: branch}, branch.Committed()
	if !branch.Includes(live.State) || live.State != live.State.Committed() {
		merge := &FileMerge{}
		note := history.Note{Author: committer, Committer: committer, Time: branch.Time(), Message: "View of " + name + "\n"}
		var err error
		state, err = live.State.Merge(branch, note, merge.IntoLive)
		if err != nil {
			return nil, err
		}
		view.conflicts = merge.Conflicts
	}
	view.snapshot = from.AdvanceUnder(&live.Config, state)
	NameEntries(view.conflicts, view.snapshot, live)
	c.byBranch.Store(name, view)
	return view, nil
}

func (c *changeViews) keepOnly(branches repo.Branches) {
	for _, kept := range [...]*sync.Map{&c.byBranch, &c.landings} {
		for name := range kept.Range {
			if branches[name.(string)] == nil {
				kept.Delete(name)
			}
		}
	}
}

// OtherChanges returns, by id, the site as each open change but the view's own would leave it.
// It checks no rights: it is for guards, which show of a change only what the caller may know.
func (v *View) OtherChanges() (map[string]*snapshot.Snapshot, error) {
	at, sites := v.Site.published.Load(), map[string]*snapshot.Snapshot{}
	for branch := range at.branches {
		id := ChangeOn(branch)
		if id == "" || v.Change != nil && v.Change.ID == string(id) || v.Site.openBranch(at, id) == nil {
			continue
		}
		view, err := v.Site.viewOf(at, v.Caller, id)
		if err != nil {
			return nil, err
		}
		sites[string(id)] = view.Snapshot
	}
	return sites, nil
}
