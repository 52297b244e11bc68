// Package history holds branches in memory: an immutable State for each, with
// its tree and an index from paths to the commits that changed them.
package history

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// State is a branch at one commit, with any hand edits of its checkout on top.
// It never changes, shares structure with the State it came from, and is safe
// on any goroutine.
type State struct {
	library *Library
	tree    *odb.Tree
	tip     *step
	latest  sorted.Map[*Revision] // by path, removals included
	hand    *handEdits
	// hadAttributes is set once the log has had a .gitattributes file.
	hadAttributes bool
}

// step is a commit in a branch's log. The log lists parents before children,
// first parents first, so it depends on the commits alone.
type step struct {
	commit    *Commit
	seq       int
	revisions []Revision
	prev      *step
}

func (s *step) depth() int {
	if s == nil {
		return 0
	}
	return s.seq
}

// Head returns the branch's commit, or the zero hash before the first.
func (s *State) Head() odb.Hash {
	if s.tip == nil {
		return odb.Hash{}
	}
	return s.tip.commit.Hash
}

// Time returns when the branch's commit was made.
func (s *State) Time() (when time.Time) {
	if s.tip != nil {
		when = s.tip.commit.Time
	}
	return when
}

// Tree returns the committed tree.
func (s *State) Tree() *odb.Tree { return s.tree }

func (s *State) committed(path string) *Revision { return s.latest.Get(path) }

// Latest returns the newest revision at path, which may be a removal or nil.
func (s *State) Latest(path string) *Revision {
	return cmp.Or(s.hand.revisions[path], s.committed(path))
}

// Files yields the files whose paths start with prefix: the committed ones in
// path order, then those that exist only in the checkout.
func (s *State) Files(prefix string) iter.Seq[*Revision] {
	return func(yield func(*Revision) bool) {
		for path, r := range s.latest.Under(prefix) {
			r = cmp.Or(s.hand.revisions[path], r)
			if r.Exists() && !yield(r) {
				return
			}
		}
		for _, r := range s.hand.all() {
			if r.Before == nil && strings.HasPrefix(r.Path, prefix) && !yield(r) {
				return
			}
		}
	}
}

// Blobs yields the content of each committed file.
func (s *State) Blobs() iter.Seq[odb.Hash] {
	return func(yield func(odb.Hash) bool) {
		for r := range s.Committed().Files("") {
			if !yield(r.Blob) {
				return
			}
		}
	}
}

// openStored returns a revision as Git stores it. A hand edit of an LFS file has its bytes.
func (s *State) openStored(r *Revision) (*odb.Blob, error) {
	if r.Seq == Uncommitted {
		return s.hand.edits[r.Path].Open()
	}
	if data, held := unsavedContent(r); held {
		return odb.BlobOf(data), nil
	}
	return s.library.store.Open(r.Blob)
}

// Follow says where the file that was at path just after commit number seq is
// now. The result does not exist if that file has since been removed.
func (s *State) Follow(path string, seq int) *Revision {
	latest := s.Latest(path)
	var left *Revision // the first removal since seq that was not undone
	for r := latest; r != nil && r.Seq > seq; r = r.Before {
		if !r.Exists() {
			left = r
		} else if r.Before != nil && !r.Before.Exists() && r.Generation == r.Before.Generation {
			r = r.Before
		}
	}
	switch {
	case left == nil:
		return latest
	case left.MovedTo == "":
		return left
	}
	return s.Follow(left.MovedTo, left.Seq)
}

// Commits yields the branch's commits, newest first, with their Seq.
func (s *State) Commits() iter.Seq2[*Commit, int] {
	return func(yield func(*Commit, int) bool) {
		for at := s.tip; at != nil && yield(at.commit, at.seq); at = at.prev {
		}
	}
}

// Contains reports whether a commit is in the branch's history.
func (s *State) Contains(h odb.Hash) bool {
	for c := range s.Commits() {
		if c.Hash == h {
			return true
		}
	}
	return false
}

// diverged returns the steps, newest first, that each of two logs has beyond
// the last one that they share, and that one.
func diverged(a, b *step) (onlyA, onlyB []*step, shared *step) {
	for a != b {
		if a.depth() >= b.depth() {
			onlyA, a = append(onlyA, a), a.prev
		} else {
			onlyB, b = append(onlyB, b), b.prev
		}
	}
	return onlyA, onlyB, a
}

// Changed lists, in order, the paths whose revisions differ between two
// States. It costs what lies between them, not the size of either.
func Changed(a, b *State) []string {
	onlyA, onlyB, _ := diverged(a.tip, b.tip)
	var paths []string
	for _, at := range append(onlyA, onlyB...) {
		for _, r := range at.revisions {
			paths = append(paths, r.Path)
		}
	}
	if a.hand != b.hand {
		for _, r := range append(a.hand.all(), b.hand.all()...) {
			if a.hand.revisions[r.Path] != b.hand.revisions[r.Path] {
				paths = append(paths, r.Path)
			}
		}
	}
	return sorted.Distinct(paths)
}
