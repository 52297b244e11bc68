package changes

import (
	"context"
	"errors"
	"time"

	"github.com/galley-cms/galley/content/base/access"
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

// mergeDue returns its attempts, for the next call.
func (d *Service) mergeDue(ctx context.Context, before map[ledger.ID]attempt) map[ledger.ID]attempt {
	tried, now := map[ledger.ID]attempt{}, d.Site.Now()
	for _, r := range d.Site.Ledger.All() {
		// A direct caller's write wanted no waiting at all.
		if r.Ending != "" || r.MergeAt.After(now) || (r.MergeAt.IsZero() && !r.Direct) {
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
			d.report(ctx, r, d.mergeIfApproved(ctx, r))
		}
		tried[r.ID] = this
	}
	return tried
}

func (d *Service) mergeIfApproved(ctx context.Context, r ledger.Record) error {
	v, err := d.Site.View(access.Owner("Galley", true), string(r.ID))
	if err != nil {
		return err
	}
	head := v.Branch.Head().String()
	if r.Approval.Head != head {
		if d.Remote == nil {
			return nil
		}
		if approved, err := d.Remote.Approved(ctx, r, head); err != nil || !approved {
			return err
		}
	}
	return d.merge(ctx, nil, r.ID, v, false)
}

// report tells the log and the author, once, that a change was not merged at its time.
func (d *Service) report(ctx context.Context, r ledger.Record, err error) {
	const notice = "The change is due and could not be merged. Settle any conflicts and findings; Galley keeps trying."
	if err != nil && ctx.Err() == nil && r.Notice != notice {
		err = errors.Join(err, d.Site.Ledger.Update(r.ID, func(r *ledger.Record) { r.Notice = notice }))
		d.Site.Log.Warn("could not merge a change at its time", "change", r.ID, "error", err)
	}
}
