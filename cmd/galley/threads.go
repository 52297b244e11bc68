package main

import (
	"os"
	"runtime"
)

// addThreadsFor keeps a large site's reads quick on a machine with few cores.
// There, hashing a folder and collecting garbage each hold a thread for
// milliseconds, and Go looks for requests only when a thread is free, or every
// 10 ms. On a small site the further threads would only slow writes down.
func addThreadsFor(entries int) {
	const largeSite, leastThreads = 30_000, 4
	if entries >= largeSite && os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < leastThreads {
		runtime.GOMAXPROCS(leastThreads)
	}
}
