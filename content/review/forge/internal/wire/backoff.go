package wire

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

const (
	// usualWait is what GitHub asks for when it names no time. It doubles with each such refusal in a row.
	usualWait = time.Minute
	// longestWait is the longest window of any forge, and bounds a wrong clock's harm.
	longestWait = time.Hour
)

// backoff keeps a client silent for as long as the forge says, as GitHub demands on pain of a ban.
type backoff struct {
	mu    sync.Mutex
	until time.Time
	// guessed is the last wait that the forge did not name, since the last success.
	guessed time.Duration
}

// check returns a *forge.RateLimitError while nothing may be sent.
func (b *backoff) check() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.until) {
		return &forge.RateLimitError{RetryAt: b.until}
	}
	return nil
}

// refused starts the wait after a reply that was limited.
func (b *backoff) refused(header http.Header) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	wait, isNamed := namedWait(header)
	if !isNamed {
		b.guessed = min(max(2*b.guessed, usualWait), longestWait)
		wait = b.guessed
	}
	b.until = bounded(wait)
	return &forge.RateLimitError{RetryAt: b.until}
}

// answered starts the wait after a reply that took the last request of a window.
func (b *backoff) answered(header http.Header) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.guessed = 0
	if window, isKnown := windowOf(header); isKnown && window.remaining == 0 {
		b.until = bounded(time.Until(window.reset))
	}
}

// RateLimit reads when to try again from a reply that was limited in spite of its status.
func RateLimit(header http.Header) error { return new(backoff).refused(header) }

func namedWait(header http.Header) (wait time.Duration, isNamed bool) {
	retryAfter := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return time.Until(date), true
	}
	if epoch, err := strconv.ParseInt(header.Get("RateLimit-Reset"), 10, 64); err == nil {
		return time.Until(time.Unix(epoch, 0)), true
	}
	// With requests left, GitHub's reset is of another limit than the one that was hit.
	window, isKnown := windowOf(header)
	return time.Until(window.reset), isKnown && window.remaining == 0
}

func bounded(wait time.Duration) time.Time {
	return time.Now().Add(min(max(wait, time.Second), longestWait))
}
