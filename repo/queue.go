package repo

import (
	"context"
)

const queueLength = 1024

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
	w := &write{ctx: ctx, plan: plan, done: make(chan struct{})}
	if err := r.enqueue(w); err != nil {
		return err
	}
	<-w.done
	return w.err
}

func (r *Repo) enqueue(w *write) error {
	r.queueMu.RLock()
	defer r.queueMu.RUnlock()
	if r.closed {
		return &BusyError{"Galley is stopping; try again when it is back"}
	}
	select {
	case r.queue <- w:
		return nil
	default:
		return &BusyError{"too many writes are waiting; try again in a moment"}
	}
}
