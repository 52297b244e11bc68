package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// This file paces garbage collection. Go lets the heap double between collections, which is
// too much for a large site; the headroom is how much garbage may gather between them here.
// Measured alone, against GOGC=100, it takes a quarter off the memory of a site with 100,000
// entries. It also spares a busy site of 10,000 a quarter of the processor time of a get.
const (
	// Collections are at least a pause apart for each megabyte in use, which keeps them to a small share of the time.
	pause         = 25 * time.Millisecond
	leastHeadroom = 8 << 20
	// The headroom is at most busyHeadroom, or a headroomShare of what is in use if that is more.
	busyHeadroom  = 64 << 20
	headroomShare = 6
	// While a site opens, what is in use is mostly new at each collection. The headroom is then twice that, up to this.
	openingHeadroom = 160 << 20
	// freeBytes is how much free memory is kept from the system. Go alone would keep a tenth of the heap or more.
	freeBytes = 24 << 20
)

var opening atomic.Bool

// paceCollections holds for the rest of the process, unless the user has tuned the collector.
func paceCollections() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace(busyHeadroom)
		go releaseAtRest()
	}
}

func readMetric(name string) float64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}

func allocated() float64 { return readMetric("/gc/heap/allocs:bytes") }

func inUse() float64 {
	const smallestHeap = 4 << 20 // the collector's own floor, which it scales by the percentage
	return max(readMetric("/gc/heap/live:bytes"), smallestHeap)
}

// overhead is the memory that the runtime needs beside the objects themselves.
func overhead() float64 {
	const classes = "/memory/classes/"
	heap := readMetric(classes+"heap/objects:bytes") + readMetric(classes+"heap/free:bytes") + readMetric(classes+"heap/released:bytes")
	return readMetric(classes+"total:bytes") - heap
}

// pace sets the headroom now, and again after each collection.
func pace(headroom float64) {
	debug.SetGCPercent(int(100 * headroom / inUse()))
	debug.SetMemoryLimit(int64(overhead() + inUse() + headroom + freeBytes))
	since, before := time.Now(), allocated()
	runtime.AddCleanup(new(*byte), func(struct{}) {
		pace(headroomFor(inUse(), (allocated()-before)/time.Since(since).Seconds(), opening.Load()))
	}, struct{}{})
}

func headroomFor(inUse, bytesPerSecond float64, isOpening bool) float64 {
	if isOpening {
		return max(busyHeadroom, min(2*inUse, openingHeadroom))
	}
	wanted := bytesPerSecond * pause.Seconds() * max(inUse, busyHeadroom/2) / (1 << 20)
	return min(max(wanted, leastHeadroom, inUse/(4*headroomShare)), max(busyHeadroom, inUse/headroomShare))
}
