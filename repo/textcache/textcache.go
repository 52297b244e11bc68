// Package textcache keeps the content of small blobs, inflated, in one file.
// Reading one back takes a tenth of the time that a pack does, which lets texts
// stay out of memory. It is found by its id and checked, so a damaged, foreign
// or missing file costs time only.
package textcache

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"sync"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
)

// The file starts with the size that it had when it was last compacted. Each
// blob follows as a checksum of the rest, its id, its length and its content.
const (
	preambleSize = 8
	hashAt       = 4
	lengthAt     = hashAt + len(odb.Hash{})
	headerSize   = lengthAt + 4

	// maxBlobBytes is the size past which inflating is not what a read costs.
	maxBlobBytes = 1<<lengthBits - 1
	lengthBits   = 20
	// bufferBytes are gathered before they are written.
	bufferBytes = 256 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// place is a blob's offset in the file, above its length.
type place uint64

func placeOf(offset int64, length int) place { return place(offset)<<lengthBits | place(length) }
func (p place) offset() int64                { return int64(p >> lengthBits) }
func (p place) length() int                  { return int(p & maxBlobBytes) }

// key is as much of an id as tells blobs apart. A read compares all of it.
func key(h odb.Hash) uint64 { return binary.LittleEndian.Uint64(h[:]) }

// Cache is safe on any goroutine.
type Cache struct {
	scratch *disk.Scratch
	path    string

	mu sync.RWMutex
	contents
}

// contents is one file, with what has yet to be added to it.
type contents struct {
	file            *os.File // nil if there is none
	places          map[uint64]place
	size, compacted int64
	pending         []byte
}

// Open returns the cache at path.
func Open(scratch *disk.Scratch, path string) *Cache {
	return &Cache{scratch: scratch, path: path, contents: load(path)}
}

// load finds the blobs of a file, up to the first whose header makes no sense.
func load(path string) (c contents) {
	c = contents{places: map[uint64]place{}, size: preambleSize}
	c.file, _ = disk.Open(path)
	if c.file == nil { // the first flush makes it
		return c
	}
	in := bufio.NewReaderSize(c.file, bufferBytes)
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:preambleSize]); err != nil {
		return c
	}
	compacted := binary.LittleEndian.Uint64(header[:])
	for {
		_, err := io.ReadFull(in, header[:])
		length := binary.LittleEndian.Uint32(header[lengthAt:])
		if err == nil && length <= maxBlobBytes {
			_, err = in.Discard(int(length))
		}
		if err != nil || length == 0 || length > maxBlobBytes {
			c.compacted = int64(min(compacted, uint64(c.size)))
			return c
		}
		c.places[key(odb.Hash(header[hashAt:]))] = placeOf(c.size, int(length))
		c.size += int64(headerSize) + int64(length)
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
	record := make([]byte, headerSize+at.length())
	if at.offset() >= c.size {
		copy(record, c.pending[at.offset()-c.size:])
	} else if _, err := c.file.ReadAt(record, at.offset()); err != nil {
		return nil
	}
	if odb.Hash(record[hashAt:]) != h || binary.LittleEndian.Uint32(record) != crc32.Checksum(record[hashAt:], castagnoli) {
		return nil
	}
	return record[headerSize:]
}

// Put adds a blob, in place of any damaged copy.
func (c *Cache) Put(h odb.Hash, data []byte) {
	if len(data) == 0 || len(data) > maxBlobBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	start := len(c.pending)
	c.places[key(h)] = placeOf(c.size+int64(start), len(data))
	c.pending = append(append(c.pending, make([]byte, hashAt)...), h[:]...)
	c.pending = append(binary.LittleEndian.AppendUint32(c.pending, uint32(len(data))), data...)
	binary.LittleEndian.PutUint32(c.pending[start:], crc32.Checksum(c.pending[start+hashAt:], castagnoli))
	if len(c.pending) >= bufferBytes {
		c.flush()
	}
}

// flush forgets the pending blobs if the disk will not take them.
func (c *Cache) flush() {
	if len(c.pending) == 0 {
		return
	}
	err := c.scratch.WriteAt(c.path, c.size, c.pending)
	if err == nil && c.file == nil {
		c.file, err = disk.Open(c.path)
	}
	if err == nil {
		c.size += int64(len(c.pending))
	}
	for rest := c.pending; err != nil && len(rest) > 0; rest = rest[headerSize+int(binary.LittleEndian.Uint32(rest[lengthAt:])):] {
		delete(c.places, key(odb.Hash(rest[hashAt:])))
	}
	c.pending = c.pending[:0]
}

// Flush writes out the blobs that were put since the last time.
func (c *Cache) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	c.pending = nil
}

// Close lets go of the file.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	_ = c.file.Close() // only read from
}
