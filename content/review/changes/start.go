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
func (s *Service) Start(ctx context.Context, caller *access.Caller, in StartInput) (Result, error) {
	if err := s.Site.RequireWriter(); err != nil {
		return Result{}, err
	}
	s.ending.Lock()
	defer s.ending.Unlock()
	if err := s.Site.RequireRoomForChange(caller.Name); err != nil {
		return Result{}, err
	}
	// The record comes first: without it, a branch that adds nothing counts as merged.
	_, last := s.Site.LastChange(caller.Name).Split()
	id, start := ledger.NewID(caller.Name, last+1), s.Site.Live().State.Committed()
	err := s.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.App = caller.App
		r.Title, r.Summary, r.Start, r.Head = in.Title, in.Summary, start.Head().String(), start.Head().String()
	})
	if err != nil {
		return Result{}, err
	}
	err = s.Site.Move(ctx, func(m *core.Move) error {
		if m.Branches()[core.BranchOf(id)] != nil { // a write of the caller's has just opened it
			return nil
		}
		return m.Update(core.BranchOf(id), start)
	})
	return Result{Change: s.info(id)}, err
}
