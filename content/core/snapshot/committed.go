package snapshot

import "cmp"

type committedName struct{}

// Committed returns s without its hand edits.
func (s *Snapshot) Committed() *Snapshot {
	if s.State.Committed() == s.State {
		return s
	}
	return Derive(s, committedName{}, func(_, was *Snapshot) *Snapshot {
		return cmp.Or(was, s).Advance(s.State.Committed())
	})
}
