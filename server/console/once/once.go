// Package once makes a request act once, however often a browser sends it.
package once

import (
	"sync"
	"time"
)

const (
	// Lifetime is how long a result is kept.
	Lifetime = time.Hour
	// maxBytes bounds what is kept. Past it, the oldest results go first.
	maxBytes = 16 << 20
	// callBytes is roughly what a call costs beside its key and result.
	callBytes = 200
)

// Calls keeps the results of calls by key, in memory. Its zero value is ready, and is safe on any goroutine.
type Calls struct {
	mu    sync.Mutex
	byKey map[string]*call
	// kept are the calls that succeeded, oldest first.
	kept  []*call
	bytes int
}

type call struct {
	key string
	at  time.Time
	// run acts the first time, and gives the same result from then on.
	run   func() ([]byte, error)
	bytes int
}

// Do returns the result of act, or of the call with that key that is under way or has succeeded.
// A call that fails is forgotten, so that it can be tried again.
func (c *Calls) Do(key string, now time.Time, act func() ([]byte, error)) ([]byte, error) {
	first, isNew := c.begin(&call{key: key, at: now, run: sync.OnceValues(act)})
	result, err := first.run()
	if isNew {
		c.end(first, len(result), err)
	}
	return result, err
}

func (c *Calls) begin(next *call) (first *call, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.kept) > 0 && (c.bytes > maxBytes || next.at.Sub(c.kept[0].at) > Lifetime) {
		delete(c.byKey, c.kept[0].key)
		c.bytes -= c.kept[0].bytes
		c.kept[0] = nil
		c.kept = c.kept[1:]
	}
	if earlier := c.byKey[next.key]; earlier != nil {
		return earlier, false
	}
	if c.byKey == nil {
		c.byKey = map[string]*call{}
	}
	c.byKey[next.key] = next
	return next, true
}

func (c *Calls) end(done *call, resultBytes int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		delete(c.byKey, done.key)
		return
	}
	done.bytes = len(done.key) + resultBytes + callBytes
	c.kept, c.bytes = append(c.kept, done), c.bytes+done.bytes
}
