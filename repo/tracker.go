package repo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// tracker keeps the branches in memory as they are on disk, with the hand edits
// of the one that is checked out. It follows what people do, and never undoes it.
type tracker struct {
	*storage
	follow   Follow
	watcher  *watcher
	branches Branches
	head     gitdir.Head
	folders  []string
	// isLiveGone is set while a live branch that had commits is deleted or renamed.
	isLiveGone atomic.Bool
}

func (t *tracker) live() *history.State { return t.branches[t.follow.Live] }

func (t *tracker) err() error {
	if !t.isLiveGone.Load() {
		return nil
	}
	const reason = "the live branch %s has been renamed or deleted; bring it back, or restart Galley with --branch," +
		" or with its new name as branch in .galley/config.yaml"
	return &BusyError{Reason: fmt.Sprintf(reason, t.follow.Live)}
}

// refresh takes in what Git commands have done to branches and to HEAD.
func (t *tracker) refresh() { t.warn("read the branches", t.readBranches()) }

func (t *tracker) readBranches() error {
	branches, err := t.loadBranches()
	if err != nil {
		return err
	}
	var head gitdir.Head
	if t.checkout != nil {
		head = t.dir.Head()
	}
	was, now := t.sharedBranch(), branches[head.Branch]
	switch {
	case head != t.head:
		if was != nil && branches[t.head.Branch] == was {
			branches[t.head.Branch] = was.Committed()
		}
		t.head, t.folders = head, nil // so that publish scans them anew
	case was != nil && now != nil && now != was:
		paths := was.HandEdited()
		for _, d := range odb.Diff(was.Tree(), now.Tree()) {
			if covers(t.folders, d.Path) {
				paths = append(paths, d.Path)
			}
		}
		branches[head.Branch] = t.scan(now, paths)
	case maps.Equal(branches, t.branches) && t.folders != nil:
		return nil
	}
	t.publish(branches)
	t.warn("save the history cache", t.library.SaveCache(t.scratch))
	return nil
}

// loadBranches returns the branches as they are on disk. Those that have not
// moved keep their State.
func (t *tracker) loadBranches() (Branches, error) {
	heads, err := t.dir.Branches(t.follow.Folder)
	if err != nil {
		return nil, err
	}
	liveHead, err := t.dir.Branch(t.follow.Live)
	if err != nil {
		return nil, err
	}
	wasGone, isGone := t.isLiveGone.Load(), liveHead.IsZero() && !t.live().Head().IsZero()
	t.isLiveGone.Store(isGone)
	if isGone {
		liveHead = t.live().Head()
	}
	if isGone && !wasGone {
		t.log.Error("writes are refused", "error", t.err(), "commit", liveHead)
	}
	load := func(from *history.State, head odb.Hash) (*history.State, error) {
		if from.Head() == head {
			return from, nil
		}
		t.library.Refresh()
		return from.At(head)
	}
	live, err := load(t.live(), liveHead)
	if err != nil {
		return nil, err
	}
	branches := Branches{t.follow.Live: live}
	for name, head := range heads {
		if name == t.follow.Live {
			continue
		}
		from := t.branches[name]
		if headOf(from) != head {
			from = live.Committed() // to share all that it can with the live branch
		}
		branches[name], err = load(from, head)
		if err != nil {
			delete(branches, name)
			t.warn("read the branch "+name, err)
		}
	}
	return branches, nil
}

// sharedBranch returns the followed branch that is checked out, or nil. During
// a merge or rebase the working tree is Git's, and holds no hand edits.
func (t *tracker) sharedBranch() *history.State {
	if t.head.Operation != "" {
		return nil
	}
	return t.branches[t.head.Branch]
}

func (t *tracker) publish(branches Branches) {
	t.branches = branches
	folders := t.follow.Publish(branches)
	if t.folders != nil && slices.Equal(folders, t.folders) {
		return
	}
	t.folders = append([]string{}, folders...)
	t.sweep()
}

// sweep looks for hand edits in all the folders in which they matter.
func (t *tracker) sweep() {
	if shared := t.sharedBranch(); shared != nil {
		began := time.Now()
		t.watcher.watchAbove(t.folders)
		next := t.scan(shared, t.folders)
		t.watcher.swept(time.Since(began))
		t.publishCheckout(next)
	}
}

// publishCheckout publishes new hand edits.
func (t *tracker) publishCheckout(next *history.State) {
	if next != t.branches[t.head.Branch] {
		branches := maps.Clone(t.branches)
		branches[t.head.Branch] = next
		t.publish(branches)
	}
}

func (t *tracker) scan(state *history.State, paths []string) *history.State {
	t.warn("read the Git index", t.checkout.Reload())
	next, err := t.checkout.Scan(state, paths, t.watcher.watchFolder)
	t.warn("read the working tree", err)
	return next
}

// catchUp takes in what the watcher has seen.
func (t *tracker) catchUp() {
	paths, overflowed := t.watcher.take()
	t.refresh()
	t.repairIndex()
	var relevant []string
	for _, path := range paths {
		if covers(t.folders, path) {
			relevant = append(relevant, path)
		} else if slices.ContainsFunc(t.folders, func(folder string) bool { return covers([]string{path}, folder) }) {
			overflowed = true // a folder above the watched ones came or went
		}
	}
	if overflowed {
		t.sweep()
	} else if shared := t.sharedBranch(); shared != nil && len(relevant) > 0 {
		t.publishCheckout(t.scan(shared, relevant))
	}
}

func (t *tracker) repairIndex() {
	if shared := t.branches[t.head.Branch]; shared != nil {
		t.warn("repair the Git index", t.checkout.RepairIndex(t.head.Branch, shared))
	}
}

func (t *tracker) keepSaves(final bool) {
	merge := t.follow.Merge
	if t.sharedBranch() == nil {
		merge = nil
	}
	if t.checkout != nil {
		t.warn("look for saves in replaced files", t.checkout.KeepSaves(cmp.Or(t.sharedBranch(), t.live()), merge, final))
	}
}
