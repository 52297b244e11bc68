package textcache

import (
	"encoding/binary"
	"iter"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
)

// slackBytes is how much a small cache may grow between compactions.
const slackBytes = 64 << 20

// CompactIfDue leaves only the wanted blobs, once the file has doubled and a third
// of it is waste. Those that are put meanwhile are dropped too, and come back when they are next read.
func (c *Cache) CompactIfDue(wanted iter.Seq[odb.Hash]) error {
	c.mu.RLock()
	due := c.size > 2*c.compacted+slackBytes
	c.mu.RUnlock()
	if !due {
		return nil
	}
	if size, needed := c.sizeOf(wanted); 3*needed > 2*size { // it has grown with the site
		c.mu.Lock()
		defer c.mu.Unlock()
		c.compacted = size
		return c.noteCompacted(c.path, size)
	}
	next := Open(c.scratch, c.scratch.Name())
	for h := range wanted {
		next.Put(h, c.Get(h))
	}
	next.Close()
	err := c.noteCompacted(next.path, next.size)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		_ = c.file.Close() // only read from; Windows replaces no file that is open
		if err = c.scratch.Rename(next.path, c.path); err == nil {
			c.contents = next.contents
		}
		c.file, _ = disk.Open(c.path) // without it, every read misses
	}
	c.compacted = c.size
	if err != nil {
		c.scratch.Discard(next.path)
	}
	return err
}

// sizeOf returns the size of the file, and how much of it the wanted blobs take.
func (c *Cache) sizeOf(wanted iter.Seq[odb.Hash]) (size, needed int64) {
	for h := range wanted {
		c.mu.RLock()
		if at, known := c.places[key(h)]; known {
			needed += int64(headerSize + at.length())
		}
		c.mu.RUnlock()
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.size, needed
}

func (c *Cache) noteCompacted(path string, size int64) error {
	return c.scratch.WriteAt(path, 0, binary.LittleEndian.AppendUint64(nil, uint64(size)))
}
