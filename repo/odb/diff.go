package odb

import (
	"bytes"
	"cmp"
	"encoding/binary"
)

// Difference is a path at which two trees hold different files.
type Difference struct {
	Path     string
	Old, New File
}

// Diff lists the files that differ between two trees, in path order.
func Diff(from, to *Tree) []Difference {
	if from.hash == to.hash {
		return nil
	}
	return appendDifferences(nil, from.chunks, to.chunks, "", func(e entry) []*chunk { return cmp.Or(e.folder, EmptyTree).chunks })
}

// appendDifferences compares two folders. open gives the entries of a subfolder, or none for an entry that is absent.
func appendDifferences(found []Difference, from, to []*chunk, prefix string, open func(entry) []*chunk) []Difference {
	align(from, to, func(int, int) {}, func(old, put entry) {
		either := put
		if put.raw == nil {
			either = old
		}
		if either.isFolder {
			found = appendDifferences(found, open(old), open(put), prefix+string(either.name)+"/", open)
		} else {
			found = append(found, Difference{prefix + string(either.name), old.file(), put.file()})
		}
	})
	return found
}

// align walks two trees in step. It calls same for bytes that both have, with
// their offset in from, and changed for an entry that differs or that one lacks.
func align(from, to []*chunk, same func(offset, size int), changed func(old, put entry)) {
	a, b := newCursor(from), newCursor(to)
	for a.raw != nil || b.raw != nil {
		switch {
		case a.raw != nil && b.raw != nil && a.at+b.at == 0 && a.chunks[0] == b.chunks[0]:
			count, size := 0, 0
			for ; count < min(len(a.chunks), len(b.chunks)) && a.chunks[count] == b.chunks[count]; count++ {
				size += len(a.chunks[count].data)
			}
			same(a.offset, size)
			a.skipChunks(count, size)
			b.skipChunks(count, size)
		case bytes.Equal(a.raw, b.raw):
			same(a.offset, len(a.raw))
			a.next()
			b.next()
		case b.raw == nil || (a.raw != nil && a.compare(b.key) < 0):
			changed(a.entry, entry{})
			a.next()
		case a.raw == nil || a.compare(b.key) > 0:
			changed(entry{}, b.entry)
			b.next()
		default:
			changed(a.entry, b.entry)
			a.next()
			b.next()
		}
	}
}

// Limits of one instruction in Git's delta format.
const (
	maxCopy   = 0xffffff
	maxInsert = 0x7f
)

// delta returns the Git delta that turns the encoding of from into that of to.
func delta(from, to *Tree) []byte {
	out := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(from.size)), uint64(to.size))
	start, size := 0, 0 // of the copy that is being extended
	flush := func() {
		for size > 0 {
			n := min(size, maxCopy)
			out = binary.LittleEndian.AppendUint32(append(out, 0xff), uint32(start))
			out = append(out, byte(n), byte(n>>8), byte(n>>16))
			start, size = start+n, size-n
		}
	}
	align(from.chunks, to.chunks, func(offset, n int) {
		if offset != start+size {
			flush()
			start = offset
		}
		size += n
	}, func(_, put entry) {
		flush()
		for rest := put.raw; len(rest) > 0; {
			n := min(len(rest), maxInsert)
			out, rest = append(append(out, byte(n)), rest[:n]...), rest[n:]
		}
	})
	flush()
	return out
}
