package history

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/repo/odb"
)

// Identity is the author or committer of a commit.
type Identity struct{ Name, Email string }

// Commit is what one commit did, whichever branches it is on.
type Commit struct {
	// Hash is zero for the stand-in that holds uncommitted hand edits.
	Hash    odb.Hash
	Tree    odb.Hash
	Parents []odb.Hash
	Author  Identity
	Time    time.Time

	changes   []change // against the first parent
	described bool     // changes has been worked out
	unsaved   atomic.Pointer[Unsaved]
}

// change is one ordinary file that a commit wrote or, with a zero blob, removed.
type change struct {
	path string
	blob odb.Hash
	from string // the path that it was renamed from
}

func (c *Commit) firstParent() odb.Hash {
	if len(c.Parents) == 0 {
		return odb.Hash{}
	}
	return c.Parents[0]
}

// Uncommitted is the Seq of a hand edit: later than every commit.
const Uncommitted = math.MaxInt

// Revision is one version of a path, or its removal.
type Revision struct {
	Path string
	// Blob is zero for a removal.
	Blob   odb.Hash
	Commit *Commit
	// Seq is the place of Commit in the branch's history, from 1. It is the same
	// in every whole clone.
	Seq int
	// Before is the previous revision at this path, of this file or of another.
	Before *Revision
	// Prior is the previous revision of this file, across renames; nil for its first.
	Prior *Revision
	// MovedTo is set on a removal that is half of a rename.
	MovedTo string
	// Generation counts the other files that have had this path before.
	Generation int
}

// Exists reports whether r is a version of a file, and not nil or a removal.
func (r *Revision) Exists() bool { return r != nil && !r.Blob.IsZero() }

// Hash returns the file's blob, or the zero hash if there is no file.
func (r *Revision) Hash() odb.Hash {
	if r == nil {
		return odb.Hash{}
	}
	return r.Blob
}

// revise returns the revisions that changes make, given what each path held.
func revise(c *Commit, seq int, changes []change, at func(path string) *Revision) []Revision {
	movedTo := map[string]string{}
	for _, ch := range changes {
		if ch.from != "" {
			movedTo[ch.from] = ch.path
		}
	}
	revisions := make([]Revision, 0, len(changes))
	for _, ch := range changes {
		before := at(ch.path)
		if before.Hash() == ch.blob {
			continue
		}
		r := Revision{Path: ch.path, Blob: ch.blob, Commit: c, Seq: seq, Before: before, MovedTo: movedTo[ch.path]}
		switch {
		case before == nil:
		case before.Exists():
			r.Prior, r.Generation = before, before.Generation
		case before.Before.Blob == ch.blob && before.MovedTo == "": // the removal is undone, as by `git revert`
			r.Prior, r.Generation = before.Before, before.Generation
		default:
			r.Generation = before.Generation + 1
		}
		if ch.from != "" && r.Prior == nil && at(ch.from).Exists() {
			r.Prior = at(ch.from)
		}
		revisions = append(revisions, r)
	}
	return revisions
}
