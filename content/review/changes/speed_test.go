package changes_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// BenchmarkLargeSite measures durable calls on 10,000 entries, without HTTP.
func BenchmarkLargeSite(b *testing.B) {
	var files []string
	for i := range 10_000 {
		files = append(files, fmt.Sprintf("content/posts/post-%d.md", i), fmt.Sprintf("---\ntitle: Post %d\ncode: c%[1]d\n---\n%s", i, strings.Repeat("Some words.\n\n", 80)))
	}
	dir := repository(b, files...)
	dir.Git("gc", "--quiet")
	s, edits := serve(dir), 0
	start := func() string { return s.call("change_start", M{"title": "Ten edits"}).String("change.id") }
	nextEdit := func() []byte {
		edits++
		read := s.call("content_get", M{"collection": "posts", "id": fmt.Sprintf("post-%d", edits%10_000)})
		text, _ := json.Marshal(read.Entry("data", M{"title": fmt.Sprint("Edit ", edits)}))
		return text
	}
	edit := func(arguments []byte) {
		if _, err := s.App.Catalogue.Call(b.Context(), access.Owner("Person", false), "content_update", arguments); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("change_start", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			id := start()
			b.StopTimer()
			s.call("change_close", M{"change": id})
			b.StartTimer()
		}
	})
	b.Run("first write", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			b.StopTimer()
			arguments := nextEdit()
			b.StartTimer()
			edit(arguments)
			b.StopTimer()
			s.call("change_close", M{})
			b.StartTimer()
		}
	})
	b.Run("merge ten entries", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			id := start()
			for range 10 {
				edit(nextEdit())
			}
			s.call("change_submit", M{})
			s.call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": fmt.Sprint("Meanwhile ", edits)}})
			b.StartTimer()
			s.merge(id)
		}
	})
}

// BenchmarkThousandPages makes, opens and merges a change that gives each of 1,000 pages a description of its own.
// GALLEY_BENCH_SITE names the repository of a site that Galley has not adopted.
func BenchmarkThousandPages(b *testing.B) {
	origin := gittest.Dir{T: b, Path: os.Getenv("GALLEY_BENCH_SITE")}
	if origin.Path == "" {
		b.Skip("needs GALLEY_BENCH_SITE")
	}
	b.Run("checkout", func(b *testing.B) { benchmarkThousandPages(b, sitetest.Init(origin.Clone(), nil)) })
	b.Run("bare", func(b *testing.B) { benchmarkThousandPages(b, sitetest.Init(origin.Clone(), nil).Clone("--bare")) })
}

func benchmarkThousandPages(b *testing.B, dir gittest.Dir) {
	s := serve(dir)
	agent, reviewer := s.agent("bot"), s.SignedIn("ada", access.Editor)
	var paths []string
	for e := range s.App.Site.Live().Entries() {
		paths = append(paths, e.Path)
	}
	paths = paths[:min(len(paths), 1000)]
	took := map[string]time.Duration{}
	timed := func(step string, do func()) {
		start := time.Now()
		do()
		took[step] += time.Since(start)
	}
	for round := 1; b.Loop(); round++ {
		var entries []M
		for _, path := range paths {
			entries = append(entries, M{"path": path, "data": M{"description": fmt.Sprint("About ", path, ", take ", round)}})
		}
		id := fmt.Sprint("bot/", round)
		timed("write", func() { agent.Call("content_set", M{"entries": entries}) })
		timed("submit", func() { submit(agent) })
		timed("open", func() { expectContains(b, reviewer.Get("/admin/review/"+id).Body, "About ") })
		timed("merge", func() { s.merge(id) })
	}
	b.ReportMetric(float64(len(paths)), "pages")
	for step, total := range took {
		b.ReportMetric(float64(total.Milliseconds())/float64(b.N), step+"-ms")
	}
}
