package history

import (
	"errors"
	"maps"
	"slices"

	"github.com/galley-cms/galley/repo/odb"
)

// Version is one side's file in a merge. Data is nil if that side has none.
type Version struct {
	Data   []byte
	Exists bool
}

// Overlap is a file that both sides of a merge changed, each in its own way.
type Overlap struct {
	// Path is where the result goes, which follows a rename by either side.
	Path               string
	Base, Ours, Theirs Version
}

// Resolver decides what becomes of an Overlap.
type Resolver func(Overlap) (Version, error)

// Merge returns s with the commits of other merged in by a merge commit, made
// in memory, or s itself if it has them all. Hand edits of s take part; those
// of other do not.
func (s *State) Merge(other *State, note Note, resolve Resolver) (*State, error) {
	other = other.Committed()
	base, seq := s.mergeBase(other)
	if other.tip == nil || base == other.tip.commit {
		return s, nil
	}
	m := merger{ours: s, theirs: other, resolve: resolve, baseSeq: seq, edits: map[string]Edit{}}
	baseTree, err := s.treeOrEmpty(base)
	if err != nil {
		return nil, err
	}
	for _, d := range odb.Diff(baseTree, other.tree) {
		if err := m.take(d); err != nil {
			return nil, err
		}
	}
	return s.commitEdits(note, slices.Collect(maps.Values(m.edits)), other)
}

// ChangesSince lists what s has committed since it parted from other, or last took it in.
func (s *State) ChangesSince(other *State) ([]odb.Difference, error) {
	base, _ := other.mergeBase(s)
	baseTree, err := s.treeOrEmpty(base)
	if err != nil {
		return nil, err
	}
	return odb.Diff(baseTree, s.tree), nil
}

// Includes reports whether s has every commit of other.
func (s *State) Includes(other *State) bool {
	base, _ := s.mergeBase(other)
	return other.tip == nil || (base != nil && base.Hash == other.Head())
}

// ReadBlob returns stored content by its id.
func (s *State) ReadBlob(h odb.Hash) ([]byte, error) { return s.library.readBlob(h) }

func (s *State) treeOrEmpty(c *Commit) (*odb.Tree, error) {
	if c == nil {
		return odb.EmptyTree, nil
	}
	if s.tip != nil && c == s.tip.commit {
		return s.tree, nil
	}
	return s.library.treeOf(c, s.tree)
}

// sides holds a number for each side of a merge.
type sides struct{ ours, theirs int }

// mergeBase returns the newest commit that both have, and its Seq in each.
func (s *State) mergeBase(other *State) (*Commit, sides) {
	ours, theirs, shared := diverged(s.tip, other.tip)
	seqs := make(map[odb.Hash]int, len(theirs))
	for _, at := range theirs {
		seqs[at.commit.Hash] = at.seq
	}
	for _, at := range ours {
		if seq, both := seqs[at.commit.Hash]; both {
			return theirs[other.tip.seq-seq].commit, sides{at.seq, seq}
		}
	}
	if shared == nil {
		return nil, sides{}
	}
	return shared.commit, sides{shared.seq, shared.seq}
}

// broughtIn returns the commits of other that the merge commit c adds to s.
func (s *State) broughtIn(c *Commit, other *State) []*Commit {
	if other == nil {
		return nil
	}
	missing := map[odb.Hash]*Commit{}
	for _, theirs := range other.Since(s) {
		missing[theirs.Hash] = theirs
	}
	commits, _ := ancestorsOf(c, func(h odb.Hash) (*Commit, error) { return missing[h], nil }) // this lookup cannot fail
	return commits
}

type merger struct {
	ours, theirs *State
	baseSeq      sides
	resolve      Resolver
	edits        map[string]Edit
}

// take merges in one of their differences from the base.
func (m *merger) take(d odb.Difference) error {
	if _, decided := m.edits[d.Path]; decided {
		return nil
	}
	if ours := m.ours.Visible(d.Path); ours == d.Old || ours == d.New {
		m.takeTheirs(d)
		return nil
	}
	ours, theirs, path := m.ours.Latest(d.Path), m.theirs.Latest(d.Path), d.Path
	if !ours.Exists() && theirs.Exists() {
		if moved := m.ours.Follow(d.Path, m.baseSeq.ours); moved.Exists() {
			ours, path = moved, moved.Path
		}
	} else if ours.Exists() && !theirs.Exists() {
		if moved := m.theirs.Follow(d.Path, m.baseSeq.theirs); moved.Exists() && m.ours.Visible(moved.Path).Hash.IsZero() {
			theirs, path = moved, moved.Path
			m.edits[d.Path] = Edit{Path: d.Path, Remove: true}
		}
	}
	overlap := Overlap{Path: path}
	var errs [3]error
	if odb.IsFile(d.Old.Mode) {
		overlap.Base, errs[0] = m.baseVersion(d)
	}
	overlap.Ours, errs[1] = versionOf(m.ours, ours)
	overlap.Theirs, errs[2] = versionOf(m.theirs, theirs)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	result, err := m.resolve(overlap)
	m.edits[path] = Edit{Path: path, Data: result.Data, Remove: !result.Exists}
	return err
}

func (m *merger) takeTheirs(d odb.Difference) {
	edit := Edit{Path: d.Path, Remove: d.New.Hash.IsZero(), Stored: d.New.Hash, Mode: d.New.Mode, verbatim: true}
	if r := m.theirs.Latest(d.Path); r.Exists() {
		if data, held := unsavedContent(r); held {
			edit.Data, edit.Stored = data, odb.Hash{}
		}
	}
	m.edits[d.Path] = edit
}

func (m *merger) baseVersion(d odb.Difference) (Version, error) {
	for r := m.theirs.Latest(d.Path); r != nil; r = r.Before {
		if r.Blob == d.Old.Hash {
			return versionOf(m.theirs, r)
		}
	}
	data, err := m.theirs.ReadBlob(d.Old.Hash)
	return Version{data, true}, err
}

func versionOf(s *State, r *Revision) (Version, error) {
	if !r.Exists() {
		return Version{}, nil
	}
	data, err := s.Read(r)
	return Version{data, true}, err
}

// Join returns s with a merge commit of other whose tree is that of s with
// edits, whatever the two histories have in common.
func (s *State) Join(other *State, note Note, edits []Edit) (*State, error) {
	if s.Includes(other) {
		return s.Commit(note, edits)
	}
	return s.commitEdits(note, edits, other.Committed())
}
