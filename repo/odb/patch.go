package odb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Edit puts a file at a path, or removes the one there if File is zero.
type Edit struct {
	Path string
	File
}

// PathError says why a path cannot be written or read.
type PathError struct{ Path, Reason string }

func (e *PathError) Error() string { return fmt.Sprintf("%s: %s", e.Path, e.Reason) }

// Patch returns t with the edits made, and the trees that this created.
// Each path may be named once. A folder left empty disappears.
func (t *Tree) Patch(edits []Edit) (*Tree, []Object, error) {
	edits = slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return strings.Compare(a.Path, b.Path) })
	var made []Object
	next, err := t.patch(edits, 0, &made)
	if err == nil && next == EmptyTree {
		made = append(made, Object{Hash: next.hash, Type: plumbing.TreeObject, Tree: next})
	}
	return next, made, err
}

// patch applies sorted edits whose paths, past their first skip bytes, lie in t.
func (t *Tree) patch(edits []Edit, skip int, made *[]Object) (*Tree, error) {
	chunks := slices.Clone(t.chunks)
	var added []Edit
	for len(edits) > 0 {
		first := edits[0]
		name, _, deeper := strings.Cut(first.Path[skip:], "/")
		k, count, put := key{[]byte(name), deeper}, 1, entry{}
		if deeper {
			prefix := first.Path[:skip+len(name)+1]
			for count < len(edits) && strings.HasPrefix(edits[count].Path, prefix) {
				count++
			}
			folder, err := t.folder(k).patch(edits[:count], len(prefix), made)
			if err != nil {
				return nil, err
			}
			if folder.size > 0 {
				put = newEntry(name, File{filemode.Dir, folder.hash}, folder)
			}
		} else if !first.Hash.IsZero() {
			put = newEntry(name, first.File, nil)
		}
		if put.raw != nil {
			added = append(added, first)
		}
		chunks, edits = set(chunks, k, put), edits[count:]
	}
	for _, e := range added {
		name, _, deeper := strings.Cut(e.Path[skip:], "/")
		if findIn(chunks, key{[]byte(name), !deeper}).raw != nil {
			return nil, &PathError{e.Path, e.Path[:skip+len(name)] + " would be both a folder and a file, link or submodule"}
		}
	}
	if len(chunks) == 0 {
		return EmptyTree, nil
	}
	next := newTree(chunks)
	if next.hash == t.hash {
		return t, nil
	}
	*made = append(*made, Object{Hash: next.hash, Type: plumbing.TreeObject, Tree: next, Base: t.hash})
	return next, nil
}

// folder returns the subfolder at k, or an empty one.
func (t *Tree) folder(k key) *Tree {
	if e := t.find(k); e.raw != nil {
		return e.folder
	}
	return EmptyTree
}

// set replaces the entry at k with put, which may be none. It changes the
// slice chunks but no chunk.
func set(chunks []*chunk, k key, put entry) []*chunk {
	if len(chunks) == 0 {
		return split(splice(&chunk{}, cursor{}, entry{}, put))
	}
	i := chunkFor(chunks, k)
	c, old := newCursor(chunks[i:i+1]), entry{}
	if c.seek(k) {
		old = c.entry
	} else if c.raw == nil {
		c.at, c.passed = len(chunks[i].data), len(chunks[i].folders)
	}
	return slices.Replace(chunks, i, i+1, split(splice(chunks[i], c, old, put))...)
}

func splice(in *chunk, at cursor, old, put entry) *chunk {
	out := &chunk{data: slices.Concat(in.data[:at.at], put.raw, in.data[at.at+len(old.raw):])}
	before, after := in.folders[:at.passed], in.folders[at.passed:]
	if old.isFolder {
		after = after[1:]
	}
	if put.isFolder {
		out.folders = slices.Concat(before, []*Tree{put.folder}, after)
	} else {
		out.folders = slices.Concat(before, after)
	}
	return out
}

// split returns c as no chunk if it is empty, and as two if it is too big.
func split(c *chunk) []*chunk {
	if len(c.data) == 0 {
		return nil
	}
	middle := newCursor([]*chunk{c})
	for len(c.data) > chunkBytes && middle.at+len(middle.raw) <= len(c.data)/2 {
		middle.next()
	}
	if middle.at == 0 {
		return []*chunk{c}
	}
	return []*chunk{ // copied, or each half would keep the other's memory
		{data: slices.Clone(c.data[:middle.at]), folders: slices.Clone(c.folders[:middle.passed])},
		{data: slices.Clone(c.data[middle.at:]), folders: slices.Clone(c.folders[middle.passed:])},
	}
}
