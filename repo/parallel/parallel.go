// Package parallel spreads uneven work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work's result for each item, in order. A panic in work reaches the caller's goroutine.
func Map[In, Out any](items []In, work func(In) Out) []Out { return inShares(32, items, work) }

// Each is Map for work without a result.
func Each[In any](items []In, work func(In)) {
	Map(items, func(item In) struct{} {
		work(item)
		return struct{}{}
	})
}

// MapLarge is Map for items that are each worth a core.
func MapLarge[In, Out any](items []In, work func(In) Out) []Out { return inShares(1, items, work) }

func inShares[In, Out any](share int, items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	if len(items) <= share { // not worth a goroutine
		for i, item := range items {
			results[i] = work(item)
		}
		return results
	}
	var taken atomic.Int64
	var cause atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)/share+1) {
		workers.Go(func() {
			defer func() {
				if failure := recover(); failure != nil {
					cause.Store(&failure)
				}
			}()
			for end := int(taken.Add(int64(share))); end-share < len(items); end = int(taken.Add(int64(share))) {
				for i := end - share; i < min(end, len(items)); i++ {
					results[i] = work(items[i])
				}
			}
		})
	}
	workers.Wait()
	if cause.Load() != nil {
		panic(*cause.Load())
	}
	return results
}

// Stretches cuts the positions below count into stretches of a length, and returns work's result for each, in order.
func Stretches[Out any](count, length int, work func(from, to int) Out) []Out {
	starts := make([]int, (count+length-1)/length)
	for i := range starts {
		starts[i] = i * length
	}
	return MapLarge(starts, func(from int) Out { return work(from, min(from+length, count)) })
}

// Do runs jobs side by side if they are each worth a core, and otherwise in turn.
func Do(areLarge bool, jobs ...func()) {
	share := len(jobs)
	if areLarge {
		share = 1
	}
	inShares(share, jobs, func(job func()) struct{} {
		job()
		return struct{}{}
	})
}
