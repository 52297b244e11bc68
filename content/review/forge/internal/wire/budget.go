package wire

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

// Shares of an hour's requests. With the calls that overdraw it, a full bucket and an hour's refill stay under the whole.
const (
	bucketShare = 0.15
	refillShare = 0.8
	// debtShare bounds how long polling rests after a burst of calls that could not wait.
	debtShare = 0.05
)

const (
	// unchangedCost is that of a 304 where the forge does not count it. Its limits by the minute still do.
	unchangedCost = 0.1
	// reserveShare of the forge's own limit is left to calls that cannot wait, and to the account's other programs.
	reserveShare = 0.1
)

// levels are how full the bucket must be for a read of each priority.
var levels = map[forge.Priority]float64{forge.Sweep: 0, forge.Awaited: 0.25, forge.Routine: 0.5}

// Budget counts all requests to one forge, in a bucket that refills. It refuses
// none: whoever reads of their own accord asks Affords first.
type Budget struct {
	perHour float64
	now     func() time.Time
	// freeIfUnchanged is set where a 304 does not count against the forge's limit.
	freeIfUnchanged bool

	mu       sync.Mutex
	left     float64
	filledAt time.Time
	// scarceUntil is the end of a window of the forge's that is nearly used up.
	scarceUntil time.Time
}

// NewBudget returns a full budget.
func NewBudget(kind forge.Kind, perHour int, now func() time.Time) *Budget {
	b := &Budget{perHour: float64(perHour), now: now, freeIfUnchanged: kind == forge.GitHub, filledAt: now()}
	b.left = b.capacity()
	return b
}

func (b *Budget) capacity() float64 { return b.perHour * bucketShare }

func (b *Budget) refill() {
	now := b.now()
	earned := max(now.Sub(b.filledAt).Hours(), 0) * b.perHour * refillShare
	b.left, b.filledAt = min(b.left+earned, b.capacity()), now
}

// Affords implements forge.Forge.
func (b *Budget) Affords(priority forge.Priority) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refill()
	if priority == forge.Routine && time.Now().Before(b.scarceUntil) {
		return false
	}
	return b.left > levels[priority]*b.capacity()
}

// spend counts a request that was answered.
func (b *Budget) spend(reply *http.Response) {
	cost := 1.0
	if reply.StatusCode == http.StatusNotModified && b.freeIfUnchanged {
		cost = unchangedCost
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refill()
	b.left = max(b.left-cost, -b.perHour*debtShare)
	window, isKnown := windowOf(reply.Header)
	if isKnown && float64(window.remaining) < reserveShare*float64(window.limit) {
		b.scarceUntil = bounded(time.Until(window.reset))
	}
}

// window is how much of the forge's own limit is left.
type window struct {
	limit, remaining int
	reset            time.Time
}

// windowOf reads GitHub's headers, or GitLab's.
func windowOf(header http.Header) (window, bool) {
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		remaining, remainingErr := strconv.Atoi(header.Get(prefix + "Remaining"))
		reset, resetErr := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64)
		if remainingErr == nil && resetErr == nil {
			limit, _ := strconv.Atoi(header.Get(prefix + "Limit")) // without one there is no reserve
			return window{limit, remaining, time.Unix(reset, 0)}, true
		}
	}
	return window{}, false
}
