package history

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// HandEdit is a path at which the checkout differs from its commit. The zero
// HandEdit means that it does not.
type HandEdit struct {
	// File is what the working tree holds; zero if the file was removed.
	File odb.File
	// Staged is a third version in the index, which a commit must not lose.
	Staged odb.File
	Time   time.Time
	// Open returns the content of File or, if that is an LFS pointer, its bytes.
	Open func() (*odb.Blob, error)
}

// IsZero reports whether the path has no hand edit.
func (e HandEdit) IsZero() bool { return e.Open == nil }

// Same reports whether two hand edits hold the same content.
func (e HandEdit) Same(other HandEdit) bool {
	return e.IsZero() == other.IsZero() && e.File == other.File && e.Staged == other.Staged
}

// handEdits is immutable.
type handEdits struct {
	edits     map[string]HandEdit
	revisions map[string]*Revision
}

// noHandEdits is what every State without any has.
var noHandEdits = &handEdits{}

func (h *handEdits) all() []*Revision {
	return slices.SortedFunc(maps.Values(h.revisions), func(a, b *Revision) int { return strings.Compare(a.Path, b.Path) })
}

// HandEdit returns the uncommitted edit of path.
func (s *State) HandEdit(path string) HandEdit { return s.hand.edits[path] }

// HandEdited lists the paths that have uncommitted edits, in order.
func (s *State) HandEdited() []string { return slices.Sorted(maps.Keys(s.hand.edits)) }

// Committed returns s without its hand edits.
func (s *State) Committed() *State {
	if s.hand == noHandEdits {
		return s
	}
	next := *s
	next.hand = noHandEdits
	return &next
}

// WithHandEdits returns s with the hand edits of some paths set or, for a zero
// one, cleared. Renames among them are followed like committed ones.
func (s *State) WithHandEdits(updates map[string]HandEdit) *State {
	edits, changed := map[string]HandEdit{}, false
	maps.Copy(edits, s.hand.edits)
	for path, edit := range updates {
		if edit.Same(edits[path]) {
			continue
		}
		changed, edits[path] = true, edit
		if edit.IsZero() {
			delete(edits, path)
		}
	}
	if !changed {
		return s
	}
	if len(edits) == 0 {
		return s.Committed()
	}
	next := *s
	next.hand = &handEdits{edits, s.handRevisions(edits)}
	return &next
}

// KeepingHandEditsOf returns s with those hand edits of old that it has neither
// kept nor committed, so that moving a checked-out branch cannot lose one.
func (s *State) KeepingHandEditsOf(old *State) *State {
	if s.hand == old.hand {
		return s
	}
	_, _, shared := diverged(s.tip, old.tip)
	committed := func(path string, f odb.File) bool {
		for r := s.committed(path); r != nil && r.Seq > shared.depth(); r = r.Before {
			if r.Blob == f.Hash {
				return true
			}
		}
		return s.tree.File(path).Hash == f.Hash || old.tree.File(path).Hash == f.Hash
	}
	lost := map[string]HandEdit{}
	for _, path := range old.HandEdited() {
		edit := old.HandEdit(path)
		if s.HandEdit(path).IsZero() && (!committed(path, edit.File) || (!edit.Staged.Hash.IsZero() && !committed(path, edit.Staged))) {
			lost[path] = edit
		}
	}
	return s.WithHandEdits(lost)
}

func (s *State) handRevisions(edits map[string]HandEdit) map[string]*Revision {
	var differences []odb.Difference
	byHash := map[odb.Hash]HandEdit{}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		differences = append(differences, odb.Difference{Path: path, Old: s.tree.File(path), New: edits[path].File})
		byHash[edits[path].File.Hash] = edits[path]
	}
	// A file that cannot be read just now is not taken for a rename, and that is all.
	changes, _ := describe(differences, func(h odb.Hash) (*odb.Blob, error) {
		if edit, isEdit := byHash[h]; isEdit {
			return edit.Open()
		}
		return s.library.store.Open(h)
	})
	revisions := map[string]*Revision{}
	for _, r := range revise(nil, Uncommitted, changes, s.committed) {
		r.Commit = &Commit{Author: s.library.person, Time: edits[r.Path].Time.UTC()}
		revisions[r.Path] = &r
		if old := s.hand.revisions[r.Path]; old != nil && old.Blob == r.Blob && old.Prior == r.Prior && old.MovedTo == r.MovedTo {
			revisions[r.Path] = old // so that Changed passes over it
		}
	}
	return revisions
}

// withOtherHalves adds to paths the other end of each uncommitted rename.
func (s *State) withOtherHalves(paths []string) []string {
	var all []string
	for _, path := range paths {
		if s.HandEdit(path).IsZero() {
			continue
		}
		all = append(all, path)
		if r := s.hand.revisions[path]; r != nil && r.MovedTo != "" {
			all = append(all, r.MovedTo)
		} else if r != nil && r.Prior != nil && s.hand.revisions[r.Prior.Path] != nil {
			all = append(all, r.Prior.Path)
		}
	}
	return sorted.Distinct(all)
}

// CommitHandEdits commits the hand edits of paths under the person's own Git
// identity. A version that they staged goes first, in a commit of its own.
func (s *State) CommitHandEdits(paths []string, verb string) (*State, error) {
	paths = s.withOtherHalves(paths)
	if len(paths) == 0 {
		return s, nil
	}
	var staged, edited []resolvedEdit
	cleared := map[string]HandEdit{}
	for _, path := range paths {
		edit := s.HandEdit(path)
		cleared[path] = HandEdit{}
		if !edit.Staged.Hash.IsZero() {
			staged = append(staged, resolvedEdit{Edit: odb.Edit{Path: path, File: edit.Staged}})
		}
		e, err := s.resolveHandEdit(path, edit)
		if err != nil {
			return nil, err
		}
		edited = append(edited, e)
	}
	next, note := s.WithHandEdits(cleared), Note{Author: s.library.person, Committer: s.library.person, Time: time.Now()}
	for _, edits := range [][]resolvedEdit{staged, edited} {
		if len(edits) == 0 {
			continue
		}
		note.Message = verb + " " + summarize(edits) + "\n"
		var err error
		next, err = next.commit(note, edits, nil)
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

func (s *State) resolveHandEdit(path string, edit HandEdit) (resolvedEdit, error) {
	e := resolvedEdit{Edit: odb.Edit{Path: path, File: edit.File}, isNew: !edit.File.Hash.IsZero()}
	if !e.isNew {
		return e, nil
	}
	blob, err := edit.Open()
	if err != nil {
		return e, err
	}
	if s.Rule(path).ExpandLFS {
		e.data, err = s.library.toPointer(blob)
	} else {
		e.data, err = blob.ReadAll()
	}
	if err == nil && odb.BlobHash(e.data) != e.Hash {
		err = &odb.PathError{Path: path, Reason: "it is being changed in the checkout; try again"}
	}
	return e, err
}

func summarize(edits []resolvedEdit) string {
	text := strings.Join(strings.Fields(edits[0].Path), " ")
	if len(edits) > 1 {
		text += " and more"
	}
	return text
}
