package odb

import (
	"bytes"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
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
	data := joined(l.chunks)
	size, known, built := len(data), like.chunks, chunkBuilder{limit: chunkBytes * 2 / 3, left: len(data)}
	for len(data) > 0 {
		if len(known) > 0 && bytes.HasPrefix(data, known[0].data) {
			built.share(known[0])
			data, known = data[len(known[0].data):], known[1:]
			continue
		}
		e := parseEntry(data)
		if len(known) > 0 && parseEntry(known[0].data).compare(e.key) < 0 {
			known = known[1:]
			continue
		}
		if e.isFolder {
			e.folder, err = r.tree(e.file().Hash, like.folder(e.key))
			if err != nil {
				return nil, err
			}
		}
		built.add(e)
		data = data[len(e.raw):]
	}
	return &Tree{hash: h, size: size, chunks: built.chunks}, nil
}

// FileIn looks up one file or folder in a stored tree, reading only the folders on the way.
func (s *Store) FileIn(tree Hash, path string) (File, error) {
	data, err := s.Read(tree, plumbing.TreeObject)
	if err != nil {
		return File{}, err
	}
	name, rest, deeper := strings.Cut(path, "/")
	for e := parseEntry(data); e.raw != nil; e = parseEntry(data) {
		if string(e.name) == name && (e.isFolder || !deeper) {
			if deeper {
				return s.FileIn(e.file().Hash, rest)
			}
			return e.file(), nil
		}
		data = data[len(e.raw):]
	}
	return File{}, nil
}
