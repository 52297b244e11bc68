package remote

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo/odb"
)

// round is one fetch, and all that follows from it.
type round struct {
	*Syncer
	asked []request
	// sweeps is set if the round reads the remote's rules and the pull requests that have changed.
	sweeps bool
	// polled counts the pull requests that it has read, and inTurn are those that it reads without such a cause.
	polled    int
	inTurn    []ledger.ID
	fetchedAt time.Time
	// heads is nil if the fetch failed. offeredHeads are those of Syncer.offered.
	heads, offeredHeads map[string]odb.Hash
	// again asks for another round soon.
	again    bool
	troubles []Trouble
	// forgeOutage spares the forge further calls in this round.
	forgeOutage error
}

// ok notes an error, and reports whether there was none.
func (r *round) ok(err error) bool {
	if err != nil {
		r.troubles = append(r.troubles, troubleOf(err, Failed))
	}
	return err == nil
}

func (r *round) answer() {
	var err error
	for _, t := range r.troubles {
		err = errors.Join(err, &t)
	}
	for _, asked := range r.asked {
		if asked.done != nil {
			asked.done <- err
		}
	}
}

func (r *round) isAskedFor(id ledger.ID) bool {
	return slices.ContainsFunc(r.asked, func(asked request) bool { return asked.change == id })
}

// keepUp lets the live branch follow a webhook that comes in the middle of a
// long round. It returns false if the round cannot go on.
func (r *round) keepUp(ctx context.Context) bool {
	if len(r.requests) == 0 || time.Since(r.fetchedAt) < tick {
		return true
	}
	if !r.ok(r.fetch(ctx)) {
		return false
	}
	err := r.takeLive(ctx) // the round that was asked for reports it
	return err == nil || troubleOf(err, Failed).Kind != Rewritten
}

func (r *round) run(ctx context.Context) {
	if !r.ok(r.fetch(ctx)) {
		return
	}
	if r.offered == nil {
		r.ok(r.takeLive(ctx))
		return
	}
	if r.checked { // so that the live branch follows without waiting for the forge
		_ = r.takeLive(ctx) // syncLive reports what stands in the way
	}
	mayPush := r.ok(r.checkRules(ctx))
	liveErr := r.syncLive(ctx, mayPush)
	if !r.ok(liveErr) && troubleOf(liveErr, Failed).Kind == Rewritten {
		return
	}
	// A branch made from commits that the remote lacks would show them as its own.
	r.syncChanges(ctx, mayPush && (liveErr == nil || r.site.Live().State.Head().String() == r.memo.Agreed))
}
