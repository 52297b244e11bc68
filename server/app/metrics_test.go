package app_test

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/sitetest"
)

func scrape(t *testing.T, c *sitetest.Client) map[string]float64 {
	t.Helper()
	reply, text := c.Do(http.MethodGet, "/metrics", nil) //nolint:bodyclose // Do has closed it
	if reply.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", reply.Status, text)
	}
	series := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		if at := strings.LastIndexByte(line, ' '); line[0] != '#' {
			number, err := strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
			if _, repeated := series[line[:at]]; err != nil || repeated {
				t.Fatalf("malformed or repeated: %s", line)
			}
			series[line[:at]] = number
		}
	}
	return series
}

// Counters belong to the process, so this test does not run beside others.
func TestMetricsCountWhatHappens(t *testing.T) {
	s := sitetest.Starter(t)
	admin, agent, scraper := s.Admin(), s.Reviewed("agent", access.Editor), s.Direct("prometheus", access.Admin, access.SettingsRead)
	before := scrape(t, scraper)
	hello := sitetest.M{"collection": "posts", "id": "hello"}
	admin.Call("content_get", hello)
	admin.Refused("NOT_FOUND", "content_get", sitetest.M{"collection": "posts", "id": "none"})
	admin.Refused("NOT_FOUND", "no_such_tool", nil)
	admin.REST(http.MethodGet, "/content/posts/hello", nil)
	admin.Call("content_duplicate", hello)
	agent.Call("content_duplicate", hello)
	after := scrape(t, scraper)
	for name, want := range map[string]float64{
		`galley_call_duration_seconds_count{tool="content_get",transport="mcp"}`:            2,
		`galley_call_duration_seconds_bucket{tool="content_get",transport="mcp",le="+Inf"}`: 2,
		`galley_call_duration_seconds_count{tool="content_get",transport="rest"}`:           1,
		`galley_call_errors_total{tool="content_get",transport="mcp",code="NOT_FOUND"}`:     1,
		`galley_commits_total`: 2,
		`galley_entries`:       1,
		`galley_open_changes`:  1,
	} {
		if got := after[name] - before[name]; got != want {
			t.Errorf("%s rose by %v, want %v", name, got, want)
		}
	}
	if writes := after["galley_batch_writes_sum"] - before["galley_batch_writes_sum"]; writes < 2 { // the site's own jobs write too
		t.Errorf("the batches held %v writes", writes)
	}
	for name := range after {
		if strings.Contains(name, "no_such_tool") {
			t.Errorf("a caller has named the series %s", name)
		}
	}
	if _, hasQueue := after["galley_queued_writes"]; !hasQueue || after["go_goroutines"] == 0 {
		t.Errorf("the queue or the runtime is missing from %v", after)
	}

	for name, c := range map[string]*sitetest.Client{"an editor": agent, "an admin without the scope": s.Direct("narrow", access.Admin, access.ContentRead)} {
		if reply, _ := c.Do(http.MethodGet, "/metrics", nil); reply.StatusCode != http.StatusForbidden { //nolint:bodyclose // Do has closed it
			t.Errorf("%s gets %s", name, reply.Status)
		}
	}
	if page := s.Visitor().Get("/metrics"); page.Status != http.StatusUnauthorized {
		t.Errorf("a visitor gets %d", page.Status)
	}
}

func BenchmarkCounting(b *testing.B) {
	tool := mcp.Declare(mcp.Spec{Name: "nothing"}, func(context.Context, *access.Caller, struct{}) (struct{}, error) { return struct{}{}, nil })
	caller, out := access.Owner("Person", true), new(bytes.Buffer)
	for name, call := range map[string]func() error{
		"without": func() error { return tool.Call(b.Context(), caller, out) },
		"with":    func() error { return mcp.ViaMCP.Call(b.Context(), tool, caller, out) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				out.Reset()
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
