package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// By default Go lets the heap double between collections, which is too seldom
// for a large site's memory and too often for a small one's speed.
const (
	// leastHeadroom is how much garbage may gather between collections, or else a headroomShare of what is in use.
	leastHeadroom = 64 << 20
	headroomShare = 4
	// restTime with less than restBytes allocated means that the headroom can go back to the system.
	restTime  = time.Second
	restBytes = 1 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		paceCollections()
		go releaseAtRest()
	}
}

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// paceCollections sets the headroom now, and again after each collection.
func paceCollections() {
	const smallestHeap = 4 << 20 // the collector's own floor, which it scales by the percentage
	inUse := max(readMetric("/gc/heap/live:bytes"), smallestHeap)
	debug.SetGCPercent(int(100 * max(leastHeadroom, inUse/headroomShare) / inUse))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollections() }, struct{}{})
}

func releaseAtRest() {
	var before, released uint64
	for range time.Tick(restTime) {
		allocated := readMetric("/gc/heap/allocs:bytes")
		if allocated-before < restBytes && allocated-released > leastHeadroom/4 {
			debug.FreeOSMemory()
			released = allocated
		}
		before = allocated
	}
}
