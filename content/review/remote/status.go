package remote

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/forge"
)

// Revisit brings a change's pull request up to date soon, as when its build has ended.
func (s *Syncer) Revisit(id ledger.ID) {
	if r, _ := s.site.Ledger.Get(id); s.forge != nil && r.Pushed != "" {
		s.enqueue(request{change: id})
	}
}

// setStatus gives the head of a pull request Galley's commit status, unless it has that already.
func (r *round) setStatus(ctx context.Context, id ledger.ID) error {
	record, _ := r.site.Ledger.Get(id)
	if r.forge == nil || record.Pull.Number == 0 {
		return nil
	}
	status, err := r.service.Status(record)
	if err != nil || status.Commit != record.Pushed {
		return err
	}
	status.Fork, status.Description = r.forkPath, inert.Line(status.Description, forge.MaxStatusDescription)
	if r.isPublic { // anyone could open it
		status.URL = ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", status))
	digest := fmt.Sprintf("%x", sum[:16])
	if digest == record.Pull.Status {
		return nil
	}
	var refusal *forge.RefusedError
	err = r.ask(ctx, func(ctx context.Context) error {
		if err := r.forge.SetStatus(ctx, status); !errors.As(err, &refusal) {
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	if refusal != nil { // review works without it, so it is tried again only when there is news
		r.site.Log.Warn("the forge refuses Galley's commit status; give the token the right to write them", "change", id, "error", refusal)
	}
	return r.site.Ledger.Update(id, func(record *ledger.Record) { record.Pull.Status = digest })
}

// isOwn picks Galley's own status, which says nothing of the forge's CI.
func isOwn(check forge.Check) bool { return check.Name == forge.StatusName }
