package remote

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

const (
	// rereadPerSweep is how many pull requests a sweep reads in turn although the forge lists no update of them.
	rereadPerSweep = 3
	// maxListed bounds the updates that a sweep reads, for a repository with many pull requests of others'.
	maxListed = 200
	// updateGrain is that of a forge's times. Two updates within it look like one, so a read counts only after it.
	updateGrain = time.Second
)

// watched is what is known of an open change's pull request between two reads. None of it outlives the process.
type watched struct {
	// updatedAt is the forge's time of its last update, and listedAt ours of when that was first listed.
	updatedAt, listedAt time.Time
	readAt              time.Time
	// threadsAt is when its comments were last read.
	threadsAt time.Time
	// mergeableWith is the live branch for which the forge has said whether it can merge.
	mergeableWith odb.Hash
	// pushedAt is by the site's clock.
	pushedAt time.Time
	// needsLive is a head that the forge has refused to merge for being behind.
	needsLive string
	// stalled is a head whose merge waits for a person, as found at stalledAt.
	stalled   string
	stalledAt time.Time
}

// hasNewsSince reports whether the forge has listed an update that a read at that time may have missed.
func (w watched) hasNewsSince(read time.Time) bool { return read.Before(w.listedAt.Add(updateGrain)) }

// watchlist lets a sweep cost what has changed on the forge, and not the number of open changes.
type watchlist struct {
	mu      sync.Mutex
	changes map[ledger.ID]watched
	// listedTo is the forge's time of the newest update that has been listed. Only Run uses it.
	listedTo time.Time
}

func (l *watchlist) get(id ledger.ID) watched {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.changes[id]
}

func (l *watchlist) update(id ledger.ID, edit func(*watched)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.changes[id]
	edit(&w)
	l.changes[id] = w
}

func (l *watchlist) keepOnly(isOpen func(ledger.ID) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.changes, func(id ledger.ID, _ watched) bool { return !isOpen(id) })
}

// openPulls returns the open changes that have a pull request, by its number.
func (s *Syncer) openPulls() map[int]ledger.ID {
	open := map[int]ledger.ID{}
	for _, record := range s.site.Ledger.All() {
		if record.Pull.Number != 0 && s.site.OpenBranch(record.ID) != nil {
			open[record.Pull.Number] = record.ID
		}
	}
	return open
}

// listUpdates asks the forge which pull requests have changed since the last sweep, and picks those to read in turn.
func (r *round) listUpdates(ctx context.Context) error {
	r.watchlist.keepOnly(func(id ledger.ID) bool { return r.site.OpenBranch(id) != nil })
	open := r.openPulls()
	if r.forge == nil || len(open) == 0 {
		r.watchlist.listedTo = time.Time{}
		return nil
	}
	byLastRead := slices.SortedFunc(maps.Values(open), func(a, b ledger.ID) int {
		return cmp.Or(r.watchlist.get(a).readAt.Compare(r.watchlist.get(b).readAt), cmp.Compare(a, b))
	})
	r.inTurn = byLastRead[:min(len(byLastRead), rereadPerSweep)]
	return r.ask(ctx, func(ctx context.Context) error { return r.noteUpdates(ctx, open) })
}

func (r *round) noteUpdates(ctx context.Context, open map[int]ledger.ID) error {
	since, newest := r.watchlist.listedTo, r.watchlist.listedTo
	isComplete, listed := !since.IsZero(), 0
	for update, err := range r.forge.Updates(ctx) {
		if err != nil {
			return err
		}
		if update.At.After(newest) {
			newest = update.At
		}
		listed++
		isComplete = isComplete && listed <= maxListed
		if update.At.Before(cmp.Or(since, newest)) || listed > maxListed {
			break
		}
		if id, isOurs := open[update.Number]; isOurs && !r.watchlist.get(id).updatedAt.Equal(update.At) {
			r.watchlist.update(id, func(w *watched) { w.updatedAt, w.listedAt = update.At, time.Now() })
		}
	}
	if !isComplete { // so any of them may have changed
		for _, id := range open {
			r.watchlist.update(id, func(w *watched) { w.readAt = time.Time{} })
		}
	}
	r.watchlist.listedTo = newest
	return nil
}

// sweepReads reports whether a sweep reads a change's pull request. What the budget has no room for is left to a later sweep.
func (r *round) sweepReads(record ledger.Record, branch *history.State) bool {
	if r.forge == nil || record.Pull.Number == 0 {
		return true
	}
	w, live := r.watchlist.get(record.ID), r.site.Live().State
	switch {
	case w.hasNewsSince(w.readAt):
		return r.polled == 0 || r.forge.Affords(forge.Sweep)
	case w.hasNewsSince(w.threadsAt) && r.forge.Affords(forge.Awaited):
		return true
	case w.mergeableWith != live.Head() && overlap(live, branch):
		return r.forge.Affords(forge.Awaited)
	}
	return slices.Contains(r.inTurn, record.ID) && r.forge.Affords(forge.Routine)
}

// noteRead records that a pull request, as it was read at a time, has been acted on.
func (r *round) noteRead(id ledger.ID, pull *forge.PullRequest, at time.Time) {
	r.watchlist.update(id, func(w *watched) {
		w.readAt = at
		if pull != nil && (pull.Draft || pull.Mergeable != nil) {
			w.mergeableWith = r.heads[r.site.Branch]
		}
	})
}
