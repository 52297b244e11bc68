package app_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// BenchmarkWrites times the write path without a transport, in one folder of 10,000 entries.
func BenchmarkWrites(b *testing.B) {
	b.Run("checkout", func(b *testing.B) { benchmarkWrites(b, sitetest.Starter(b)) })
	b.Run("bare", func(b *testing.B) {
		benchmarkWrites(b, sitetest.Serve(sitetest.Init(gittest.New(b), fixtures.Starter()).Clone("--bare"), app.Options{}))
	})
}

func benchmarkWrites(b *testing.B, site *sitetest.Site) {
	const entries, manyClients = 10_000, 16
	owner, body := access.Owner("bench", true), strings.Repeat("Some words about moss. ", 90)
	type saved struct {
		Item struct {
			ID string `json:"id"`
		} `json:"item"`
		Rev string `json:"_rev"`
	}
	var serial atomic.Int64
	call := func(tool, arguments string) (s saved) {
		out, err := site.App.Catalogue.Call(context.Background(), owner, tool, []byte(arguments))
		if err == nil {
			err = json.Unmarshal(out, &s)
		}
		if err != nil {
			b.Error(err)
		}
		return s
	}
	create := func() saved {
		return call("content_create", fmt.Sprintf(`{"collection":"posts","status":"published","data":{"title":"Entry number %d","body":%q}}`, serial.Add(1), body))
	}
	share := func(clients, n int, work func(i int)) {
		var next atomic.Int64
		var wg sync.WaitGroup
		for range clients {
			wg.Go(func() {
				for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
					work(i)
				}
			})
		}
		wg.Wait()
	}
	all := make([]saved, entries)
	share(manyClients, entries, func(i int) { all[i] = create() })
	update := func(i int) {
		e := &all[i%entries]
		*e = call("content_update", fmt.Sprintf(`{"collection":"posts","id":%q,"_rev":%q,"data":{"title":"Title %d"}}`, e.Item.ID, e.Rev, serial.Add(1)))
	}
	for _, op := range []struct {
		name string
		work func(int)
	}{{"update", update}, {"create", func(int) { create() }}} {
		for _, clients := range []int{1, manyClients} {
			b.Run(fmt.Sprintf("%s/%d", op.name, clients), func(b *testing.B) {
				b.ReportAllocs()
				share(clients, b.N, op.work)
			})
		}
	}
}
