package wire

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

func TestPollingStaysUnderTheBudget(t *testing.T) {
	for _, priority := range []forge.Priority{forge.Sweep, forge.Awaited, forge.Routine} {
		now := time.Now()
		budget, spent := NewBudget(forge.GitLab, 1000, func() time.Time { return now }), 0
		for range 3600 {
			now = now.Add(time.Second)
			for budget.Affords(priority) {
				for range 8 { // the requests of one read of feedback
					budget.spend(&http.Response{StatusCode: http.StatusNotModified})
					spent++
				}
			}
		}
		if spent < 800 || spent >= 1000 {
			t.Errorf("priority %d made %d requests in an hour", priority, spent)
		}
		if priority > forge.Sweep && !budget.Affords(priority-1) {
			t.Errorf("priority %d left nothing for the one above", priority)
		}
	}
}

func TestABurstIsForgivenSoon(t *testing.T) {
	now := time.Now()
	budget := NewBudget(forge.GitHub, 1000, func() time.Time { return now })
	for range 4000 {
		budget.spend(&http.Response{StatusCode: http.StatusOK})
	}
	before := budget.Affords(forge.Sweep)
	now = now.Add(5 * time.Minute)
	if after := budget.Affords(forge.Sweep); before || !after {
		t.Errorf("it affords a sweep at once: %t, and in five minutes: %t", before, after)
	}
}

func windowHeader(remaining int) http.Header {
	reset := strconv.FormatInt(time.Now().Add(10*time.Minute).Unix(), 10)
	return http.Header{"X-Ratelimit-Limit": {"5000"}, "X-Ratelimit-Remaining": {strconv.Itoa(remaining)}, "X-Ratelimit-Reset": {reset}}
}

func TestTheEndOfTheForgesOwnLimitIsSpared(t *testing.T) {
	budget := NewBudget(forge.GitHub, 1000, time.Now)
	budget.spend(&http.Response{Header: windowHeader(499)})
	if budget.Affords(forge.Routine) || !budget.Affords(forge.Awaited) {
		t.Error("routine reads go on, or awaited ones stop")
	}
	var b backoff
	b.answered(windowHeader(1))
	before := b.check()
	b.answered(windowHeader(0))
	if before != nil || b.check() == nil {
		t.Errorf("with one request left: %v, and with none: %v", before, b.check())
	}
}

func TestWaitsThatAreNotNamedDouble(t *testing.T) {
	var b backoff
	expect := func(want time.Duration) {
		t.Helper()
		limit, _ := errors.AsType[*forge.RateLimitError](b.refused(windowHeader(9)))
		if got := time.Until(limit.RetryAt).Round(time.Minute); got != want {
			t.Errorf("it waits %v, want %v", got, want)
		}
	}
	for _, minutes := range []time.Duration{1, 2, 4, 8, 16, 32, 60, 60} {
		expect(minutes * time.Minute)
	}
	b.answered(nil)
	expect(time.Minute)
}

func TestConditionalReads(t *testing.T) {
	body, link, unchanged := "", "", 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body)))
		if r.Header.Get("If-None-Match") == tag {
			unchanged++
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", tag)
		w.Header().Set("Link", link)
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	client := Client(Fixed("token"), NewBudget(forge.GitHub, 1000, time.Now))
	const next = `<page2>; rel="next"`
	for _, step := range []struct {
		body, link string
		unchanged  int
	}{{"[1]", "", 0}, {"[1]", "", 1}, {"[1,2]", "", 1}, {"[1,2]", next, 1}, {"[1,2]", next, 2}} {
		body, link = step.body, step.link
		reply, err := client.Get(server.URL + "?per_page=2")
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(reply.Body)
		reply.Body.Close()
		if reply.StatusCode != http.StatusOK || string(got) != body || reply.Header.Get("Link") != link || unchanged != step.unchanged {
			t.Fatalf("%+v: got %d %s %q, with %d unchanged", step, reply.StatusCode, got, reply.Header.Get("Link"), unchanged)
		}
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	var c cache
	body := []byte(strings.Repeat("x", maxCacheBytes/5))
	for i := range 20 {
		request := httptest.NewRequest(http.MethodGet, "/"+strconv.Itoa(i), nil)
		c.keep(request, &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Etag": {`"1"`}}}, body)
		if c.size > maxCacheBytes || c.lookUp(request) == nil {
			t.Fatalf("after %d replies it holds %d bytes in %d", i+1, c.size, len(c.replies))
		}
	}
}
