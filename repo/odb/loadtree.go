package odb

import (
	"bytes"
	"cmp"
	"strings"
)

// Tree loads a tree with all below it. What it has in common with like, a
// version that is already in memory, is shared and not read.
func (s *Store) Tree(h Hash, like *Tree) (*Tree, error) { return s.NewTreeReader().tree(h, like) }

func (r *TreeReader) tree(h Hash, like *Tree) (*Tree, error) {
	if h == like.hash {
		return like, nil
	}
	l, err := r.listing(h)
	if err != nil {
		return nil, err
	}
	built := listingBuilder{wanted: chunkBytes / 2}
	data, known := joined(l.chunks), like.chunks
	for len(data) > 0 && len(known) > 0 {
		switch e := parseEntry(data); {
		case bytes.HasPrefix(data, known[0].data) && built.share(known[0]):
			data, known = data[len(known[0].data):], known[1:]
		case parseEntry(known[0].data).compare(e.key) < 0:
			known = known[1:]
		default:
			built.open, data = append(built.open, e.raw...), data[len(e.raw):]
		}
	}
	built.open = append(built.open, data...)
	built.cut() // which leaves nothing, since the listing was whole
	for _, c := range built.chunks {
		if err := r.loadFolders(c, like); err != nil {
			return nil, err
		}
	}
	return &Tree{hash: h, size: built.size, chunks: built.chunks}, nil
}

// loadFolders gives a new chunk its subfolders. A shared one has them.
func (r *TreeReader) loadFolders(c *chunk, like *Tree) error {
	for at := newCursor([]*chunk{{data: c.data}}); at.raw != nil; at.next() {
		if at.isFolder && at.passed == len(c.folders) {
			folder, err := r.tree(at.file().Hash, like.folder(at.key))
			if err != nil {
				return err
			}
			c.folders = append(c.folders, folder)
		}
	}
	return nil
}

// FileIn looks up one file or folder in a stored tree, reading only the folders on the way.
func (s *Store) FileIn(tree Hash, path string) (File, error) {
	l, err := s.NewTreeReader().listing(tree)
	if err != nil {
		return File{}, err
	}
	name, rest, deeper := strings.Cut(path, "/")
	folder := findIn(l.chunks, key{[]byte(name), true}).file()
	if deeper {
		return s.FileIn(folder.Hash, rest)
	}
	return cmp.Or(folder, findIn(l.chunks, key{[]byte(name), false}).file()), nil
}
