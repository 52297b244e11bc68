package repo

import (
	"errors"
	"time"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// pollTime is how often branches are read in case events were missed, and
// failed housekeeping is tried again.
const pollTime = time.Second

// Follow says which branches and files a Repo keeps in memory.
type Follow struct {
	// Live is the main branch. It may have no commit yet.
	Live string
	// Folder holds further branches, such as "galley/".
	Folder string
	// Publish is called on the writer's goroutine with each new set of branches,
	// before any write in it is acknowledged. It returns the folders in which hand
	// edits matter; "" is the whole working tree.
	Publish func(Branches) (folders []string)
	// Watch makes hand edits and people's commits show without waiting for a write.
	Watch bool
}

// writer is the state that only the writer's goroutine touches, and a
// save that it is waiting for.
type writer struct {
	follow   Follow
	branches Branches
	head     gitdir.Head
	folders  []string
	undone   []string // recent writes that a person's commit undid by accident

	// taken are the writes that have left the queue and have no answer yet.
	taken []*write
	// ahead, unless nil, has the first of them planned.
	ahead *batch

	checkout *checkout.Checkout // nil in a bare repository
	journal  *journal.Journal
	packer   *odb.Packer
	watcher  *watcher
	settle   *time.Timer
	// broken is set while a journaled batch is only partly applied.
	broken bool

	checkpoints
}

// Start loads the branches, publishes them and starts the writer.
func (r *Repo) Start(follow Follow) error {
	if err := gitdir.CheckBranchName(follow.Live); err != nil {
		return err
	}
	r.follow, r.branches = follow, Branches{follow.Live: r.library.Empty()}
	r.settle, r.idle = time.NewTimer(0), time.NewTimer(0)
	r.watcher = newWatcher(r.dir.Dir, follow.Watch, r.log)
	if err := r.readBranches(); err != nil {
		return errors.Join(err, r.watcher.close())
	}
	r.queue, r.stopped = make(chan *write, queueLength), make(chan error, 1)
	go func() { r.stopped <- r.run() }()
	return nil
}

func (r *Repo) run() error {
	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for {
		select {
		case w, open := <-r.queue:
			if !open {
				return r.stop()
			}
			r.taken = append(r.taken, w)
			r.runTaken()
			r.checkpointIfDue()
		case <-r.anyTaken():
			r.runTaken()
			r.checkpointIfDue()
		case <-r.watcher.indexChanged:
			r.repairIndex()
		case <-r.watcher.personBusy:
			if r.checkout != nil && !r.broken {
				r.warn("update the Git index", r.checkout.GiveWay())
			}
		case <-r.watcher.changed:
			r.catchUp()
		case <-poll.C:
			r.poll()
		case <-r.settle.C:
			if r.checkout != nil && !r.broken {
				r.settleAfter(r.checkout.Settle())
			}
		case <-r.idle.C:
			r.startCheckpoint()
		case err := <-r.checkpointed:
			r.endCheckpoint(err)
		}
		r.redoUndone()
	}
}

func (r *Repo) settleAfter(delay time.Duration, err error) {
	r.warn("update the Git index", err)
	if err != nil {
		delay = pollTime
	}
	if delay > 0 {
		r.settle.Reset(delay)
	}
}

func (r *Repo) stop() error {
	for len(r.taken) > 0 {
		r.runTaken()
	}
	err := errors.Join(r.watcher.close(), r.mend())
	if err == nil && r.checkout != nil {
		err = r.checkout.Close()
	}
	if err == nil {
		err = r.checkpointNow()
	}
	r.stopHousekeeping()
	if err == nil {
		err = r.journal.Clear()
	}
	return err
}

// warn logs a failure of work that no caller is waiting for.
func (r *Repo) warn(doing string, err error) {
	if err != nil {
		r.log.Warn("could not "+doing, "error", err)
	}
}
