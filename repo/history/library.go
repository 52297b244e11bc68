package history

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/textcache"
)

const (
	keptTrees    = 128 // of those at which branches part
	maxShortText = 8 << 10
)

// Library knows the commits of a repository. Apart from what States use, it is
// for the repository's writer alone.
type Library struct {
	store *odb.Store
	// person is who hand edits are committed as.
	person  Identity
	shallow func() map[odb.Hash]bool
	cut     map[odb.Hash]bool
	commits map[odb.Hash]*Commit
	cache   cacheFile
	texts   *textcache.Cache // nil in a Library that only reads

	shortTexts [1024]atomic.Pointer[loadedText] // by the first bytes of their ids
	longText   atomic.Pointer[loadedText]

	filters    *filter.Settings
	attributes sync.Map // filter.Attributes by attributesKey

	treesMu sync.Mutex
	trees   map[odb.Hash]*odb.Tree
}

// NewLibrary returns a Library over store. shallow lists the commits whose
// parents are missing on purpose.
func NewLibrary(store *odb.Store, filters *filter.Settings, person Identity, shallow func() map[odb.Hash]bool) *Library {
	return &Library{store: store, filters: filters, person: person, shallow: shallow, cut: shallow(), commits: map[odb.Hash]*Commit{}, trees: map[odb.Hash]*odb.Tree{}}
}

// Empty returns the State of a branch without commits.
func (l *Library) Empty() *State { return &State{library: l, tree: odb.EmptyTree, hand: noHandEdits} }

// Refresh notes commits that a shallow fetch has added since.
func (l *Library) Refresh() { l.cut = l.shallow() }

func (l *Library) commit(h odb.Hash) (*Commit, error) {
	if c := l.commits[h]; c != nil && (!l.cut[h] || len(c.Parents) == 0) {
		return c, nil
	}
	stored, err := l.store.Commit(h)
	if err != nil {
		return nil, err
	}
	c := &Commit{Hash: h, Tree: stored.TreeHash, Author: authorOf(stored), Time: stored.Author.When.UTC()}
	if !l.cut[h] {
		c.Parents = stored.ParentHashes
	}
	l.commits[h] = c
	return c, nil
}

// treeOf returns the tree of a commit, sharing structure with like.
func (l *Library) treeOf(c *Commit, like *odb.Tree) (*odb.Tree, error) {
	if unsaved := c.unsaved.Load(); unsaved != nil {
		return unsaved.tree, nil
	}
	l.treesMu.Lock()
	defer l.treesMu.Unlock()
	if tree := l.trees[c.Tree]; tree != nil {
		return tree, nil
	}
	tree, err := l.store.Tree(c.Tree, like)
	if err != nil {
		return nil, err
	}
	if len(l.trees) == keptTrees {
		clear(l.trees)
	}
	l.trees[c.Tree] = tree
	return tree, nil
}

// describeAll works out what commits changed, on all cores. Each takes a run of
// them, in which one tree differs little from the last.
func (l *Library) describeAll(commits []*Commit) error {
	const shortestRun = 256
	commits = slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return c.described })
	parentTrees := make([]odb.Hash, len(commits))
	for i, c := range commits {
		if len(c.Parents) > 0 {
			parent, err := l.commit(c.Parents[0])
			if err != nil {
				return err
			}
			parentTrees[i] = parent.Tree
		}
	}
	run := max(shortestRun, len(commits)/(4*runtime.GOMAXPROCS(0)))
	if err := cmp.Or(parallel.Stretches(len(commits), run, func(start, end int) error {
		trees := l.store.NewTreeReader()
		for i, c := range commits[start:end] {
			differences, err := trees.Diff(parentTrees[start+i], c.Tree)
			if err == nil {
				c.changes, err = describe(differences, l.store.Open)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})...); err != nil {
		return err
	}
	for _, c := range commits {
		c.described = true
		if !l.cut[c.Hash] {
			l.cache.add(c)
		}
	}
	return nil
}

func (l *Library) readBlob(h odb.Hash) ([]byte, error) { return l.store.Read(h, plumbing.BlobObject) }
