package repo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

const (
	maxBatch = 128
	// ampleWork is planning that outweighs what a batch costs whatever its size.
	ampleWork = 3 * time.Millisecond
	// maxReplans bounds how often a batch is run again because Git or a person
	// changed something under it.
	maxReplans = 8
)

// batch is the writes that share one sync: the first so many of those taken.
type batch struct {
	size int
	work time.Duration
	// start is what they were planned on, and branches what they leave.
	start, branches Branches
	head            string
	basis           []string
	// What an earlier try at saving found it may not write.
	refusedBranches, blockedPaths map[string]error
}

func (w *writer) newBatch(start Branches) *batch {
	return &batch{
		start: start, branches: start, head: w.tracker.head.Branch,
		refusedBranches: map[string]error{}, blockedPaths: map[string]error{},
	}
}

// runTaken runs one batch and answers its writes.
func (w *writer) runTaken() {
	size, err := w.commit()
	batchWrites.Update(float64(size))
	for _, next := range w.taken[:size] {
		if err != nil { // even a refusal may rest on a write that was not saved
			next.err = err
		}
		close(next.done)
	}
	w.taken = slices.Delete(w.taken, 0, size)
	if !w.broken {
		w.checkpoints.startIfDue(w.tracker.live())
	}
}

// commit plans and saves a batch, and returns its size.
func (w *writer) commit() (int, error) {
	b := w.ahead
	w.ahead = nil
	if err := w.mend(); err != nil {
		return len(w.taken), &StorageError{Err: err}
	}
	if head, err := w.dir.Branch(w.tracker.follow.Live); err == nil && (head != w.tracker.live().Head() || w.tracker.err() != nil) {
		w.tracker.refresh()
	}
	if err := w.tracker.err(); err != nil {
		return len(w.taken), err
	}
	w.tracker.repairIndex()
	if b == nil || b.head != w.tracker.head.Branch || !maps.Equal(b.start, w.tracker.branches) {
		b = w.newBatch(w.tracker.branches)
	}
	for range maxReplans {
		for w.hasMoreFor(b) {
			w.plan(b, w.taken[b.size])
		}
		if err := w.save(b); !errors.Is(err, errReplan) {
			return b.size, err
		}
		w.tracker.refresh()
		b.size, b.work, b.branches, b.basis = 0, 0, w.tracker.branches, nil
	}
	return len(w.taken), &BusyError{Reason: "the repository keeps changing under this write; try again in a moment"}
}

// hasMoreFor reports whether another write has been taken for b. Slow writes
// leave half of their number to the next batch, to be planned while b is saved.
func (w *writer) hasMoreFor(b *batch) bool {
	if b.size == maxBatch || (b.work > ampleWork && b.size >= len(w.taken)-b.size+len(w.queue)) {
		return false
	}
	if b.size == len(w.taken) && len(w.queue) > 0 {
		w.taken = append(w.taken, <-w.queue)
	}
	return b.size < len(w.taken)
}

// save saves b and meanwhile, unless its write is alone, plans the next batch on top of it.
func (w *writer) save(b *batch) (err error) {
	s := w.newSaving(b)
	defer s.finish()
	if len(w.taken)+len(w.queue) == 1 {
		return s.write()
	}
	saved := make(chan error, 1)
	go func() { saved <- s.write() }()
	ahead, queue := w.newBatch(b.branches), w.queue
	for len(saved) == 0 && ahead.size < maxBatch && queue != nil {
		if at := b.size + ahead.size; at < len(w.taken) {
			w.plan(ahead, w.taken[at])
			continue
		}
		select {
		case err := <-saved:
			saved <- err
		case next, open := <-queue:
			if open {
				w.taken = append(w.taken, next)
			} else {
				queue = nil
			}
		}
	}
	if err = <-saved; err == nil {
		w.ahead = ahead
	}
	return err
}

func (w *writer) plan(b *batch, next *write) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			next.err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
		b.size, b.work = b.size+1, b.work+time.Since(start)
	}()
	next.err = next.ctx.Err()
	if next.err != nil {
		return
	}
	tx := &Tx{tracker: w.tracker, batch: b, branches: b.branches}
	err := next.plan(tx)
	next.err = cmp.Or(tx.passing, err)
	b.basis = append(b.basis, tx.basis...)
	if next.err == nil {
		b.branches = tx.branches
	}
}

// The process's counts of what its writers do.
var (
	batchWrites  = metrics.NewPrometheusHistogramExt("galley_batch_writes", []float64{1, 2, 4, 8, 16, 32, 64, 128})
	savedCommits = metrics.NewCounter("galley_commits_total")
)
