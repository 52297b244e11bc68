//go:build unix

package buildtest

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// stopwatch is a log that adds up the time of the build commands.
type stopwatch struct {
	slog.Handler
	total atomic.Int64
}

func (*stopwatch) Enabled(context.Context, slog.Level) bool { return true }

func (w *stopwatch) Handle(_ context.Context, record slog.Record) error {
	record.Attrs(func(a slog.Attr) bool {
		if record.Message == "ran the build command" && a.Key == "took" {
			w.total.Add(int64(a.Value.Duration()))
		}
		return true
	})
	return nil
}

// BenchmarkBuild times change_build after an edit of one page, against the command alone in a plain clone.
// GALLEY_BENCH_SITE names the repository of a site that Galley has not adopted,
// and GALLEY_BENCH_PAGE a page of it. GALLEY_BENCH_COMMAND replaces the command that Galley suggests.
func BenchmarkBuild(b *testing.B) {
	origin, page := gittest.Dir{T: b, Path: os.Getenv("GALLEY_BENCH_SITE")}, os.Getenv("GALLEY_BENCH_PAGE")
	if origin.Path == "" || page == "" {
		b.Skip("needs GALLEY_BENCH_SITE and GALLEY_BENCH_PAGE")
	}
	clone := func() gittest.Dir {
		dir := origin.Clone()
		modules := filepath.Join(origin.Path, "node_modules")
		if _, err := os.Stat(modules); err == nil {
			if err := os.Symlink(modules, filepath.Join(dir.Path, "node_modules")); err != nil {
				b.Fatal(err)
			}
		}
		return dir
	}
	plain, watch := clone(), &stopwatch{Handler: slog.DiscardHandler}
	var options app.Options
	options.Log = slog.New(watch)
	s := serve(sitetest.Init(clone(), nil), options)
	settings := s.App.Builds().Setup().Suggested
	if settings == nil {
		b.Fatal("Galley does not know the site's generator")
	}
	if command := os.Getenv("GALLEY_BENCH_COMMAND"); command != "" {
		settings.Command = strings.Fields(command)
	}
	s.set(*settings)

	edits := 0
	round := func() (alone, whole time.Duration) {
		edits++
		text := origin.Read(page) + fmt.Sprintf("\nThis is edit %d.\n", edits)
		plain.Write(page, text)
		command := exec.CommandContext(b.Context(), settings.Command[0], settings.Command[1:]...)
		command.Dir = filepath.Join(plain.Path, settings.Dir)
		start := time.Now()
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		alone = time.Since(start)
		s.commitOnChange(page, text)
		start = time.Now()
		if result := s.build(); result.String("state") != "passed" || result.String("pages.changed.0") == "" {
			b.Fatal(result.Text("findings"), result.Text("pages"), result.String("notice"), result.String("log"))
		}
		return alone, time.Since(start)
	}
	round() // which warms the caches of both, and builds the live branch
	watch.total.Store(0)
	var alone, whole time.Duration
	for b.Loop() {
		a, w := round()
		alone, whole = alone+a, whole+w
	}
	seconds := func(d time.Duration) float64 { return d.Seconds() / float64(b.N) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds(alone), "s/generator")
	b.ReportMetric(seconds(whole), "s/change_build")
	b.ReportMetric(seconds(whole-time.Duration(watch.total.Load())), "s/outside-command")
}
