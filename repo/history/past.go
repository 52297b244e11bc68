package history

import (
	"slices"

	"github.com/galley-cms/galley/repo/odb"
)

// Past returns the branch as it was at the commit from and after each commit
// since, oldest first, going by first parents. It returns nil unless from is at
// most limit commits back. The earlier States are for reading files, and have no Tree.
func (s *State) Past(from odb.Hash, limit int) []*State {
	var stops []*step
	for at, next := s.tip, s.Head(); next != from; at = at.prev {
		if at == nil || len(stops) == limit {
			return nil
		}
		if at.commit.Hash == next {
			stops, next = append(stops, at), at.commit.firstParent()
		}
	}
	states := []*State{s.Committed()}
	for _, stop := range stops {
		earlier := states[len(states)-1].rewrite(0)
		for earlier.next.tree = nil; earlier.next.Head() != stop.commit.firstParent(); {
			earlier.pop()
		}
		states = append(states, earlier.done())
	}
	slices.Reverse(states)
	return states
}
