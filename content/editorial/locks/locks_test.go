package locks

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/core"
)

func TestOneOfManyTakesAFreeLeaseUntilItsTermEnds(t *testing.T) {
	now := time.Now()
	site := &core.Site{StateDir: t.TempDir(), Now: func() time.Time { return now }}
	var winners atomic.Int32
	var takers sync.WaitGroup
	for i := range 8 {
		takers.Go(func() {
			own := Lease{UserID: strconv.Itoa(i)}.Renewed(now)
			held, err := Update(site, "entry", func(running *Lease) *Lease {
				if running != nil {
					return running
				}
				return own
			})
			if err == nil && held.UserID == own.UserID {
				winners.Add(1)
			}
		})
	}
	takers.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d took it", winners.Load())
	}
	now = now.Add(Term)
	if lease, err := On(site, "entry"); lease != nil || err != nil {
		t.Errorf("after its term: %v, %v", lease, err)
	}
}
