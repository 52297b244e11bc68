// Package quota keeps one token from taking the whole server.
package quota

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/galley-cms/galley/content/base/fault"
)

const (
	// ratePerCore is more requests in a second than a core can answer, so that by default no client is refused.
	ratePerCore = 100_000
	// DefaultAtOnce fills one batch of commits, and an eighth of the commit queue.
	DefaultAtOnce = 128
	// PlaceBytes is how much of a body in memory counts as one more request.
	PlaceBytes = 1 << 20
)

// Limits are those of each token. Zero stands for the default.
type Limits struct {
	// PerSecond is the rate past which requests are refused. A second's worth may come at once.
	PerSecond uint
	// AtOnce is how many requests are worked on together. Further ones wait, in order.
	AtOnce uint
}

// Tokens holds each token to the limits. Tokens share no lock.
type Tokens struct {
	perSecond, atOnce int64
	start             time.Time
	shares            sync.Map // of *share, by a token's id
}

type share struct {
	// rested is the time since start at which the token may again send a second's worth.
	rested atomic.Int64
	places *semaphore.Weighted
}

// New returns the keeper of limits.
func New(limits Limits) *Tokens {
	return &Tokens{
		perSecond: cmp.Or(int64(limits.PerSecond), ratePerCore*int64(runtime.GOMAXPROCS(0))),
		atOnce:    cmp.Or(int64(limits.AtOnce), DefaultAtOnce),
		start:     time.Now(),
	}
}

func (t *Tokens) shareOf(token string) *share {
	s, known := t.shares.Load(token)
	if !known {
		s, _ = t.shares.LoadOrStore(token, &share{places: semaphore.NewWeighted(t.atOnce)})
	}
	return s.(*share)
}

// Count notes a request, or returns the fault for one too many. One that is refused does not count.
func (t *Tokens) Count(token string) error {
	s, now := t.shareOf(token), int64(time.Since(t.start))
	for {
		rested := s.rested.Load()
		next := max(rested, now) + int64(time.Second)/t.perSecond
		if next-now > int64(time.Second) {
			return fault.New(fault.RateLimited, "This token is past its limit of %d requests a second, and nothing was done. Wait a second; batch makes many writes one request.", t.perSecond)
		}
		if s.rested.CompareAndSwap(rested, next) {
			return nil
		}
	}
}

// Turn is a request's place among those being worked on.
type Turn struct {
	places *semaphore.Weighted
	taken  int64
}

// Await returns once a request that holds so many bytes in memory may go on, or with the error of ctx.
func (t *Tokens) Await(ctx context.Context, token string, bytes int64) (Turn, error) {
	turn := Turn{t.shareOf(token).places, min(1+bytes/PlaceBytes, t.atOnce)}
	if turn.places.TryAcquire(turn.taken) { // which spares ctx the making of its channel
		return turn, nil
	}
	return turn, turn.places.Acquire(ctx, turn.taken)
}

// End makes room for the token's next request.
func (t Turn) End() { t.places.Release(t.taken) }
