package history

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/galley-cms/galley/repo/odb"
)

// At returns the State of any stored commit, without hand edits, reusing what
// it shares with s. Only the repository's writer may call it.
func (s *State) At(head odb.Hash) (*State, error) {
	tree := odb.EmptyTree
	var loading errgroup.Group
	if !head.IsZero() {
		c, err := s.library.commit(head)
		if err != nil {
			return nil, err
		}
		loading.Go(func() (err error) {
			tree, err = s.library.treeOf(c, s.tree)
			return err
		})
	}
	route, err := s.routeTo(head)
	if err == nil {
		err = s.library.describeAll(route.commits)
	}
	if err != nil {
		_ = loading.Wait() // the first failure says enough
		return nil, err
	}
	paths := 0
	for _, c := range route.commits {
		paths += len(c.changes)
	}
	w := s.Committed().rewrite(paths)
	for w.next.tip != route.from {
		w.pop()
	}
	start := 0
	for _, end := range route.stops {
		w.push(route.commits[end], route.commits[start:end])
		start = end + 1
	}
	next := w.done()
	err = loading.Wait()
	s.library.store.Rest()
	next.tree = tree
	return next, err
}

// route is the way from one commit's log to that of another.
type route struct {
	// from is the last step that the logs share.
	from *step
	// commits follow it. stops are the places among them of the first parents,
	// each of which merges those since the one before.
	commits []*Commit
	stops   []int
}

// firstParentFinder returns a function that gives the step of a commit among
// the first parents of s, or nil. It goes back only as far as it must.
func (s *State) firstParentFinder() func(*Commit) *step {
	passed, at, next := map[odb.Hash]*step{}, s.tip, s.Head()
	return func(c *Commit) *step {
		for ; at != nil && passed[c.Hash] == nil && c.described; at = at.prev { // every commit of a log is described
			if at.commit.Hash == next {
				passed[next], next = at, at.commit.firstParent()
			}
		}
		return passed[c.Hash]
	}
}

func (s *State) routeTo(head odb.Hash) (r route, err error) {
	var ahead []*Commit
	for stepOf := s.firstParentFinder(); !head.IsZero(); {
		c, err := s.library.commit(head)
		if err != nil {
			return r, err
		}
		r.from = stepOf(c)
		if r.from != nil {
			break
		}
		ahead, head = append(ahead, c), c.firstParent()
	}
	logged := map[odb.Hash]bool{} // filled as merges need it
	older, newer := r.from, 0
	missing := func(h odb.Hash) (*Commit, error) {
		for ; older != nil; older = older.prev {
			logged[older.commit.Hash] = true
		}
		for ; newer < len(r.commits); newer++ {
			logged[r.commits[newer].Hash] = true
		}
		if logged[h] {
			return nil, nil
		}
		return s.library.commit(h)
	}
	for _, c := range slices.Backward(ahead) {
		merged, err := ancestorsOf(c, missing)
		if err != nil {
			return r, err
		}
		r.commits = append(append(r.commits, merged...), c)
		r.stops = append(r.stops, len(r.commits)-1)
	}
	return r, nil
}

// ancestorsOf returns what the merge commit c brings in, parents first.
// missing returns nil for a commit that the branch has already.
func ancestorsOf(c *Commit, missing func(odb.Hash) (*Commit, error)) ([]*Commit, error) {
	if len(c.Parents) < 2 {
		return nil, nil
	}
	type visit struct {
		commit  *Commit
		parents []odb.Hash
	}
	var order []*Commit
	seen := map[odb.Hash]bool{}
	for stack := []visit{{c, c.Parents[1:]}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.parents) == 0 {
			order, stack = append(order, top.commit), stack[:len(stack)-1]
			continue
		}
		h := top.parents[0]
		top.parents = top.parents[1:]
		if seen[h] {
			continue
		}
		seen[h] = true
		parent, err := missing(h)
		if err != nil {
			return nil, err
		}
		if parent != nil {
			stack = append(stack, visit{parent, parent.Parents})
		}
	}
	return order[:len(order)-1], nil
}
