package repo

import (
	"errors"
	"time"

	"github.com/galley-cms/galley/repo/odb"
)

// pollTime is how often branches are read in case events were missed, and
// failed housekeeping is tried again.
const pollTime = time.Second

// writer is the one goroutine that changes the repository. It takes turns at
// batches of writes, at what people have done, and at housekeeping.
type writer struct {
	*storage
	tracker     *tracker
	checkpoints *checkpointer
	packer      *odb.Packer
	queue       chan *write
	// taken are the writes that have left the queue and have no answer yet.
	taken []*write
	// ahead, unless nil, has the first of them planned.
	ahead *batch
	// broken is set while a journaled batch is only partly applied.
	broken bool
}

func (w *writer) run() error {
	poll := time.NewTicker(pollTime)
	defer poll.Stop()
	for {
		var leftOver <-chan time.Time // the writes that a batch has left take their turn with all else
		if len(w.taken) > 0 {
			leftOver = time.After(0)
		}
		select {
		case next, open := <-w.queue:
			if !open {
				return w.stop()
			}
			w.taken = append(w.taken, next)
			w.runTaken()
		case <-leftOver:
			w.runTaken()
		case <-w.tracker.watcher.indexChanged:
			if !w.broken {
				w.tracker.repairIndex()
			}
		case <-w.tracker.watcher.changed:
			if !w.broken { // mend scans everything
				w.tracker.catchUp()
			}
		case <-poll.C:
			w.poll()
		case <-w.checkpoints.idle.C:
			if !w.broken {
				w.checkpoints.start(w.tracker.live())
			}
		case err := <-w.checkpoints.running:
			w.checkpoints.end(err)
		}
	}
}

func (w *writer) poll() {
	w.restorePruned(holdTime)
	w.store.Rest()
	if w.checkpoints.isDone() { // let go of the memory that only recent work has needed
		w.packer = odb.NewPacker(false)
	}
	w.warn("finish a write", w.mend())
	if w.broken {
		return
	}
	w.tracker.keepSaves(true)
	if w.tracker.follow.Watch {
		w.tracker.catchUp()
	}
	if w.checkpoints.sealed != nil {
		w.checkpoints.start(w.tracker.live())
	}
}

// mend finishes a batch that the disk failed after it was journaled.
func (w *writer) mend() error {
	if !w.broken {
		return nil
	}
	w.checkpoints.await()
	if err := (recovery{w.storage}).run(); err != nil {
		return err
	}
	w.broken, w.checkpoints.sealed, w.checkpoints.unsynced, w.tracker.folders = false, nil, segment{}, nil
	return w.tracker.readBranches()
}

func (w *writer) stop() error {
	for len(w.taken) > 0 {
		w.runTaken()
	}
	err := errors.Join(w.tracker.watcher.close(), w.mend())
	if err == nil {
		w.tracker.repairIndex()
		w.tracker.keepSaves(true)
		err = w.checkpoints.finish(w.tracker.live())
	}
	w.restorePruned(0)
	w.checkpoints.await()
	w.checkpoints.repacker.stop()
	if err != nil {
		return err
	}
	return w.journal.Clear()
}

// holdTime is longer than a prune takes, and than an added file waits for the write that names it.
const holdTime = 10 * time.Minute

func (w *writer) restorePruned(holdFor time.Duration) {
	w.warn("put back files that Git has pruned", w.store.RestorePruned(w.scratch, time.Now().Add(-holdFor)))
}
