package odb

import (
	"bytes"
	"cmp"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// chunkBytes is the size past which a chunk is split.
const chunkBytes = 2048

// Tree is an immutable folder with everything below it, held as Git encodes
// it. The encoding is cut into chunks that versions of the tree share, so an
// edit in a folder of any size copies one chunk, and a comparison skips the rest.
type Tree struct {
	hash   Hash
	size   int
	chunks []*chunk
}

// chunk is a run of encoded entries, never empty.
type chunk struct {
	data    []byte
	folders []*Tree       // one for each entry that is a folder, in order; nil in a listing
	adler   atomic.Uint32 // of data; 0 until it is needed
}

// EmptyTree is the tree of a branch without commits.
var EmptyTree = newTree(nil)

func newTree(chunks []*chunk) *Tree {
	t := &Tree{chunks: chunks}
	for _, c := range chunks {
		t.size += len(c.data)
	}
	t.hash = sum(plumbing.TreeObject, t.size, chunks...)
	return t
}

// Hash returns the tree's object id.
func (t *Tree) Hash() Hash { return t.hash }

// joined returns the encoding of the entries in chunks.
func joined(chunks []*chunk) []byte {
	parts := make([][]byte, len(chunks))
	for i, c := range chunks {
		parts[i] = c.data
	}
	return bytes.Join(parts, nil)
}

// File is what a tree holds at a path that is not a folder. The zero File is absence.
type File struct {
	Mode Mode
	Hash Hash
}

// File returns the file, symlink or submodule at path.
func (t *Tree) File(path string) File {
	for {
		name, rest, deeper := strings.Cut(path, "/")
		e := t.find(key{[]byte(name), deeper})
		if e.raw == nil || !deeper {
			return e.file()
		}
		t, path = e.folder, rest
	}
}

// key is the place of an entry in Git's order, where a folder sorts as name + "/".
type key struct {
	name     []byte
	isFolder bool
}

func (k key) compare(other key) int {
	n := min(len(k.name), len(other.name))
	if c := bytes.Compare(k.name[:n], other.name[:n]); c != 0 {
		return c
	}
	return cmp.Compare(k.byteAt(n), other.byteAt(n))
}

func (k key) byteAt(i int) byte {
	switch {
	case i < len(k.name):
		return k.name[i]
	case k.isFolder:
		return '/'
	}
	return 0
}

// entry is one encoded entry; raw is nil for none.
type entry struct {
	key
	raw    []byte
	folder *Tree
}

func newEntry(name string, f File, folder *Tree) entry {
	raw := strconv.AppendUint(make([]byte, 0, len(name)+28), uint64(f.Mode), 8)
	raw = append(append(append(append(raw, ' '), name...), 0), f.Hash[:]...)
	e := parseEntry(raw)
	e.folder = folder
	return e
}

// parseEntry returns the entry that data starts with, or none if it is malformed.
func parseEntry(data []byte) entry {
	size := entrySize(data)
	if size == 0 {
		return entry{}
	}
	modeLength := shortestMode
	if data[modeLength] != ' ' {
		modeLength++
	}
	return entry{key: key{data[modeLength+1 : size-1-len(Hash{})], data[modeLength-shortestMode] == '4'}, raw: data[:size]}
}

// shortestMode is the length of a folder's mode. That of a file is one more.
const shortestMode = 5

// entrySize measures the entry that data starts with; 0 if it is malformed.
func entrySize(data []byte) int {
	end := bytes.IndexByte(data, 0)
	if end <= shortestMode+1 || len(data) <= end+len(Hash{}) || (data[shortestMode] != ' ' && data[shortestMode+1] != ' ') {
		return 0
	}
	return end + 1 + len(Hash{})
}

// file is zero for no entry.
func (e entry) file() File {
	if e.raw == nil {
		return File{}
	}
	var mode filemode.FileMode
	for _, digit := range e.raw[:bytes.IndexByte(e.raw, ' ')] {
		mode = mode<<3 | filemode.FileMode(digit-'0')
	}
	return File{mode, Hash(e.raw[len(e.raw)-len(Hash{}):])}
}

// chunkFor returns the index of the chunk in which k is, or belongs.
func chunkFor(chunks []*chunk, k key) int {
	after := sort.Search(len(chunks), func(i int) bool { return parseEntry(chunks[i].data).compare(k) > 0 })
	return max(after-1, 0)
}

func (t *Tree) find(k key) entry { return findIn(t.chunks, k) }

func findIn(chunks []*chunk, k key) entry {
	if len(chunks) == 0 {
		return entry{}
	}
	i := chunkFor(chunks, k)
	c := newCursor(chunks[i : i+1])
	if c.seek(k) {
		return c.entry
	}
	return entry{}
}

// cursor steps through the entries of a run of chunks.
type cursor struct {
	entry           // the current one; none at the end
	chunks []*chunk // from the current one on
	at     int      // of entry, in its chunk
	passed int      // folders before entry, in its chunk
	offset int      // of entry, in the whole run
}

func newCursor(chunks []*chunk) cursor {
	c := cursor{chunks: chunks}
	c.load()
	return c
}

func (c *cursor) load() {
	if len(c.chunks) == 0 {
		c.entry = entry{}
		return
	}
	c.entry = parseEntry(c.chunks[0].data[c.at:])
	if c.isFolder && c.chunks[0].folders != nil {
		c.folder = c.chunks[0].folders[c.passed]
	}
}

func (c *cursor) next() {
	if c.isFolder {
		c.passed++
	}
	c.at += len(c.raw)
	c.offset += len(c.raw)
	if c.at == len(c.chunks[0].data) {
		c.chunks, c.at, c.passed = c.chunks[1:], 0, 0
	}
	c.load()
}

// skipChunks moves from the start of a chunk past count of them, which hold size bytes.
func (c *cursor) skipChunks(count, size int) {
	c.chunks, c.offset = c.chunks[count:], c.offset+size
	c.load()
}

// seek moves to the first entry that is not before k, and reports whether it is k.
func (c *cursor) seek(k key) bool {
	for ; c.raw != nil; c.next() {
		if order := c.compare(k); order >= 0 {
			return order == 0
		}
	}
	return false
}
