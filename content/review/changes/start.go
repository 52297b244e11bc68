package changes

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
)

// StartInput describes a new change.
type StartInput struct {
	Title   string `json:"title" min:"1" max:"200"`
	Summary string `json:"summary,omitzero" max:"10000"`
}

// Start opens an empty change, which becomes a reviewed caller's current one.
func (d *Service) Start(ctx context.Context, caller *access.Caller, in StartInput) (Result, error) {
	if err := d.Site.RequireWriter(); err != nil {
		return Result{}, err
	}
	d.ending.Lock()
	defer d.ending.Unlock()
	if err := d.Site.RequireRoomForChange(caller.Name); err != nil {
		return Result{}, err
	}
	// The record comes first: without it, a branch that adds nothing counts as merged.
	_, last := d.Site.LastChange(caller.Name).Split()
	id, start := ledger.NewID(caller.Name, last+1), d.Site.Live().State.Committed()
	err := d.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.App = caller.App
		r.Title, r.Summary, r.Start, r.Head = in.Title, in.Summary, start.Head().String(), start.Head().String()
	})
	if err != nil {
		return Result{}, err
	}
	err = d.Site.Move(ctx, func(m *core.Move) error {
		if m.Branches()[core.BranchOf(id)] != nil { // a write of the caller's has just opened it
			return nil
		}
		return m.Update(core.BranchOf(id), start)
	})
	return Result{Change: d.info(id)}, err
}
