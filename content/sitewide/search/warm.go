package search

import (
	"context"
	"time"

	"github.com/galley-cms/galley/content/core"
)

// lull is how long writes must have paused before indexing takes a core from them.
const lull = 300 * time.Millisecond

// KeepWarm indexes the live branch whenever it has come to rest, so that a
// search seldom has to, and saves the index. It returns when ctx is done.
func KeepWarm(ctx context.Context, site *core.Site) {
	for ctx.Err() == nil {
		moved := site.Moved()
		select {
		case <-ctx.Done():
			return
		case <-time.After(lull):
		}
		select {
		case <-moved:
			continue
		default:
			live := site.Live()
			for _, who := range audiences {
				saveLibrary(site, libraryOfLive(site, live, who))
			}
		}
		select {
		case <-ctx.Done():
		case <-moved:
		}
	}
}
