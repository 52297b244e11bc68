// Package program tells one build of Galley from another, for the caches that hold what its code has worked out.
package program

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

// Identity tells releases apart by what they were built from, and builds of uncommitted code by their files.
var Identity = sync.OnceValue(func() string {
	digest := sha256.New()
	if build, known := debug.ReadBuildInfo(); known {
		fmt.Fprint(digest, build)
	}
	path, _ := os.Executable() // without it, there is no file
	if file, err := os.Stat(path); err == nil {
		fmt.Fprint(digest, file.Size(), file.ModTime().UnixNano())
	}
	return string(digest.Sum(nil)[:8])
})
