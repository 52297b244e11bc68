package remote

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// withLarge runs transfer if the commit head has Git LFS files that since, which may be zero, lacks.
func (r *round) withLarge(ctx context.Context, head, since odb.Hash, transfer func(context.Context, odb.Hash) error) error {
	if head == since || head.IsZero() {
		return nil
	}
	var states [2]*history.State
	err := r.site.Move(ctx, func(m *core.Move) (err error) {
		states[0], err = m.Load(since)
		if err == nil {
			states[1], err = m.Load(head)
		}
		return err
	})
	if err != nil || !slices.ContainsFunc(odb.Diff(states[0].Tree(), states[1].Tree()), func(d odb.Difference) bool {
		return !d.New.Hash.IsZero() && states[1].Rule(d.Path).LFS
	}) {
		return err
	}
	return as(Unreachable, transfer(ctx, head))
}
