package repo_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo/gittest"
)

// BenchmarkLoneWrite saves a page and its record in a checkout of 10,000 of each.
func BenchmarkLoneWrite(b *testing.B) {
	const entries = 10_000
	entry := func(i, version int) []string {
		text := fmt.Sprint(i, "-", version)
		return []string{fmt.Sprintf("content/posts/entry-number-%d.md", i), text, fmt.Sprintf(".galley/entries/%02d/%026d.yaml", i%100, i), text}
	}
	var files []string
	for i := range entries {
		files = append(files, entry(i, 0)...)
	}
	h := open(b, gittest.New(b, "a.md", "a"))
	h.save(files...)
	var took []time.Duration
	for i := 1; b.Loop(); i++ {
		start := time.Now()
		h.save(entry(i%entries, i)...)
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[0].Seconds()*1000, "least-ms")
}
