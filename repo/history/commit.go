package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// Edit writes or removes one file.
type Edit struct {
	Path   string
	Data   []byte
	Remove bool
	// Stored, if set, is content that the repository has already, in place of Data.
	Stored odb.Hash
	// Mode is zero to keep the file's mode, or for an ordinary new file.
	Mode odb.Mode

	// verbatim is for content that another commit has, which needs no conversion.
	verbatim bool
}

// Note is who makes a commit, when and why.
type Note struct {
	Author, Committer Identity
	Time              time.Time
	Message           string
	// Address, if set, is stored in place of an address that leads nowhere. See address.go.
	Address string
	// Sign, if set, returns the armoured signature of a commit.
	Sign func(commit []byte) (string, error)
}

// Unsaved is what a commit that exists only in memory has yet to store.
type Unsaved struct {
	Subject string
	Recipe  journal.Commit
	Objects []odb.Object
	tree    *odb.Tree
	blobs   map[odb.Hash][]byte
}

type resolvedEdit struct {
	odb.Edit
	data  []byte
	isNew bool // data has to be stored
}

// Commit returns s with one more commit, made in memory; the repository's
// writer stores it. Edits that change nothing make no commit. A hand edit of a
// file that is written goes first, as its own commit.
func (s *State) Commit(note Note, edits []Edit) (*State, error) {
	return s.commitEdits(note, edits, nil)
}

func (s *State) commitEdits(note Note, edits []Edit, merged *State) (*State, error) {
	resolved := make([]resolvedEdit, 0, len(edits))
	paths := make([]string, 0, len(edits))
	for _, edit := range edits {
		current := s.Visible(edit.Path)
		var err error
		if !edit.Remove && !edit.verbatim {
			edit, err = s.converted(edit)
			if err != nil {
				return nil, err
			}
		}
		e, err := resolve(edit, current, merged != nil)
		if err != nil {
			return nil, err
		}
		if e.File != current || merged != nil {
			resolved, paths = append(resolved, e), append(paths, e.Path)
		}
	}
	if len(resolved) == 0 && merged == nil {
		return s, nil
	}
	next, err := s.CommitHandEdits(paths, "Edit")
	if err != nil {
		return nil, err
	}
	return next.commit(note, resolved, merged)
}

// Visible returns what readers see at path: the hand edit, or else what is committed.
func (s *State) Visible(path string) odb.File {
	if edit := s.HandEdit(path); !edit.IsZero() {
		return edit.File
	}
	return s.tree.File(path)
}

func resolve(edit Edit, current odb.File, merging bool) (resolvedEdit, error) {
	e := resolvedEdit{Edit: odb.Edit{Path: edit.Path}}
	exists := !current.Hash.IsZero()
	if exists && !odb.IsFile(current.Mode) && !merging {
		return e, &odb.PathError{Path: edit.Path, Reason: "it is a symbolic link or a submodule"}
	}
	if edit.Remove {
		return e, nil
	}
	e.File = odb.File{Mode: cmp.Or(edit.Mode, current.Mode, filemode.Regular), Hash: edit.Stored}
	if edit.Stored.IsZero() {
		e.Hash, e.data, e.isNew = odb.BlobHash(edit.Data), edit.Data, true
	}
	if exists {
		return e, nil
	}
	return e, CheckPath(edit.Path)
}

// commit makes a commit of edits to paths that have no hand edit.
func (s *State) commit(note Note, edits []resolvedEdit, merged *State) (*State, error) {
	u := &Unsaved{Recipe: journal.Commit{BaseTree: s.tree.Hash()}, blobs: make(map[odb.Hash][]byte, len(edits))}
	u.Subject, _, _ = strings.Cut(note.Message, "\n")
	for _, e := range edits {
		u.Recipe.Edits = append(u.Recipe.Edits, e.Edit)
		if e.isNew {
			u.blobs[e.Hash], u.Recipe.Blobs = e.data, append(u.Recipe.Blobs, e.data)
			u.Objects = append(u.Objects, odb.Object{Hash: e.Hash, Type: plumbing.BlobObject, Data: e.data})
		}
	}
	tree, trees, err := s.tree.Patch(u.Recipe.Edits)
	if err != nil || (tree == s.tree && merged == nil) {
		return s, err
	}
	c := &Commit{Tree: tree.Hash(), Author: note.Author.clean(), Time: note.Time.Truncate(time.Second).UTC(), described: true}
	for _, parent := range []*State{s, merged} {
		if parent != nil && parent.tip != nil {
			c.Parents = append(c.Parents, parent.Head())
		}
	}
	encoded, err := note.encode(c)
	if err != nil {
		return nil, err
	}
	c.Hash, u.Recipe.Encoded, u.tree = encoded.Hash, encoded.Data, tree
	u.Objects = append(append(u.Objects, trees...), encoded)
	c.unsaved.Store(u)
	c.changes, err = s.describeOwn(u)
	if err != nil {
		return nil, err
	}
	w := s.rewrite(len(edits))
	w.next.tree = tree
	w.push(c, s.broughtIn(c, merged))
	return w.done(), nil
}

func (n Note) encode(c *Commit) (odb.Object, error) {
	n = n.addressed()
	commit := &object.Commit{
		TreeHash: c.Tree, ParentHashes: c.Parents, Message: strings.ReplaceAll(n.Message, "\x00", ""),
		Author: n.Author.at(n.Time), Committer: n.Committer.at(n.Time),
	}
	encoded, err := odb.EncodeCommit(commit)
	if err != nil || n.Sign == nil {
		return encoded, err
	}
	commit.PGPSignature, err = n.Sign(encoded.Data)
	if err != nil {
		return encoded, err
	}
	return odb.EncodeCommit(commit)
}

// describeOwn gives what a reader of the stored commit would work out.
func (s *State) describeOwn(u *Unsaved) ([]change, error) {
	differences := make([]odb.Difference, len(u.Recipe.Edits))
	was := make(map[odb.Hash]string, len(differences))
	for i, e := range u.Recipe.Edits {
		differences[i] = odb.Difference{Path: e.Path, Old: s.tree.File(e.Path), New: e.File}
		was[differences[i].Old.Hash] = e.Path
	}
	slices.SortFunc(differences, func(a, b odb.Difference) int { return strings.Compare(a.Path, b.Path) })
	return describe(differences, func(h odb.Hash) (*odb.Blob, error) {
		if data, isNew := u.blobs[h]; isNew {
			return odb.BlobOf(data), nil
		}
		if path, replaced := was[h]; replaced {
			return s.openStored(s.committed(path))
		}
		return s.library.store.Open(h)
	})
}

// unsavedContent finds content that is not stored yet. A merge may repeat
// that of an earlier revision.
func unsavedContent(r *Revision) ([]byte, bool) {
	for at := r; at != nil; at = at.Before {
		if u := at.Commit.unsaved.Load(); u != nil {
			if data, held := u.blobs[r.Blob]; held {
				return data, true
			}
		}
		if len(r.Commit.Parents) < 2 {
			break
		}
	}
	return nil, false
}

// clean drops what would end a name or an address early in a commit.
func (id Identity) clean() Identity {
	strip := func(text string) string {
		return strings.TrimSpace(strings.Map(func(r rune) rune {
			if r < ' ' || r == '<' || r == '>' {
				return -1
			}
			return r
		}, text))
	}
	return Identity{cmp.Or(strip(id.Name), "Unknown"), strip(id.Email)}
}

func (id Identity) at(when time.Time) object.Signature {
	id = id.clean()
	return object.Signature{Name: id.Name, Email: id.Email, When: when}
}

// Since returns the commits of s that old lacks, oldest first.
func (s *State) Since(old *State) []*Commit {
	ours, theirs, _ := diverged(s.tip, old.tip)
	known := make(map[odb.Hash]bool, len(theirs)) // logs that were read apart can both hold a commit
	for _, at := range theirs {
		known[at.commit.Hash] = true
	}
	commits := make([]*Commit, 0, len(ours))
	for _, at := range slices.Backward(ours) {
		if !known[at.commit.Hash] {
			commits = append(commits, at.commit)
		}
	}
	return commits
}

// Unsaved returns what c has yet to store, or nil.
func (c *Commit) Unsaved() *Unsaved { return c.unsaved.Load() }

// Saved notes that the store now holds a commit.
func (l *Library) Saved(c *Commit) {
	if u := c.unsaved.Load(); u != nil {
		for h, data := range u.blobs {
			l.texts.Put(h, data)
		}
	}
	c.unsaved.Store(nil)
	l.commits[c.Hash] = c
	l.cache.add(c)
}

// Message returns the message of a commit. Of one that is not saved yet it gives the subject alone.
func (s *State) Message(c *Commit) (string, error) {
	if unsaved := c.Unsaved(); unsaved != nil {
		return unsaved.Subject, nil
	}
	stored, err := s.library.store.Commit(c.Hash)
	if err != nil {
		return "", err
	}
	return stored.Message, nil
}
