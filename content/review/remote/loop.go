package remote

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// tick is how often local work is looked for, and so gathers a burst of writes into one push.
	tick = 500 * time.Millisecond
	// followUpQuiet replaces Options.Quiet for a change that reviewers are waiting on.
	followUpQuiet = 10 * time.Second
	// offerPatience is how long a caller waits for a round.
	offerPatience = 15 * time.Second
	// pollSpacing is the least time between sweeps for each pull request that they
	// read, which gathers a stream of webhooks into few sweeps.
	pollSpacing = time.Second
	// budgetPause is how long a sweep that the request budget has no room for is put off.
	budgetPause = 15 * time.Second
	maxWaiting  = 256
)

// request asks for a round. One that names no change asks for a sweep.
type request struct {
	change ledger.ID
	done   chan error
}

// Wake starts a round, or another after the one under way.
func (s *Syncer) Wake() { s.enqueue(request{}) }

func (s *Syncer) enqueue(r request) {
	select {
	case s.requests <- r:
	default: // a round is asked for many times over already
	}
}

// Offer implements [changes.Remote].
func (s *Syncer) Offer(ctx context.Context, id ledger.ID) error {
	ctx, cancel := context.WithTimeout(ctx, offerPatience)
	defer cancel()
	done := make(chan error, 1)
	s.enqueue(request{id, done})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run keeps the site in step until ctx is done. After a failure it tries again
// in a second, then ever more slowly, up to the interval.
func (s *Syncer) Run(ctx context.Context) {
	ticker, timer := time.NewTicker(tick), time.NewTimer(0)
	defer ticker.Stop()
	var seen []string
	var delay time.Duration
	var sweptAt, nextSweep time.Time
	for last := (&round{}); ; {
		next := &round{Syncer: s}
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			next.asked = []request{{}}
		case r := <-s.requests:
			next.asked = []request{r}
		case <-ticker.C:
			if last.heads == nil || !slices.ContainsFunc(s.work(), func(job string) bool { return !slices.Contains(seen, job) }) {
				continue
			}
		}
		for len(s.requests) > 0 {
			next.asked = append(next.asked, <-s.requests)
		}
		isWanted := len(last.troubles) > 0 || last.again || (next.isAskedFor("") && s.site.Now().After(nextSweep))
		next.sweeps = isWanted && s.affordsSweep(sweptAt)
		seen, last = s.work(), next
		last.run(ctx)
		if ctx.Err() != nil {
			return
		}
		endedAt := s.site.Now() // before anyone can see that the round is over
		s.report(last.troubles)
		last.answer()
		if last.sweeps {
			sweptAt = endedAt
			nextSweep = sweptAt.Add(time.Duration(last.polled) * pollSpacing)
		} else if isWanted {
			nextSweep = s.site.Now().Add(budgetPause)
		}
		switch {
		case len(last.troubles) > 0 || last.again:
			delay = min(max(2*delay, time.Second), s.options.Interval)
			timer.Reset(delay)
		case last.sweeps:
			delay = 0
			timer.Reset(s.options.Interval)
		case isWanted || last.isAskedFor(""):
			timer.Reset(min(nextSweep.Sub(s.site.Now()), s.options.Interval))
		}
	}
}

// affordsSweep allows one sweep an interval whatever the budget, and more while that has room.
func (s *Syncer) affordsSweep(last time.Time) bool {
	return s.forge == nil || s.forge.Affords(forge.Sweep) || s.site.Now().Sub(last) >= s.options.Interval
}

// work names each thing that the remote has yet to hear of.
func (s *Syncer) work() (jobs []string) {
	if s.offered == nil {
		return nil
	}
	if head := s.site.Live().State.Head().String(); head != s.memo.Agreed {
		jobs = append(jobs, head)
	}
	for _, id := range s.service.IDs() {
		r, _ := s.site.Ledger.Get(id)
		if comment := s.unposted(r); comment != "" && r.Pushed != "" {
			jobs = append(jobs, comment)
		}
		if branch := s.site.OpenBranch(id); branch != nil && s.isDue(r, branch) {
			jobs = append(jobs, fmt.Sprint(branch.Head(), r.Allowed))
		} else if r.Ending != "" && r.Pushed != "" {
			jobs = append(jobs, string(id))
		}
	}
	return jobs
}

// isDue reports whether a branch is to be pushed now. Each push costs a build,
// so edits wait until their author has asked for review or has paused.
func (s *Syncer) isDue(r ledger.Record, branch *history.State) bool {
	head, quiet := branch.Head().String(), s.options.Quiet
	if r.Submitted != "" || r.Direct {
		quiet = min(quiet, followUpQuiet)
	}
	return head != r.Pushed && head != r.Start && (head == r.Submitted || s.site.Now().Sub(branch.Time()) >= quiet)
}
