package odb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"sort"
	"sync/atomic"

	"github.com/galley-cms/galley/repo/disk"
)

const (
	indexMagic   = "\xfftOc\x00\x00\x00\x02"
	indexNamesAt = len(indexMagic) + 256*4
	// smallIndex is the size up to which an index is not worth an open file.
	smallIndex = 32 << 10
	// readCost is what a read costs, in bytes, on top of those that it gives.
	readCost = 4096
)

// packIndex finds the objects of a pack. A server seldom reads any, so a large
// index is in memory only once reading parts of it has cost as much, and until rest.
type packIndex struct {
	file        *os.File // nil if the index is small
	head        [indexNamesAt]byte
	size, count int

	held atomic.Pointer[[]byte]
	// spent is the cost of reading parts since the last rest.
	spent atomic.Int64
}

func openIndex(path string) (*packIndex, error) {
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	x := &packIndex{file: file}
	size, err := file.Seek(0, io.SeekEnd)
	x.size = int(size)
	if x.size <= smallIndex {
		x.hold()
	}
	copy(x.head[:], x.part(0, indexNamesAt))
	x.count = x.below(256)
	if err == nil && (!bytes.HasPrefix(x.head[:], []byte(indexMagic)) || x.size < indexNamesAt+28*x.count+40) {
		err = fmt.Errorf("%s is not a whole version 2 pack index", path)
	}
	if err != nil || x.held.Load() != nil {
		x.close()
		x.file = nil
	}
	return x, err
}

func (x *packIndex) close() { _ = x.file.Close() } // only read from

// read returns nil if the file fails, which makes its objects missing.
func (x *packIndex) read(at, size int) []byte {
	data := make([]byte, size)
	if _, err := x.file.ReadAt(data, int64(at)); err != nil {
		return nil
	}
	return data
}

func (x *packIndex) hold() {
	if whole := x.read(0, x.size); whole != nil {
		x.held.Store(&whole)
	}
}

// part returns nil for what lies past the end.
func (x *packIndex) part(at, size int) []byte {
	if at+size > x.size {
		return nil
	}
	if whole := x.held.Load(); whole != nil {
		return (*whole)[at : at+size]
	}
	if spent := x.spent.Add(int64(size + readCost)); spent > int64(x.size) && x.spent.CompareAndSwap(spent, 0) {
		x.hold()
	}
	return x.read(at, size)
}

// rest lets go of the memory of a large index.
func (x *packIndex) rest() {
	x.spent.Store(0)
	if x.file != nil {
		x.held.Store(nil)
	}
}

// below counts the objects whose id starts with a byte less than first.
func (x *packIndex) below(first int) int {
	if first == 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(x.head[len(indexMagic)+4*(first-1):]))
}

func (x *packIndex) find(h Hash) (offset int64, found bool) {
	start := min(x.below(int(h[0])), x.count)
	end := min(x.below(int(h[0])+1), x.count)
	if end <= start {
		return 0, false
	}
	names := x.part(indexNamesAt+len(h)*start, len(h)*(end-start))
	at, found := sort.Find(len(names)/len(h), func(i int) int { return bytes.Compare(h[:], names[len(h)*i:][:len(h)]) })
	if !found {
		return 0, false
	}
	small := x.part(indexNamesAt+24*x.count+4*(start+at), 4)
	if small == nil {
		return 0, false
	}
	const isLarge = 0x80000000
	offset = int64(binary.BigEndian.Uint32(small))
	if offset < isLarge {
		return offset, true
	}
	if large := x.part(indexNamesAt+28*x.count+8*int(offset-isLarge), 8); large != nil {
		return int64(binary.BigEndian.Uint64(large)), true
	}
	return 0, false
}
