package odb

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"github.com/galley-cms/galley/repo/disk"
)

const (
	// maxDeltaDepth is Git's own limit; a longer chain is a loop in a damaged pack.
	maxDeltaDepth = 4095
	// maxObjectSize is the largest object that is read into memory.
	maxObjectSize = 1 << 30
)

// packFile reads one pack with positioned reads, so goroutines can share it.
type packFile struct {
	file  *os.File
	index *packIndex
}

// openPack opens the pack at path, which lacks the extension.
func openPack(path string) (*packFile, error) {
	index, err := openIndex(path + ".idx")
	if err != nil {
		return nil, err
	}
	file, err := disk.Open(path + ".pack")
	if err != nil {
		index.close()
		return nil, err
	}
	return &packFile{file, index}, nil
}

func (p *packFile) close() {
	p.index.close()
	_ = p.file.Close() // only read from
}

// content is an object as read. Its data may be shared with the cache.
type content struct {
	kind plumbing.ObjectType
	data []byte
}

func (c content) blob() *Blob {
	return &Blob{Reader: bytes.NewReader(c.data), Size: int64(len(c.data)), kind: c.kind, held: c.data}
}

// decoder makes a T of a pack's entries.
type decoder[T any] struct {
	whole   func(content) (T, error)
	patched func(base T, delta []byte) (T, error)
	// cost is the memory that keeping a T takes, or 0 if it is not worth keeping.
	cost func(found T, depth int) int
}

var contentDecoder = decoder[content]{
	whole: func(c content) (content, error) { return c, nil },
	patched: func(base content, delta []byte) (content, error) {
		data, err := packfile.PatchDelta(base.data, delta)
		return content{base.kind, data}, err
	},
	cost: func(c content, depth int) int { return min(depth, 1) * len(c.data) },
}

// resolve reads the object at offset, through its chain of deltas.
func resolve[T any](p *packFile, offset int64, cache *baseCache[T], depth int, decode decoder[T]) (found T, err error) {
	at := place{p, offset}
	if found, cached := cache.get(at); cached {
		return found, nil
	}
	c, baseOffset, err := p.readEntry(offset)
	switch {
	case err != nil:
		return found, fmt.Errorf("%s at %d: %w", p.file.Name(), offset, err)
	case !c.kind.IsDelta():
		found, err = decode.whole(c)
	case depth > maxDeltaDepth:
		return found, fmt.Errorf("%s has a loop of deltas", p.file.Name())
	default:
		found, err = resolve(p, baseOffset, cache, depth+1, decode)
		if err == nil {
			found, err = decode.patched(found, c.data)
		}
	}
	if err == nil && decode.cost(found, depth) > 0 {
		cache.put(at, found, decode.cost(found, depth))
	}
	return found, err
}

// readEntry returns what is stored at offset and, for a delta, where its base is.
func (p *packFile) readEntry(offset int64) (c content, base int64, err error) {
	in := newInflater(p.file, offset)
	defer in.release()
	var size uint64
	c.kind, size, err = readEntryHeader(in.Reader)
	if err == nil && c.kind.IsDelta() {
		base, err = p.readBase(in.Reader, c.kind, offset)
	}
	if err != nil {
		return c, 0, err
	}
	stream, err := in.inflate()
	if err != nil {
		return c, 0, err
	}
	c.data, err = readAll(stream, size)
	return c, base, err
}

func readEntryHeader(in io.ByteReader) (kind plumbing.ObjectType, size uint64, err error) {
	first, err := in.ReadByte()
	if err == nil && first&0x80 != 0 {
		size, err = binary.ReadUvarint(in)
	}
	return plumbing.ObjectType(first >> 4 & 7), size<<4 | uint64(first&0x0f), err
}

// isLargeAndWhole reports whether the entry at offset is worth a stream, and is no delta.
func (p *packFile) isLargeAndWhole(offset int64) bool {
	var header [binary.MaxVarintLen64]byte
	_, _ = p.file.ReadAt(header[:], offset) // reading the entry reports a failure
	kind, size, _ := readEntryHeader(bytes.NewReader(header[:]))
	return !kind.IsDelta() && size > disk.ChunkSize
}

// startPacked is for [stream], at an entry that is no delta.
func (in *inflater) startPacked(blob *Blob) error {
	kind, size, err := readEntryHeader(in)
	if err != nil {
		return err
	}
	blob.kind, blob.Size = kind, int64(size)
	blob.Reader, err = in.inflate()
	return err
}

func (p *packFile) readBase(in *bufio.Reader, kind plumbing.ObjectType, offset int64) (int64, error) {
	if kind == plumbing.REFDeltaObject {
		var h Hash
		if _, err := io.ReadFull(in, h[:]); err != nil {
			return 0, err
		}
		if base, found := p.index.find(h); found {
			return base, nil
		}
		return 0, fmt.Errorf("delta base %s is not in the pack", h)
	}
	distance, err := gitbinary.ReadVariableWidthInt(in)
	return offset - distance, err
}
