package repo

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"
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

func (r *Repo) newBatch(start Branches) *batch {
	return &batch{start: start, branches: start, head: r.head.Branch, refusedBranches: map[string]error{}, blockedPaths: map[string]error{}}
}

var always = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// anyTaken returns a channel that is ready if runTaken has work.
func (r *Repo) anyTaken() <-chan struct{} {
	if len(r.taken) == 0 {
		return nil
	}
	return always
}

// runBatch runs first, ahead of all others, and those that fit in its batch.
func (r *Repo) runBatch(first *write) {
	r.taken, r.ahead = slices.Insert(r.taken, 0, first), nil
	r.runTaken()
}

// runTaken runs one batch and answers its writes.
func (r *Repo) runTaken() {
	size, err := r.commit()
	batchWrites.Update(float64(size))
	for _, w := range r.taken[:size] {
		if err != nil { // even a refusal may rest on a write that was not saved
			w.err = err
		}
		close(w.done)
	}
	r.taken = slices.Delete(r.taken, 0, size)
}

// commit plans and saves a batch, and returns its size.
func (r *Repo) commit() (int, error) {
	b := r.ahead
	r.ahead = nil
	if err := r.mend(); err != nil {
		return len(r.taken), &StorageError{Err: err}
	}
	if head, err := r.dir.Branch(r.follow.Live); err == nil && head != r.branches[r.follow.Live].Head() {
		r.refresh()
	}
	if b == nil || b.head != r.head.Branch || !maps.Equal(b.start, r.branches) {
		b = r.newBatch(r.branches)
	}
	for range maxReplans {
		for r.hasMoreFor(b) {
			r.plan(b, r.taken[b.size])
		}
		if err := r.save(b); !errors.Is(err, errReplan) {
			return b.size, err
		}
		r.refresh()
		b.size, b.work, b.branches, b.basis = 0, 0, r.branches, nil
	}
	return len(r.taken), &BusyError{"the repository keeps changing under this write; try again in a moment"}
}

// hasMoreFor reports whether another write has been taken for b. Slow writes
// leave half of their number to the next batch, to be planned while b is saved.
func (r *Repo) hasMoreFor(b *batch) bool {
	if b.size == maxBatch || (b.work > ampleWork && b.size >= len(r.taken)-b.size+len(r.queue)) {
		return false
	}
	if b.size == len(r.taken) {
		select {
		case w, open := <-r.queue:
			if open {
				r.taken = append(r.taken, w)
			}
		default:
		}
	}
	return b.size < len(r.taken)
}

// save saves b and meanwhile, unless its write is alone, plans the next batch on top of it.
func (r *Repo) save(b *batch) (err error) {
	s := r.newSaving(b)
	defer s.finish()
	if len(r.taken)+len(r.queue) == 1 {
		return s.write()
	}
	saved := make(chan error, 1)
	go func() { saved <- s.write() }()
	next, queue := r.newBatch(b.branches), r.queue
	for len(saved) == 0 && next.size < maxBatch && queue != nil {
		if at := b.size + next.size; at < len(r.taken) {
			r.plan(next, r.taken[at])
			continue
		}
		select {
		case err := <-saved:
			saved <- err
		case w, open := <-queue:
			if open {
				r.taken = append(r.taken, w)
			} else {
				queue = nil
			}
		}
	}
	if err = <-saved; err == nil {
		r.ahead = next
	}
	return err
}

func (r *Repo) plan(b *batch, w *write) {
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			w.err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
		b.size, b.work = b.size+1, b.work+time.Since(start)
	}()
	w.err = w.ctx.Err()
	if w.err != nil {
		return
	}
	tx := &Tx{repo: r, batch: b, branches: b.branches}
	w.err = w.plan(tx)
	b.basis = append(b.basis, tx.basis...)
	if w.err == nil {
		b.branches = tx.branches
	}
}
