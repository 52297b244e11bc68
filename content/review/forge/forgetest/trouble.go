package forgetest

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

// Outage makes the API and Git answer the Bot with a proxy's error page, or work again.
func (h *Host) Outage(on bool) { h.down.Store(on) }

// RateLimit makes the API tell the Bot to wait for RateLimitWait, or work again.
func (h *Host) RateLimit(on bool) { h.limited.Store(on) }

// Calls counts the requests that have come to the API.
func (h *Host) Calls() int { return int(h.calls.Load()) }

func (h *Host) troubled(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isAPI := strings.HasPrefix(r.URL.Path, "/api/")
		if isAPI {
			h.calls.Add(1)
		}
		switch limited := isAPI && h.limited.Load(); {
		case h.down.Load():
			http.Error(w, "<html><h1>502 Bad Gateway</h1></html>", http.StatusBadGateway)
		case limited && h.Kind == forge.GitHub:
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(RateLimitWait).Unix(), 10))
			refuse(http.StatusForbidden, "API rate limit exceeded").write(w)
		case limited:
			w.Header().Set("Retry-After", strconv.Itoa(int(RateLimitWait.Seconds())))
			http.Error(w, "Retry later", http.StatusTooManyRequests)
		case isAPI:
			h.allowance.limited(h.Kind, next, w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
