package forgetest

import (
	"cmp"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

// allowance is a forge's own limit on an account's requests. Gitea has none.
type allowance struct {
	mu sync.Mutex
	// limit is 0 for the real service's.
	limit, used int
	resetAt     time.Time
	// counted are all requests that have counted, and refused those that came past the limit.
	counted, refused int
}

// AllowRequests leaves the Bot so many requests, until its window ends.
func (h *Host) AllowRequests(count int) {
	h.allowance.mu.Lock()
	defer h.allowance.mu.Unlock()
	h.allowance.limit, h.allowance.used = count, 0
}

// Counted is Calls without those that GitHub does not count: the conditional reads that found nothing new.
func (h *Host) Counted() int {
	h.allowance.mu.Lock()
	defer h.allowance.mu.Unlock()
	return h.allowance.counted
}

// Refused counts the requests that came when none was left.
func (h *Host) Refused() int {
	h.allowance.mu.Lock()
	defer h.allowance.mu.Unlock()
	return h.allowance.refused
}

// limitOf starts a new window if the last has ended. The caller holds mu.
func (a *allowance) limitOf(kind forge.Kind) int {
	limit, window := 5000, time.Hour
	if kind == forge.GitLab {
		limit, window = 2000, time.Minute
	}
	if time.Now().After(a.resetAt) {
		a.used, a.resetAt = 0, time.Now().Add(window)
	}
	return cmp.Or(a.limit, limit)
}

// limited answers a request to the API, with the headers of the limit, or refuses it.
func (a *allowance) limited(kind forge.Kind, next http.Handler, w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	isUsedUp := a.limitOf(kind) <= a.used && kind != forge.Gitea
	if isUsedUp {
		a.refused++
	}
	a.mu.Unlock()
	w = counter{w, a, kind}
	switch {
	case !isUsedUp:
		next.ServeHTTP(w, r)
	case kind == forge.GitHub:
		refuse(http.StatusForbidden, "API rate limit exceeded").write(w)
	default:
		http.Error(w, "Retry later", http.StatusTooManyRequests)
	}
}

// counter counts an answer once its status is known.
type counter struct {
	http.ResponseWriter
	*allowance
	kind forge.Kind
}

func (c counter) WriteHeader(status int) {
	c.mu.Lock()
	if status != http.StatusNotModified || c.kind != forge.GitHub {
		c.used++
		c.counted++
	}
	limit := c.limitOf(c.kind)
	if prefix := map[forge.Kind]string{forge.GitHub: "X-RateLimit-", forge.GitLab: "RateLimit-"}[c.kind]; prefix != "" {
		c.Header().Set(prefix+"Limit", strconv.Itoa(limit))
		c.Header().Set(prefix+"Remaining", strconv.Itoa(max(limit-c.used, 0)))
		c.Header().Set(prefix+"Reset", strconv.FormatInt(c.resetAt.Unix(), 10))
	}
	c.mu.Unlock()
	c.ResponseWriter.WriteHeader(status)
}
