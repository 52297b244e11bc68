package core

import (
	"cmp"
	"context"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo"
)

// FenceDetails are the details of the fault that a write gets during an import.
type FenceDetails struct {
	OperationID string `json:"operationId"`
}

// SetFence refuses every write, merge and background job until an import ends; "" lifts the fence.
func (s *Site) SetFence(operationID string) { s.fence.Store(OrNull(operationID)) }

// RequireUnfenced returns a fault while an import keeps writes out. Write and
// Move ask it themselves; a tool with effects outside Git has to.
func (s *Site) RequireUnfenced() error {
	id := s.fence.Load()
	if id == nil {
		return nil
	}
	return fault.New(fault.ImportInProgress,
		"The import %s is under way, and the site takes no writes. Wait until it completes, or have an admin resume or abandon it.", *id).With(FenceDetails{*id})
}

// fenced asks on the writer's goroutine, so that a write which was queued before the fence went up cannot pass it.
func (s *Site) fenced(ctx context.Context, plan func(*repo.Tx) error) error {
	err := s.repo.Write(ctx, func(tx *repo.Tx) error {
		if err := cmp.Or(s.RequireUnfenced(), RequireFormat(s.Live())); err != nil {
			return err
		}
		return plan(tx)
	})
	s.probe.note(err)
	return err
}

// MoveThroughFence is Move for the import itself.
func (s *Site) MoveThroughFence(ctx context.Context, plan func(*Move) error) error {
	return Explain("", s.repo.Write(ctx, func(tx *repo.Tx) error {
		if err := RequireFormat(s.Live()); err != nil {
			return err
		}
		return plan(&Move{tx, s})
	}))
}

// CopyIn is as [repo.Repo.CopyIn].
func (s *Site) CopyIn(from, name string) error { return Explain("", s.repo.CopyIn(from, name)) }
