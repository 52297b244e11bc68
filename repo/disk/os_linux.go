package disk

import "golang.org/x/sys/unix"

// manyPaths is where one flush of the file system beats a flush of each file.
const manyPaths = 64

func syncPaths(paths []string) error {
	if len(paths) >= manyPaths {
		return syncFirst(paths, func(path string) error { return flush(path, unix.Syncfs) })
	}
	return syncEach(paths, func(path string) error { return flush(path, unix.Fdatasync) })
}
