// Package throttle limits how often something may be tried.
package throttle

import (
	"hash/maphash"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

// maxKeys bounds a limiter's memory.
const maxKeys = 10_000

// Limiter allows each key a burst of tries, and then one in each interval.
type Limiter struct {
	burst    int
	interval time.Duration
	now      func() time.Time
	seed     maphash.Seed

	mu sync.Mutex
	// rested is when each key will have its whole burst again.
	rested map[uint64]time.Time
}

// New returns a limiter that reads the time from now.
func New(burst int, interval time.Duration, now func() time.Time) *Limiter {
	return &Limiter{burst: burst, interval: interval, now: now, seed: maphash.MakeSeed(), rested: map[uint64]time.Time{}}
}

// Take uses up a try, and reports whether there was one. Taking it before the
// attempt keeps attempts in parallel from getting round the limit.
func (l *Limiter) Take(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, id := l.now(), maphash.String(l.seed, key)
	owed := max(l.rested[id].Sub(now), 0) + l.interval
	if owed > time.Duration(l.burst)*l.interval {
		return false
	}
	if len(l.rested) >= maxKeys {
		l.makeRoom(now)
	}
	l.rested[id] = now.Add(owed)
	return true
}

// makeRoom forgets the keys that have tried least, so that a flood of new keys
// does not free one that is being held back.
func (l *Limiter) makeRoom(now time.Time) {
	for ; len(l.rested) > maxKeys/2; now = now.Add(l.interval) {
		maps.DeleteFunc(l.rested, func(_ uint64, rested time.Time) bool { return !rested.After(now) })
	}
}

// Refund gives back a try that went well.
func (l *Limiter) Refund(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := maphash.String(l.seed, key)
	if rested, known := l.rested[id]; known {
		l.rested[id] = rested.Add(-l.interval)
	}
}

// Address is the key of a request's sender. Behind a proxy it is the last public
// address in X-Forwarded-For. An IPv6 network counts as one sender.
func Address(r *http.Request, proxied bool) string {
	extract := echo.ExtractIPDirect()
	if proxied {
		extract = echo.ExtractIPFromXFFHeader()
	}
	address, _ := netip.ParseAddr(extract(r)) // all that are malformed share a key
	address = address.Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
