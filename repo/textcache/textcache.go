// Package textcache keeps the content of small blobs, inflated, in one file.
// Reading one back takes a tenth of the time that a pack does, which lets texts
// stay out of memory. It is found by its id and checked, so a damaged, foreign
// or missing file costs time only.
package textcache

import (
	"bufio"
	"encoding/binary"
	"iter"
	"os"
	"sync"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/wire"
)

// The file is a [wire] frame for each blob, with its id and its content.
const (
	contentAt = wire.HeaderSize + len(odb.Hash{})

	// maxBlobBytes is the size past which inflating is not what a read costs.
	maxBlobBytes = 1<<lengthBits - 1
	lengthBits   = 20
	// bufferBytes are gathered before they are written.
	bufferBytes = 256 << 10
	// slackBytes is the waste that is put up with, besides as much again as is wanted.
	slackBytes = 64 << 20
)

// place is a blob's offset in the file, above its length.
type place uint64

func placeOf(offset int64, length int) place { return place(offset)<<lengthBits | place(length) }
func (p place) offset() int64                { return int64(p >> lengthBits) }
func (p place) length() int                  { return int(p & maxBlobBytes) }

// key is as much of an id as tells blobs apart. A read compares all of it.
func key(h odb.Hash) uint64 { return binary.LittleEndian.Uint64(h[:]) }

// Cache is safe on any goroutine.
type Cache struct {
	disk disk.Disk
	path string

	mu     sync.RWMutex
	file   *os.File // nil if there is none
	places map[uint64]place
	// size is that of the file, to which pending has yet to be added. Below limit, nobody looks for waste.
	size, limit int64
	pending     wire.Writer
}

// Open returns the cache at path, with the blobs up to the first whose header makes no sense.
func Open(d disk.Disk, path string) *Cache {
	c := &Cache{disk: d, path: path, places: map[uint64]place{}, limit: slackBytes}
	c.file, _ = disk.Open(path) // without one, reads fail until the first flush makes it
	for in := bufio.NewReaderSize(c.file, bufferBytes); ; {
		header, err := in.Peek(contentAt)
		if err != nil {
			return c
		}
		id, length := key(odb.Hash(header[wire.HeaderSize:])), wire.FrameSize(header)-contentAt
		if _, err := in.Discard(contentAt + length); err != nil || length <= 0 || length > maxBlobBytes {
			return c
		}
		c.places[id] = placeOf(c.size, length)
		c.size += int64(contentAt + length)
	}
}

// Get returns a blob's content, or nil.
func (c *Cache) Get(h odb.Hash) []byte {
	c.mu.RLock()
	defer c.mu.RUnlock()
	at, known := c.places[key(h)]
	if !known {
		return nil
	}
	frame := make([]byte, contentAt+at.length())
	if at.offset() >= c.size {
		copy(frame, c.pending.Bytes[at.offset()-c.size:])
	} else if _, err := c.file.ReadAt(frame, at.offset()); err != nil {
		return nil
	}
	for r, end := range wire.Frames(frame) {
		if r.Hash() == h && end == len(frame) {
			return frame[contentAt:]
		}
	}
	return nil
}

// Put adds a blob, in place of any damaged copy.
func (c *Cache) Put(h odb.Hash, data []byte) {
	if len(data) == 0 || len(data) > maxBlobBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	w := &c.pending
	c.places[key(h)] = placeOf(c.size+int64(len(w.Bytes)), len(data))
	w.Frame(func() { w.Bytes = append(append(w.Bytes, h[:]...), data...) })
	if len(w.Bytes) >= bufferBytes {
		c.flush()
	}
}

// flush forgets the pending blobs if the disk will not take them.
func (c *Cache) flush() {
	frames := c.pending.Bytes
	if len(frames) == 0 {
		return
	}
	err := c.disk.WriteAt(c.path, c.size, frames)
	if err == nil && c.file == nil {
		c.file, err = disk.Open(c.path)
	}
	c.pending.Bytes = frames[:0]
	if err == nil {
		c.size += int64(len(frames))
		return
	}
	for r := range wire.Frames(frames) {
		delete(c.places, key(r.Hash()))
	}
}

// Tidy writes out the blobs that were put. If the file has then grown to be mostly
// blobs that are not wanted, the cache starts anew, and is filled as they are read.
func (c *Cache) Tidy(wanted iter.Seq[odb.Hash]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	c.pending.Bytes = nil
	if c.size <= c.limit {
		return
	}
	c.limit = slackBytes
	for h := range wanted {
		c.limit += 2 * int64(c.places[key(h)].length())
	}
	if c.size > c.limit {
		c.places, c.size = map[uint64]place{}, 0
		_ = c.disk.WriteFile(c.path, nil, 0o666) // what stays is written over
	}
}

// Close lets go of the file.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	_ = c.file.Close() // only read from
}
