package odb

import "sync"

// baseCacheBytes bounds each of the cache's two generations.
const baseCacheBytes = 12 << 20

type place struct {
	pack   *packFile
	offset int64
}

// baseCache keeps recently read delta bases, without which walking history
// would resolve each chain from its start for every commit.
type baseCache[T any] struct {
	mu         sync.Mutex
	young, old map[place]T
	size       int
}

func (c *baseCache[T]) get(at place) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.young[at]
	if !ok {
		found, ok = c.old[at]
	}
	return found, ok
}

func (c *baseCache[T]) put(at place, found T, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size += size
	if c.young == nil || c.size > baseCacheBytes {
		c.old, c.young, c.size = c.young, map[place]T{}, size
	}
	c.young[at] = found
}

func (c *baseCache[T]) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.young, c.old, c.size = nil, nil, 0
}
