package history

import (
	"maps"
	"slices"

	"github.com/galley-cms/galley/repo/odb"
)

// Parting returns the Seq in s of the newest commit that other has too, or 0 if they share none.
func (s *State) Parting(other *State) int {
	_, seq := s.mergeBase(other)
	return seq.ours
}

// MergeBase returns the newest commit of s that other has too, or the zero hash.
func (s *State) MergeBase(other *State) (base odb.Hash) {
	if c, _ := s.mergeBase(other); c != nil {
		base = c.Hash
	}
	return base
}

// Rebase returns onto with the stored commits that s has after base, each with
// its author, time and message. If there is a merge among them they become one
// commit, which note describes. Only the repository's writer may call it.
func (s *State) Rebase(base, onto *State, note Note, resolve Resolver) (*State, error) {
	own := s.Since(base)
	if slices.ContainsFunc(own, func(c *Commit) bool { return len(c.Parents) > 1 }) {
		note.Author = s.tip.commit.Author
		return onto.Replay(base, s, note, resolve)
	}
	for _, c := range own {
		stored, err := s.library.store.Commit(c.Hash)
		if err != nil {
			return nil, err
		}
		next, err := base.At(c.Hash)
		if err != nil {
			return nil, err
		}
		note.Author, note.Time, note.Message = c.Author, c.Time, stored.Message
		onto, err = onto.Replay(base, next, note, resolve)
		if err != nil {
			return nil, err
		}
		base = next
	}
	return onto, nil
}

// Replay returns s with one commit that makes the edits which lead from one
// State to a later one, merged as by Merge; s itself if it has them already.
func (s *State) Replay(from, to *State, note Note, resolve Resolver) (*State, error) {
	m := merger{ours: s, theirs: to.Committed(), resolve: resolve, baseSeq: sides{s.Parting(from), to.Parting(from)}, edits: map[string]Edit{}}
	for _, d := range odb.Diff(from.tree, to.tree) {
		if err := m.take(d); err != nil {
			return nil, err
		}
	}
	return s.Commit(note, slices.Collect(maps.Values(m.edits)))
}
