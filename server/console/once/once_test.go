package once_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/server/console/once"
)

func TestACallActsOnce(t *testing.T) {
	var calls once.Calls
	var acted atomic.Int32
	now := time.Now()
	do := func(key string, at time.Time, size int, err error) {
		result, _ := calls.Do(key, at, func() ([]byte, error) {
			acted.Add(1)
			return make([]byte, size), err
		})
		if len(result) != size {
			t.Errorf("%s gives %d bytes", key, len(result))
		}
	}
	expect := func(what string, want int32) {
		t.Helper()
		if got := acted.Swap(0); got != want {
			t.Errorf("%s: acted %d times, want %d", what, got, want)
		}
	}

	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { do("a", now, 1, nil) })
	}
	all.Wait()
	do("a", now.Add(once.Lifetime), 1, nil)
	expect("together and later", 1)

	do("b", now, 0, errors.New("refused"))
	do("b", now, 1, nil)
	expect("after a failure", 2)

	later := now.Add(once.Lifetime + time.Second)
	do("a", later, 1, nil)
	expect("after its lifetime", 1)

	do("large", later, 17<<20, nil)
	do("a", later, 1, nil)
	expect("after it was crowded out", 2)
}
