package search

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
)

// nthWord is a made-up word; the lower n, the commoner it is.
func nthWord(n uint64) string {
	const onsets, vowels = "bcdfghlmnprst", "aiou"
	var word []byte
	for ; len(word) < 6; n /= uint64(len(onsets) * len(vowels)) {
		word = append(word, onsets[n%13], vowels[n/13%4])
	}
	return string(word)
}

// largeSite has posts of 2 KB, whose 20,000 words follow Zipf's law.
func largeSite(b *testing.B, posts int) *core.View {
	dir, zipf := gittest.New(b), rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 2, 20000)
	if _, err := setup.Init(b.Context(), dir.Path, fixtures.Starter()); err != nil {
		b.Fatal(err)
	}
	for i := range posts {
		var text strings.Builder
		fmt.Fprintf(&text, "---\ntitle: Post %d\n---\n## Notes\n", i)
		for n := range 280 {
			text.WriteString(map[bool]string{true: "\n\n", false: " "}[n%60 == 0] + nthWord(zipf.Uint64()))
		}
		dir.Write(fmt.Sprintf("content/posts/p%d.md", i), text.String())
	}
	dir.Commit("Add posts")
	site, err := core.Open(dir.Path, core.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = site.Close() })
	view, err := site.View(access.Owner("owner", true), "")
	if err != nil {
		b.Fatal(err)
	}
	return view
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkSearch(b *testing.B) {
	for _, posts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(posts), func(b *testing.B) {
			view := largeSite(b, posts)
			b.Run("build", func(b *testing.B) {
				before, built := heapInUse(), library{}
				for b.Loop() {
					built = restore(view.Snapshot, everyone, cache{})
				}
				b.ReportMetric((heapInUse()-before)/float64(posts), "B/entry")
				runtime.KeepAlive(built)
			})
			warm := libraryOf(view, everyone)
			b.Run("update", func(b *testing.B) {
				l, all := warm, snapshot.EntriesToCompare(nil, view.Snapshot)
				for i := 0; b.Loop(); i++ {
					e := all[i*7%len(all)].New
					l = l.advance(view.Snapshot, []snapshot.EntryChange{{Old: e}, {New: e}})
				}
			})
			for _, kind := range [][2]string{{"word", "%[1]s"}, {"prefix", "%.4[1]s"}, {"and", "%s %s"}, {"phrase", `"%s %s"`}} {
				b.Run(kind[0], func(b *testing.B) { // words that 12 to 80% of the posts have
					for i := uint64(0); b.Loop(); i++ {
						if _, err := Search(view, Input{Query: fmt.Sprintf(kind[1], nthWord(20+i%200), nthWord(20+i*7%199)), Limit: 10}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		})
	}
}
