package webhooks

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/delivery/events"
)

// Run announces changes, those made while it was not running too, until ctx is done.
func (w *Webhooks) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running.Go(func() { w.dispatch(ctx, &running) })
	w.watch(ctx) // on this goroutine, whose caller survives a text that cannot be read
}

// watch queues deliveries at the end of each burst of changes to live content.
func (w *Webhooks) watch(ctx context.Context) {
	var seen string
	var quiet, longest <-chan time.Time
	for {
		moved := w.site.Moved()
		if len(w.current()) > 0 {
			if digest := events.Digest(w.site.Live()); digest != seen {
				seen, quiet = digest, time.After(w.timing.Quiet)
				if longest == nil {
					longest = time.After(w.timing.Longest)
				}
			}
		} else {
			seen = ""
		}
		select {
		case <-ctx.Done():
			return
		case <-moved:
			continue
		case <-quiet:
		case <-longest:
		}
		quiet, longest = nil, nil
		seen = w.announce()
	}
}

// announce queues a delivery for each hook that knows other live content, and returns the digest of today's.
func (w *Webhooks) announce() (digest string) {
	w.note(func(all hooks) {
		live := w.site.Live() // read under the lock, so that no hook added since is ahead of it
		digest = events.Digest(live)
		for name, h := range all {
			if h.Announced != digest {
				h.Announced, h.Pending = digest, delivery{ID: "msg_" + rand.Text(), Commit: live.State.Head().String(), Time: w.site.Now().UTC()}
				all[name] = h
			}
		}
	})
	return digest
}

// dispatch starts the deliveries that are due, one at a time for each hook.
func (w *Webhooks) dispatch(ctx context.Context, running *sync.WaitGroup) {
	busy, finished := map[string]bool{}, make(chan string)
	for {
		wait := w.timing.SlowestRetry
		for name, h := range w.current() {
			switch left := time.Until(h.Pending.notBefore); {
			case h.Pending.ID == "" || busy[name]:
			case left > 0:
				wait = min(wait, left)
			case w.Waits != nil && w.Waits(h.Pending.Commit):
				wait = min(wait, w.timing.FirstRetry)
			default:
				busy[name] = true
				running.Go(func() {
					w.attempt(ctx, name, h)
					select {
					case finished <- name:
					case <-ctx.Done():
					}
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case name := <-finished:
			delete(busy, name)
		case <-w.changed:
		case <-time.After(wait):
		}
	}
}

func (w *Webhooks) attempt(ctx context.Context, name string, sent hook) {
	err := w.post(ctx, sent)
	if err != nil && ctx.Err() != nil {
		return
	}
	if err != nil {
		w.site.Log.Warn("cannot deliver a webhook", "name", name, "attempt", sent.Pending.Attempts+1, "error", err)
	}
	w.note(func(all hooks) {
		h, found := all[name]
		if !found {
			return
		}
		if err == nil {
			h.DeliveredAt = w.site.Now().UTC()
		}
		switch d := &h.Pending; {
		case d.ID != sent.Pending.ID:
		case err == nil:
			*d = delivery{}
		default:
			const mostDoublings = 20 // past SlowestRetry, and short of overflow
			d.notBefore = time.Now().Add(min(w.timing.FirstRetry<<min(d.Attempts, mostDoublings), w.timing.SlowestRetry))
			d.Attempts, d.Failure = d.Attempts+1, err.Error()
		}
		all[name] = h
	})
}
