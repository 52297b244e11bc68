package odb

import (
	"encoding/binary"
	"errors"
)

// listing is the entries of one folder, in chunks that do not lead to its subfolders.
type listing struct {
	chunks []*chunk
	size   int
	// own counts the bytes that it does not share with the listing it was made from.
	own int
}

var errMalformedTree = errors.New("a tree is malformed")

func listingOf(data []byte) (*listing, error) {
	b := listingBuilder{open: data, wanted: chunkSizeFor(len(data))}
	return b.finish()
}

// patched applies a Git delta. Chunks that it copies whole are shared, so the
// cost is that of the change and not of the folder.
func (l *listing) patched(delta []byte) (*listing, error) {
	baseSize, n := binary.Uvarint(delta)
	size, m := binary.Uvarint(delta[max(n, 0):])
	if n <= 0 || m <= 0 || baseSize != uint64(l.size) || size > maxObjectSize {
		return nil, errMalformedTree
	}
	b := listingBuilder{listing: listing{chunks: make([]*chunk, 0, len(l.chunks)+1)}, wanted: chunkSizeFor(l.size)}
	at, start := 0, 0 // a chunk of l, and its offset
	for delta = delta[n+m:]; len(delta) > 0; {
		var from, length int
		var literal []byte
		from, length, literal, delta = nextInstruction(delta)
		if length+len(literal) == 0 || from+length > l.size || uint64(b.size+len(b.open)) > size {
			return nil, errMalformedTree
		}
		b.open = append(b.open, literal...)
		if length > 0 && from < start {
			at, start = 0, 0
		}
		for end := from + length; from < end; {
			c := l.chunks[at]
			if from >= start+len(c.data) {
				at, start = at+1, start+len(c.data)
				continue
			}
			part := c.data[from-start : min(end-start, len(c.data))]
			from += len(part)
			if len(part) < len(c.data) || !b.share(c) {
				b.open = append(b.open, part...)
			}
		}
	}
	next, err := b.finish()
	if err == nil && uint64(next.size) != size {
		err = errMalformedTree
	}
	return next, err
}

// nextInstruction returns a stretch to copy or bytes to insert; neither if the delta is cut off.
func nextInstruction(delta []byte) (from, length int, literal, rest []byte) {
	code, rest := delta[0], delta[1:]
	if code&0x80 == 0 {
		if int(code) > len(rest) {
			return 0, 0, nil, nil
		}
		return 0, 0, rest[:code], rest[code:]
	}
	var both uint64 // four bytes of offset, then three of length
	for i := range 7 {
		if code&(1<<i) == 0 {
			continue
		}
		if len(rest) == 0 {
			return 0, 0, nil, nil
		}
		both, rest = both|uint64(rest[0])<<(8*i), rest[1:]
	}
	length = int(both >> 32)
	if length == 0 {
		length = 0x10000
	}
	return int(uint32(both)), length, nil, rest
}

type listingBuilder struct {
	listing
	// open is what has yet to be cut into chunks. It starts with an entry.
	open []byte
	// wanted is the usual size of a chunk.
	wanted int
}

// chunkSizeFor weighs copying a chunk against copying the list of them.
func chunkSizeFor(size int) int { return max(chunkBytes/2, size/512) }

// cut makes chunks of the whole entries in open, and reports whether that was all of it.
func (b *listingBuilder) cut() bool {
	for len(b.open) > 0 {
		size, wanted := 0, len(b.open)
		if wanted > 2*b.wanted {
			wanted = b.wanted
		}
		for size < wanted {
			n := entrySize(b.open[size:])
			if n == 0 {
				return false
			}
			size += n
		}
		b.chunks, b.open = append(b.chunks, &chunk{data: b.open[:size:size]}), b.open[size:]
		b.size, b.own = b.size+size, b.own+size
	}
	b.open = nil
	return true
}

// share adds a chunk of another listing, unless it would follow half an entry or a crumb.
func (b *listingBuilder) share(c *chunk) bool {
	if len(b.open) > 0 && (len(b.open) < b.wanted/2 || !b.cut()) {
		return false
	}
	b.chunks, b.size = append(b.chunks, c), b.size+len(c.data)
	return true
}

func (b *listingBuilder) finish() (*listing, error) {
	if !b.cut() {
		return nil, errMalformedTree
	}
	const pointerSize = 8
	return &listing{b.chunks, b.size, b.own + pointerSize*cap(b.chunks)}, nil
}
