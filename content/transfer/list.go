package transfer

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// newestFirst returns the operations of a kind.
func (s *Service) newestFirst(kind Kind) []*operation {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.DeleteFunc(slices.Collect(maps.Values(s.operations)), func(op *operation) bool { return op.saved.Kind != kind })
	slices.SortFunc(all, func(a, b *operation) int { return strings.Compare(b.dir.Dir, a.dir.Dir) })
	return all
}

// List returns the operations of a kind, newest first.
func (s *Service) List(kind Kind) (all []Operation) {
	for _, op := range s.newestFirst(kind) {
		all = append(all, s.recordOf(op).Operation)
	}
	return all
}

// Sweep frees the disk of packages that have expired or are too many.
func (s *Service) Sweep() {
	for _, kind := range [...]Kind{Export, Import} {
		held := 0
		for i, op := range s.newestFirst(kind) {
			if !op.turn.TryLock() {
				continue
			}
			r := s.recordOf(op)
			var err error
			if r.needsFiles() {
				held++
			}
			switch {
			case r.Import.Started: // it fences, or has a receipt
			case i >= maxListed:
				s.mu.Lock()
				delete(s.operations, r.ID)
				s.mu.Unlock()
				err = os.RemoveAll(op.dir.Dir)
			case op.saved.needsFiles() && (r.State == Expired || held > maxHeld):
				r.State = Expired
				err = s.save(op, &r)
			}
			op.turn.Unlock()
			if err != nil {
				s.site.Log.Warn("could not remove an old transfer", "operation", r.ID, "error", err)
			}
		}
	}
}
