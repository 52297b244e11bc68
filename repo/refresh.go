package repo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// refresh takes in what Git commands have done to branches and to HEAD.
func (r *Repo) refresh() { r.warn("read the branches", r.readBranches()) }

func (r *Repo) readBranches() error {
	branches, err := r.loadBranches()
	if err != nil {
		return err
	}
	var head gitdir.Head
	if r.checkout != nil {
		head = r.dir.Head()
	}
	was, now := r.sharedBranch(), branches[head.Branch]
	if head == r.head && was != nil && now != nil && now != was && was.Includes(now) && r.dir.ResetTo(head.Branch, now.Head()) == "HEAD" {
		if err := r.undoRewind(now, was); err != nil {
			return err
		}
		now, branches[head.Branch] = was, was
	}
	if r.checkout != nil {
		r.rejoinIfDropped(branches[r.follow.Live])
		r.warn("put back writes that a Git command took out of the checkout", r.restoreStale(head, branches[r.follow.Live]))
	}
	switch {
	case head != r.head:
		if head.Branch != r.head.Branch { // a merge that has begun may itself have written a stale index
			r.checkout.Switched()
		}
		if was != nil && branches[r.head.Branch] == was {
			branches[r.head.Branch] = was.Committed()
		}
		r.head, r.folders = head, nil // so that publish scans them anew
	case was != nil && now != nil && now != was:
		r.undone = append(r.undone, r.checkout.Moved(was, now)...)
		paths := was.HandEdited()
		for _, d := range odb.Diff(was.Tree(), now.Tree()) {
			if covers(r.folders, d.Path) {
				paths = append(paths, d.Path)
			}
		}
		branches[head.Branch] = r.scan(now, paths)
	case maps.Equal(branches, r.branches) && r.folders != nil:
		return nil
	}
	r.publish(branches)
	r.warn("save the history cache", r.library.SaveCache(r.scratch))
	return nil
}

// restoreStale looks after the writes that a command which read the live branch
// too early has undone; now is that branch as it is on disk.
func (r *Repo) restoreStale(head gitdir.Head, now *history.State) error {
	was := r.branches[r.follow.Live]
	if now != was {
		defer r.checkout.Overtaken()
	}
	if head.Branch != r.follow.Live || (now != was && !now.Includes(was)) {
		return nil
	}
	if head.Branch != r.head.Branch && r.folders != nil {
		r.checkout.Arrived()
	}
	_, unreadable := r.checkout.Reload()
	restored, err := r.checkout.Restore(now.Head())
	if len(restored) > 0 || err != nil {
		r.settle.Reset(0)
	}
	if now != was { // the person has committed the accident already
		r.undone = append(r.undone, restored...)
	}
	return errors.Join(unreadable, err)
}

// undoRewind puts the checked-out branch back where it was. `git reset` and
// `git stash` read HEAD before they lock anything, and then move the branch to
// what they read, which drops a commit made in between.
func (r *Repo) undoRewind(from, to *history.State) error {
	var files []journal.File
	for _, d := range odb.Diff(from.Tree(), to.Tree()) {
		files = append(files, journal.File{Path: d.Path, Was: d.Old.Hash, Indexed: d.Old.Hash, Now: d.New.Hash})
	}
	unsynced, err := r.checkout.Repair(files, to.Committed())
	if err == nil {
		err = r.setBranch(r.head.Branch, from.Head(), to.Head())
	}
	r.settleAfter(r.checkout.Settle())
	if err != nil {
		return err
	}
	return r.scratch.Sync(append(unsynced, r.dir.FilesOf(r.head.Branch)...)...)
}

// loadBranches returns the branches as they are on disk. Those that have not
// moved keep their State.
func (r *Repo) loadBranches() (Branches, error) {
	heads, err := r.dir.Branches(r.follow.Folder)
	if err != nil {
		return nil, err
	}
	liveHead, err := r.dir.Branch(r.follow.Live)
	if err != nil {
		return nil, err
	}
	load := func(from *history.State, head odb.Hash) (*history.State, error) {
		if from.Head() == head {
			return from, nil
		}
		r.library.Refresh()
		return from.At(head)
	}
	live, err := load(r.branches[r.follow.Live], liveHead)
	if err != nil {
		return nil, err
	}
	branches := Branches{r.follow.Live: live}
	for name, head := range heads {
		if name == r.follow.Live {
			continue
		}
		from := r.branches[name]
		if headOf(from) != head {
			from = live.Committed() // to share all that it can with the live branch
		}
		branches[name], err = load(from, head)
		if err != nil {
			delete(branches, name)
			r.warn("read the branch "+name, err)
		}
	}
	return branches, nil
}

// sharedBranch returns the followed branch that is checked out, or nil. During
// a merge or rebase the working tree is Git's, and holds no hand edits.
func (r *Repo) sharedBranch() *history.State {
	if r.head.Operation != "" {
		return nil
	}
	return r.branches[r.head.Branch]
}

func (r *Repo) publish(branches Branches) {
	r.branches = branches
	if r.checkout != nil {
		r.checkout.Follow(r.follow.Live, branches[r.follow.Live])
	}
	folders := r.follow.Publish(branches)
	if r.folders != nil && slices.Equal(folders, r.folders) {
		return
	}
	r.folders = append([]string{}, folders...)
	r.sweep()
}

// sweep looks for hand edits in all the folders in which they matter.
func (r *Repo) sweep() {
	if shared := r.sharedBranch(); shared != nil {
		began := time.Now()
		r.watcher.watchAbove(r.folders)
		next := r.scan(shared, r.folders)
		r.watcher.swept(time.Since(began))
		r.publishCheckout(next)
	}
}

// publishCheckout publishes new hand edits.
func (r *Repo) publishCheckout(next *history.State) {
	if next != r.branches[r.head.Branch] {
		branches := maps.Clone(r.branches)
		branches[r.head.Branch] = next
		r.publish(branches)
	}
}

func (r *Repo) scan(state *history.State, paths []string) *history.State {
	_, err := r.checkout.Reload()
	r.warn("read the Git index", err)
	next, err := r.checkout.Scan(state, paths, r.watcher.watchFolder)
	r.warn("read the working tree", err)
	return next
}

// catchUp takes in what the watcher has seen.
func (r *Repo) catchUp() {
	paths, overflowed := r.watcher.take()
	if r.broken {
		return // mend scans everything
	}
	r.refresh()
	var relevant []string
	for _, path := range paths {
		if covers(r.folders, path) {
			relevant = append(relevant, path)
		} else if slices.ContainsFunc(r.folders, func(folder string) bool { return covers([]string{path}, folder) }) {
			overflowed = true // a folder above the watched ones came or went
		}
	}
	if overflowed {
		r.sweep()
	} else if shared := r.sharedBranch(); shared != nil && len(relevant) > 0 {
		r.publishCheckout(r.scan(shared, relevant))
	}
	r.repairIndex()
}

func (r *Repo) poll() {
	r.restorePruned(holdTime)
	r.rest()
	r.warn("finish a write", r.mend())
	if r.follow.Watch {
		r.catchUp()
	}
	if r.sealed != nil {
		r.startCheckpoint()
	}
}

// rest lets go of the memory that only recent work has needed.
func (r *Repo) rest() {
	r.store.Rest()
	if r.unsynced.batches > 0 || r.sealed != nil {
		return
	}
	r.packer = odb.NewPacker(false)
	if r.checkout != nil {
		r.checkout.Rest()
	}
}

func (r *Repo) repairIndex() {
	if r.checkout == nil || r.broken {
		return
	}
	stale, err := r.checkout.Reload()
	r.warn("read the Git index", err)
	if stale {
		r.refresh() // the person may have meant it
		r.settleAfter(r.checkout.Settle())
	}
}

// redoUndone commits again the writes that a person's commit undid because it
// had read the index before them. The working tree still has them.
func (r *Repo) redoUndone() {
	if len(r.undone) == 0 {
		return
	}
	paths, branch := r.undone, r.head.Branch
	r.undone = nil
	w := &write{ctx: context.Background(), done: make(chan struct{}), plan: func(tx *Tx) error {
		next, err := tx.Branches()[branch].CommitHandEdits(paths, "Keep Galley's edit of")
		if err != nil {
			return err
		}
		return tx.Update(branch, next)
	}}
	r.runBatch(w)
	r.warn("restore writes that a commit undid", w.err)
	r.checkpointIfDue()
}
