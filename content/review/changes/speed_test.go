package changes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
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
