//go:build unix && !linux

package disk

import (
	"errors"

	"golang.org/x/sys/unix"
)

// syncPaths allows for macOS, where fsync only hands the data to the drive.
// File.Sync asks for F_FULLFSYNC there, which is slow, but empties the drive's
// cache of all that came before: so it is called once, at the end.
func syncPaths(paths []string) error {
	if err := syncEach(paths, func(path string) error { return flush(path, unix.Fsync) }); err != nil {
		return err
	}
	return syncFirst(paths, func(path string) error {
		f, err := Open(path)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
}
