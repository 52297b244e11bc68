package core

import (
	"context"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/history"
)

// Move is a write that works on whole branches, as merging and fetching do.
// Like a Tx it may be thrown away and made again. It checks no rights.
type Move struct {
	*repo.Tx
	site *Site
}

// Move runs plan in the commit queue, and returns once what it did is durable.
func (s *Site) Move(ctx context.Context, plan func(*Move) error) error {
	return Explain("", s.fenced(ctx, func(tx *repo.Tx) error { return plan(&Move{tx, s}) }))
}

func (m *Move) moment() *moment { return m.site.momentOf(m.Branches()) }

// Live returns the live branch as the move has left it so far.
func (m *Move) Live() *snapshot.Snapshot { return m.moment().live }

// OpenBranch is as [Site.OpenBranch].
func (m *Move) OpenBranch(id ledger.ID) *history.State { return m.site.openBranch(m.moment(), id) }

// NextChange names the change that a principal opens next.
func (m *Move) NextChange(principal string) ledger.ID {
	return m.site.nextChange(m.moment(), principal)
}
