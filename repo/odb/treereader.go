package odb

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
)

// TreeReader reads many versions of trees, each at the cost of how it differs
// from those read before. It is for one goroutine.
type TreeReader struct {
	store    *Store
	listings baseCache[*listing]
}

// NewTreeReader returns a TreeReader that has read nothing.
func (s *Store) NewTreeReader() *TreeReader { return &TreeReader{store: s} }

// Diff is [Diff] for two stored trees. A zero hash is the empty one.
func (r *TreeReader) Diff(from, to Hash) (found []Difference, err error) {
	chunksOf := func(tree Hash) []*chunk {
		l, failed := r.listing(tree)
		if failed != nil {
			err = failed
			return nil
		}
		return l.chunks
	}
	found = appendDifferences(nil, chunksOf(from), chunksOf(to), "", func(e entry) []*chunk { return chunksOf(e.file().Hash) })
	return found, err
}

func (r *TreeReader) listing(h Hash) (*listing, error) {
	if h.IsZero() {
		return &listing{}, nil
	}
	if l := r.packed(h); l != nil {
		return l, nil
	}
	data, err := r.store.Read(h, plumbing.TreeObject)
	if err != nil {
		return nil, err
	}
	l, err := listingOf(data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", h, err)
	}
	return l, nil
}

// packed returns nil for what it cannot read from a pack, which Store.Read then reads or explains.
func (r *TreeReader) packed(h Hash) *listing {
	r.store.mu.RLock()
	defer r.store.mu.RUnlock()
	p, offset := r.store.locate(h)
	if p == nil {
		return nil
	}
	l, _ := resolve(p, offset, &r.listings, 0, decoder[*listing]{
		whole: func(c content) (*listing, error) {
			if c.kind != plumbing.TreeObject {
				return nil, errMalformedTree
			}
			return listingOf(c.data)
		},
		patched: (*listing).patched,
		cost:    func(l *listing, _ int) int { return l.own },
	})
	return l
}
