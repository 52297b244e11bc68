package history

import "github.com/galley-cms/galley/repo/odb"

// Flat returns a commit's files as if it were the first commit, and had no
// author or time. All that is read from it is then a function of its tree alone.
func (l *Library) Flat(head odb.Hash) (*State, error) {
	stored, err := l.store.Commit(head)
	if err != nil {
		return nil, err
	}
	tree, err := l.store.Tree(stored.TreeHash, odb.EmptyTree)
	if err != nil {
		return nil, err
	}
	return l.flat(head, tree)
}

// FlatOf is Flat for files that are in no stored tree. The id of their tree stands in for a commit's.
func (l *Library) FlatOf(files []odb.Edit) (*State, error) {
	tree, _, err := odb.EmptyTree.Patch(files)
	if err != nil {
		return nil, err
	}
	return l.flat(tree.Hash(), tree)
}

func (l *Library) flat(head odb.Hash, tree *odb.Tree) (s *State, err error) {
	s, c := l.Empty(), &Commit{Hash: head, Tree: tree.Hash(), described: true}
	s.tree = tree
	c.changes, err = describe(odb.Diff(odb.EmptyTree, s.tree), l.store.Open)
	if err != nil {
		return nil, err
	}
	w := s.rewrite(len(c.changes))
	w.record(c, c.changes)
	return w.done(), nil
}

// Flattened returns a flat State with its hand edits made flat too: they have
// no time, and are neither renames nor later versions of anything.
func (s *State) Flattened() *State {
	if s.hand == noHandEdits {
		return s
	}
	next := *s
	next.hand = &handEdits{s.hand.edits, make(map[string]*Revision, len(s.hand.revisions))}
	for path, r := range s.hand.revisions {
		flat := &Revision{Path: path, Blob: r.Blob, Commit: &Commit{}, Seq: Uncommitted}
		if r.Before != nil { // which tells Files that the path is committed
			flat.Before = &Revision{Path: path, Commit: flat.Commit, Seq: r.Before.Seq}
		}
		next.hand.revisions[path] = flat
	}
	return &next
}
