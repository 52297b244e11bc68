package transfer_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"testing"
	"time"

	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/server/sitetest"
)

// BenchmarkTenThousandEntries takes a site in from EmDash, with a commit for
// each revision, and then from one Galley to another.
func BenchmarkTenThousandEntries(b *testing.B) {
	archive := emdashtest.Site(9091, 20).Archive(b)
	for b.Loop() {
		first, second := sitetest.New(b).Admin(), sitetest.New(b).Admin()
		timed := func(unit string, work func()) {
			start := time.Now()
			work()
			b.ReportMetric(time.Since(start).Seconds(), unit)
		}
		var own []byte
		timed("s/emdash-import", func() { transfertest.Execute(first, transfertest.Analyze(b, first, archive)) })
		timed("s/export", func() { own = transfertest.Export(first) })
		timed("s/import", func() { transfertest.Execute(second, transfertest.Analyze(b, second, own)) })
	}
}
