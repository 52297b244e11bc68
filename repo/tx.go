package repo

import (
	"maps"
	"slices"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// Branches holds the branches that Galley follows, by name. It is never changed once shared.
type Branches map[string]*history.State

// Tx is one write's view of the repository: all earlier writes are in it,
// whether or not they are durable yet.
type Tx struct {
	tracker  *tracker
	batch    *batch
	branches Branches
	basis    []string
	// passing is a refusal for which the whole write waits, whatever its plan makes of it.
	passing error
}

// Branches returns the branches as this write has left them so far.
func (tx *Tx) Branches() Branches { return tx.branches }

// Update moves a branch to a State, creating it if need be; nil deletes it.
// Nothing happens unless the write's function returns nil.
func (tx *Tx) Update(name string, next *history.State) error {
	old := tx.branches[name]
	if next == old {
		return nil
	}
	if err := tx.batch.refusedBranches[name]; err != nil {
		return tx.refuse(err)
	}
	if old == nil {
		if err := gitdir.CheckBranchName(name); err != nil {
			return err
		}
	} else if next != nil && len(tx.batch.blockedPaths) > 0 && name == tx.tracker.head.Branch {
		for _, d := range odb.Diff(old.Tree(), next.Tree()) {
			if err := tx.batch.blockedPaths[d.Path]; err != nil {
				return tx.refuse(err)
			}
		}
	}
	tx.branches = maps.Clone(tx.branches)
	switch {
	case next == nil:
		delete(tx.branches, name)
	case name == tx.tracker.head.Branch && old != nil:
		tx.branches[name] = next.KeepingHandEditsOf(old)
	default:
		tx.branches[name] = next.Committed() // hand edits belong to the branch that is checked out
	}
	return nil
}

func (tx *Tx) refuse(err error) error {
	if passes(err) {
		tx.passing = err
	}
	return err
}

// RelyOn names files that the write read but may not change. If one has a
// hand edit that was not noticed yet, the write is run again with it.
func (tx *Tx) RelyOn(paths ...string) { tx.basis = append(tx.basis, paths...) }

// Load returns the State of any stored commit.
func (tx *Tx) Load(commit odb.Hash) (*history.State, error) {
	tx.tracker.library.Refresh()
	return tx.branches[tx.tracker.follow.Live].At(commit)
}

// Learn is as [history.Library.Learn], for commits that have been copied in.
func (tx *Tx) Learn(cache string) { tx.tracker.library.Learn(cache) }

// move is what a batch does to one branch; from or to is nil if it does not exist.
type move struct {
	branch   string
	from, to *history.State
}

func headOf(s *history.State) odb.Hash {
	if s == nil {
		return odb.Hash{}
	}
	return s.Head()
}

// movesFrom lists the branches that the batch has moved, by name.
func (b *batch) movesFrom(saved Branches) []move {
	var moves []move
	names := slices.AppendSeq(slices.Collect(maps.Keys(saved)), maps.Keys(b.branches))
	for _, name := range sorted.Distinct(names) {
		if from, to := saved[name], b.branches[name]; headOf(from) != headOf(to) {
			moves = append(moves, move{name, from, to})
		}
	}
	return moves
}
