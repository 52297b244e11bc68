package changes

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/ledger"
)

const (
	tick = 250 * time.Millisecond
	// askAgain is how long a change that is due and could not be merged is left alone.
	askAgain = time.Minute
)

// attempt is what a due change was last tried with.
type attempt struct {
	at       time.Time
	head     string
	approval ledger.Approval
}

// Run settles changes and merges those whose time has come, until ctx is done.
func (s *Service) Run(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	tried := map[ledger.ID]attempt{}
	moved, settled := s.Site.Moved(), time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if isClosed(moved) && time.Since(settled) > time.Second {
			moved, settled = s.Site.Moved(), time.Now()
			if err := s.Settle(ctx); err != nil && ctx.Err() == nil {
				s.Site.Log.Warn("could not tidy up changes", "error", err)
			}
		}
		tried = s.mergeDue(ctx, tried)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// isDue is true at once of a direct caller's write, which wanted no waiting at all.
func isDue(r ledger.Record, now time.Time) bool {
	return r.Ending == "" && !r.MergeAt.After(now) && (!r.MergeAt.IsZero() || r.Direct)
}

// mergeDue returns its attempts, for the next call.
func (s *Service) mergeDue(ctx context.Context, before map[ledger.ID]attempt) map[ledger.ID]attempt {
	tried, now := map[ledger.ID]attempt{}, s.Site.Now()
	for _, r := range s.Site.Ledger.All() {
		if !isDue(r, now) {
			continue
		}
		branch := s.Site.OpenBranch(r.ID)
		if branch == nil {
			continue
		}
		last := before[r.ID]
		this := attempt{at: last.at, head: branch.Head().String(), approval: r.Approval}
		if this != last || now.Sub(last.at) >= askAgain {
			this.at = now
			s.report(ctx, r, s.mergeUnlessBlocked(ctx, r))
		}
		tried[r.ID] = this
	}
	return tried
}

// NotApproved is what blocks a due change that nobody has consented to.
const NotApproved = "It has no approval of its last commit and its time."

// mergeUnlessBlocked returns what kept a due change from merging, or "".
func (s *Service) mergeUnlessBlocked(ctx context.Context, r ledger.Record) (blocked string) {
	v, err := s.ownView(r.ID)
	if err != nil {
		return blockedBy(err)
	}
	head := v.Branch.Head().String()
	if s.Remote != nil {
		blocked, err = s.Remote.Obstacle(ctx, r, head)
	} else if r.Approval.Head != head {
		blocked = NotApproved
	}
	switch {
	case err != nil:
		return blockedBy(err)
	case blocked != "":
		return blocked
	case len(v.Conflicts) > 0:
		return "It conflicts with " + s.Site.Branch + ". Settle that with change_sync."
	}
	return blockedBy(s.merge(ctx, nil, r.ID, v, false))
}

// blockedBy leaves out the findings that an error lists, since not every reader of a change may see them all.
func blockedBy(err error) string {
	if err == nil {
		return ""
	}
	first, _, _ := strings.Cut(cmp.Or(fault.MessageOf(err), err.Error()), "\n")
	return first
}

// report shows in the change why it was not merged at its time, and logs each new reason.
func (s *Service) report(ctx context.Context, r ledger.Record, blocked string) {
	if ctx.Err() != nil || blocked == r.Blocked {
		return
	}
	if blocked != "" && blocked != NotApproved {
		s.Site.Log.Warn("could not merge a change at its time", "change", r.ID, "reason", blocked)
	}
	if err := s.Site.Ledger.Note(r.ID, func(r *ledger.Record) { r.Blocked = blocked }); err != nil {
		s.Site.Log.Warn("could not note why a change waits", "change", r.ID, "error", err)
	}
}
