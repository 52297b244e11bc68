package remote

import (
	"context"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/transport"
)

// Connection is what a Syncer would talk to.
type Connection struct {
	// Address is the origin's. It may hold credentials.
	Address string
	// Origin has the live branch, and Offered the branches of changes. A replica has no Offered.
	Origin, Offered *transport.Remote
	// Forge is nil without credentials.
	Forge forge.Forge

	unvouched []string
	isPrivate bool
}

// Connect checks options as New does. It puts no rule in force, and calls no other machine.
func Connect(ctx context.Context, site *core.Site, options Options) (*Connection, error) {
	s := &Syncer{site: site, options: options}
	if err := s.setUp(ctx); err != nil {
		return nil, err
	}
	return &Connection{
		Address: s.address, Origin: s.origin, Offered: s.offered, Forge: s.forge, unvouched: s.unvouched, isPrivate: options.Private,
	}, nil
}

// AnyoneCanRead asks, without credentials, for each address that is pushed to and whose readers the forge does not tell.
func (c *Connection) AnyoneCanRead(ctx context.Context) (bool, error) {
	return anyIsPublic(ctx, c.unvouched, c.isPrivate)
}

// NoteDelivery records whether a webhook had the site's secret.
func (s *Syncer) NoteDelivery(hadSecret bool) { s.refusedDelivery.Store(!hadSecret) }

// RefusedDelivery reports whether the last webhook lacked the site's secret.
func (s *Syncer) RefusedDelivery() bool { return s.refusedDelivery.Load() }
