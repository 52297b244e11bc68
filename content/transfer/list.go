package transfer

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// newestFirst returns the operations of a kind.
func (d *Service) newestFirst(kind Kind) []*operation {
	d.mu.Lock()
	defer d.mu.Unlock()
	all := slices.DeleteFunc(slices.Collect(maps.Values(d.operations)), func(op *operation) bool { return op.saved.Kind != kind })
	slices.SortFunc(all, func(a, b *operation) int { return strings.Compare(b.dir.Dir, a.dir.Dir) })
	return all
}

// List returns the operations of a kind, newest first.
func (d *Service) List(kind Kind) (all []Operation) {
	for _, op := range d.newestFirst(kind) {
		all = append(all, d.recordOf(op).Operation)
	}
	return all
}

// Sweep frees the disk of packages that have expired or are too many.
func (d *Service) Sweep() {
	for _, kind := range [...]Kind{Export, Import} {
		held := 0
		for i, op := range d.newestFirst(kind) {
			if !op.turn.TryLock() {
				continue
			}
			r := d.recordOf(op)
			var err error
			if r.needsFiles() {
				held++
			}
			switch {
			case r.Import.Started: // it fences, or has a receipt
			case i >= maxListed:
				d.mu.Lock()
				delete(d.operations, r.ID)
				d.mu.Unlock()
				err = os.RemoveAll(op.dir.Dir)
			case op.saved.needsFiles() && (r.State == Expired || held > maxHeld):
				r.State = Expired
				err = d.save(op, &r)
			}
			op.turn.Unlock()
			if err != nil {
				d.site.Log.Warn("could not remove an old transfer", "operation", r.ID, "error", err)
			}
		}
	}
}
