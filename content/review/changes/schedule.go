package changes

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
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
func (d *Service) Run(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	tried := map[ledger.ID]attempt{}
	moved, settled := d.Site.Moved(), time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if isClosed(moved) && time.Since(settled) > time.Second {
			moved, settled = d.Site.Moved(), time.Now()
			if err := d.Settle(ctx); err != nil && ctx.Err() == nil {
				d.Site.Log.Warn("could not tidy up changes", "error", err)
			}
		}
		tried = d.mergeDue(ctx, tried)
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
func (d *Service) mergeDue(ctx context.Context, before map[ledger.ID]attempt) map[ledger.ID]attempt {
	tried, now := map[ledger.ID]attempt{}, d.Site.Now()
	for _, r := range d.Site.Ledger.All() {
		if !isDue(r, now) {
			continue
		}
		branch := d.Site.OpenBranch(r.ID)
		if branch == nil {
			continue
		}
		last := before[r.ID]
		this := attempt{at: last.at, head: branch.Head().String(), approval: r.Approval}
		if this != last || now.Sub(last.at) >= askAgain {
			this.at = now
			d.report(ctx, r, d.mergeUnlessBlocked(ctx, r))
		}
		tried[r.ID] = this
	}
	return tried
}

// NotApproved is what blocks a due change that nobody has consented to.
const NotApproved = "It has no approval of its last commit and its time."

// mergeUnlessBlocked returns what kept a due change from merging, or "".
func (d *Service) mergeUnlessBlocked(ctx context.Context, r ledger.Record) (blocked string) {
	v, err := d.Site.View(access.Owner("Galley", true), string(r.ID))
	if err != nil {
		return blockedBy(err)
	}
	head := v.Branch.Head().String()
	if d.Remote != nil {
		blocked, err = d.Remote.Obstacle(ctx, r, head)
	} else if r.Approval.Head != head {
		blocked = NotApproved
	}
	switch {
	case err != nil:
		return blockedBy(err)
	case blocked != "":
		return blocked
	case len(v.Conflicts) > 0:
		return "It conflicts with " + d.Site.Branch + ". Settle that with change_sync."
	}
	return blockedBy(d.merge(ctx, nil, r.ID, v, false))
}

// blockedBy leaves out the findings that an error lists, since not every reader of a change may see them all.
func blockedBy(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	if known, isFault := errors.AsType[*fault.Error](err); isFault {
		text = known.Message
	}
	first, _, _ := strings.Cut(text, "\n")
	return first
}

// report shows in the change why it was not merged at its time, and logs each new reason.
func (d *Service) report(ctx context.Context, r ledger.Record, blocked string) {
	if ctx.Err() != nil || blocked == r.Blocked {
		return
	}
	if blocked != "" && blocked != NotApproved {
		d.Site.Log.Warn("could not merge a change at its time", "change", r.ID, "reason", blocked)
	}
	if err := d.Site.Ledger.Note(r.ID, func(r *ledger.Record) { r.Blocked = blocked }); err != nil {
		d.Site.Log.Warn("could not note why a change waits", "change", r.ID, "error", err)
	}
}
