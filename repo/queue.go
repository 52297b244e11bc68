package repo

import (
	"context"
	"time"
)

const (
	queueLength = 1024
	// patience is how long a write waits for a person's Git command, or for a file that is being saved.
	patience = 5 * time.Second
)

type write struct {
	ctx  context.Context
	plan func(*Tx) error
	err  error
	done chan struct{}
}

// Write runs plan on the writer's goroutine, after all earlier writes, and
// returns once what it did is durable and visible to Git. plan may be run more
// than once, so it must have no effect but on its Tx. If it fails, nothing of
// it is written, and the rest of its batch is not affected.
func (r *Repo) Write(ctx context.Context, plan func(*Tx) error) error {
	for start := time.Now(); ; time.Sleep(10*time.Millisecond + time.Since(start)/10) {
		w := &write{ctx: ctx, plan: plan, done: make(chan struct{})}
		if err := r.enqueue(w); err != nil {
			return err
		}
		<-w.done
		if !passes(w.err) || time.Since(start) > patience {
			return w.err
		}
	}
}

func (r *Repo) enqueue(w *write) error {
	r.queueMu.RLock()
	defer r.queueMu.RUnlock()
	if r.closed {
		return &BusyError{Reason: "Galley is stopping; try again when it is back"}
	}
	select {
	case r.writer.queue <- w:
		return nil
	default:
		return &BusyError{Reason: "too many writes are waiting; try again in a moment"}
	}
}

// Waiting counts the writes in the queue.
func (r *Repo) Waiting() int { return len(r.writer.queue) }
