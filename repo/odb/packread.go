package odb

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"sort"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"github.com/galley-cms/galley/repo/disk"
)

const (
	indexMagic   = "\xfftOc\x00\x00\x00\x02"
	indexNamesAt = len(indexMagic) + 256*4
	// maxDeltaDepth is Git's own limit; a longer chain is a loop in a damaged pack.
	maxDeltaDepth = 4095
	// maxObjectSize is the largest object that is read into memory.
	maxObjectSize = 1 << 30
)

// packFile reads one pack with positioned reads, so goroutines can share it.
type packFile struct {
	file  *os.File
	index []byte
	count int
}

// openPack opens the pack at path, which lacks the extension.
func openPack(path string) (*packFile, error) {
	index, err := os.ReadFile(path + ".idx")
	if err != nil {
		return nil, err
	}
	p := &packFile{index: index}
	if len(index) >= indexNamesAt {
		p.count = p.below(256)
	}
	if !bytes.HasPrefix(index, []byte(indexMagic)) || len(index) < indexNamesAt+28*p.count+40 {
		return nil, fmt.Errorf("%s.idx is not a whole version 2 pack index", path)
	}
	p.file, err = disk.Open(path + ".pack")
	return p, err
}

// below counts the objects whose id starts with a byte less than first.
func (p *packFile) below(first int) int {
	if first == 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(p.index[len(indexMagic)+4*(first-1):]))
}

func (p *packFile) find(h Hash) (offset int64, found bool) {
	start := min(p.below(int(h[0])), p.count)
	count := min(p.below(int(h[0])+1), p.count) - start
	compare := func(i int) int { return bytes.Compare(h[:], p.index[indexNamesAt+len(h)*(start+i):][:len(h)]) }
	// Ids are spread evenly, so the next bytes nearly always tell the place to within a few.
	const reach = 32
	if guess := count * int(binary.BigEndian.Uint16(h[1:])) >> 16; guess >= reach && compare(guess-reach) >= 0 {
		start, count = start+guess-reach, count-guess+reach
	}
	if count > 2*reach && compare(2*reach) < 0 {
		count = 2 * reach
	}
	i, found := sort.Find(count, compare)
	if !found {
		return 0, false
	}
	small := binary.BigEndian.Uint32(p.index[indexNamesAt+24*p.count+4*(start+i):])
	if small&0x80000000 == 0 {
		return int64(small), true
	}
	at := indexNamesAt + 28*p.count + 8*int(small&0x7fffffff)
	if at+8 > len(p.index) {
		return 0, false
	}
	return int64(binary.BigEndian.Uint64(p.index[at:])), true
}

// content is an object as read. Its data may be shared with the cache.
type content struct {
	kind plumbing.ObjectType
	data []byte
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
		if found, err = resolve(p, baseOffset, cache, depth+1, decode); err == nil {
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
	if c.kind, size, err = readEntryHeader(in.Reader); err == nil && c.kind.IsDelta() {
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

func readEntryHeader(in *bufio.Reader) (kind plumbing.ObjectType, size uint64, err error) {
	first, err := in.ReadByte()
	if err == nil && first&0x80 != 0 {
		size, err = binary.ReadUvarint(in)
	}
	return plumbing.ObjectType(first >> 4 & 7), size<<4 | uint64(first&0x0f), err
}

// stream returns the blob at offset, or nil if that is a delta or cannot be
// read. It has the file open for itself, so it outlives the pack.
func (p *packFile) stream(offset int64) *Blob {
	f, err := disk.Open(p.file.Name())
	if err != nil {
		return nil
	}
	in := newInflater(f, offset)
	kind, size, err := readEntryHeader(in.Reader)
	blob := &Blob{Size: int64(size), close: func() error { in.release(); return f.Close() }}
	if err == nil && kind == plumbing.BlobObject {
		if blob.Reader, err = in.inflate(); err == nil {
			return blob
		}
	}
	_ = blob.Close() // only read from
	return nil
}

func (p *packFile) readBase(in *bufio.Reader, kind plumbing.ObjectType, offset int64) (int64, error) {
	if kind == plumbing.REFDeltaObject {
		var h Hash
		if _, err := io.ReadFull(in, h[:]); err != nil {
			return 0, err
		}
		if base, found := p.find(h); found {
			return base, nil
		}
		return 0, fmt.Errorf("delta base %s is not in the pack", h)
	}
	for distance := int64(-1); ; {
		b, err := in.ReadByte()
		if distance = (distance+1)<<7 | int64(b&0x7f); err != nil || b&0x80 == 0 {
			return offset - distance, err
		}
	}
}
