// Package scheduler publishes the live branch's entries when their time comes.
package scheduler

import (
	"context"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
)

const (
	// tick is the time between looks while anything is scheduled. Looking again,
	// and not sleeping until the next time, holds up when the clock is set or the machine sleeps.
	tick = 200 * time.Millisecond
	// retryAfter is the wait before an entry that failed, and has not changed, is tried again.
	retryAfter = time.Minute
	// atOnce is how many entries are queued together, and so share a sync.
	atOnce = 64
)

var caller = &access.Caller{
	Principal: access.Principal{ID: access.DeriveID("scheduler"), Name: "Scheduler", Kind: access.Agent, Roles: access.Roles{access.Editor}},
	Direct:    true,
}

// attempt is a try at publishing an entry that is still due.
type attempt struct {
	rev     string
	retryAt time.Time
	failure string
}

type scheduler struct {
	site *core.Site
	// attempts are by entry id.
	attempts map[string]*attempt
}

// Run publishes what is overdue, and then each entry at its time, until ctx is done.
func Run(ctx context.Context, site *core.Site) {
	s := scheduler{site: site}
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		moved := site.Moved()
		if !s.pass(ctx) {
			select {
			case <-ctx.Done():
			case <-moved:
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// pass publishes what is due, each entry in its own commit, and reports whether anything was scheduled.
func (s *scheduler) pass(ctx context.Context) (waiting bool) {
	if s.site.RequireWriter() != nil { // a replica gets the commit from its writer
		return false
	}
	now, due := s.site.Now(), map[string]*attempt{}
	var running sync.WaitGroup
	slots := make(chan struct{}, atOnce)
	for e := range s.site.Live().Scheduled() {
		waiting = true
		if e.Record.ScheduledAt.After(now) {
			break
		}
		last := s.attempts[e.ID]
		if last == nil || !e.HasRev(last.rev) {
			last = &attempt{rev: e.Rev()}
		}
		due[e.ID] = last
		if !last.retryAt.After(now) {
			slots <- struct{}{}
			running.Go(func() {
				s.publish(ctx, e, last)
				<-slots
			})
		}
	}
	running.Wait()
	s.attempts = due
	return waiting
}

// publish logs each failure of an entry once.
func (s *scheduler) publish(ctx context.Context, e *snapshot.Entry, last *attempt) {
	_, _, err := core.Write(ctx, s.site, core.Request{Caller: caller, Tool: "content_publish"}, func(tx *core.Tx) (core.Reply[struct{}], error) {
		return core.Returns(struct{}{}), entries.PublishIfDue(tx, e.ID)
	})
	if !fault.Is(err, fault.Busy) {
		last.retryAt = s.site.Now().Add(retryAfter)
	}
	if err != nil && ctx.Err() == nil && err.Error() != last.failure {
		last.failure = err.Error()
		s.site.Log.Error("cannot publish a scheduled entry", "entry", e.Name(), "due", e.Record.ScheduledAt, "error", err)
	}
}
