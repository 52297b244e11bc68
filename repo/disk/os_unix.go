//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
)

// Open opens a file for reading. While it is open, anyone may still remove it.
func Open(path string) (*os.File, error) { return os.Open(path) }

// whenFree has nothing to wait for: a file can be renamed or removed while it is open.
func whenFree(change func() error) error { return change() }

func flush(path string, call func(fd int) error) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	if err = call(int(f.Fd())); err != nil {
		err = &fs.PathError{Op: "sync", Path: path, Err: err}
	}
	return errors.Join(err, f.Close())
}

// syncFirst calls sync on the first of paths that exists, to flush what lies
// under all of them. They are on one file system, since Galley renames and
// links between them.
func syncFirst(paths []string, sync func(path string) error) error {
	for _, path := range paths {
		if err := sync(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
