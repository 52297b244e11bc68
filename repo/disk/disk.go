// Package disk is the seam that every write to a repository goes through, so
// that tests can fail or drop any of them. Reads use package os directly, or
// [Open] for a file that stays open.
package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sync/errgroup"
)

// Disk changes files. Nothing is durable until Sync has covered the file and,
// for a new, renamed or removed name, its folder.
type Disk interface {
	// WriteFile creates or replaces a file's content.
	WriteFile(path string, data []byte, perm fs.FileMode) error
	// WriteAt overwrites part of a file, creating it if need be. An offset of
	// End appends.
	WriteAt(path string, offset int64, data []byte) error
	// Link gives a file a second name. It fails if that name exists.
	Link(from, to string) error
	Symlink(target, path string) error
	Rename(from, to string) error
	// Exchange gives each of two files the other's name, in one step where the system can.
	Exchange(a, b string) error
	// Remove deletes a file or an empty folder.
	Remove(path string) error
	MkdirAll(path string, perm fs.FileMode) error
	// Sync makes files and folders durable. Those that are gone are skipped.
	Sync(paths ...string) error
}

// End is the offset at which [Disk.WriteAt] appends.
const End = -1

// OS is the real disk.
type OS struct{}

// WriteFile implements [Disk].
func (OS) WriteFile(path string, data []byte, perm fs.FileMode) error {
	return write(path, os.O_TRUNC, perm, 0, data)
}

// WriteAt implements [Disk].
func (OS) WriteAt(path string, offset int64, data []byte) error {
	if offset == End {
		return write(path, os.O_APPEND, 0o666, 0, data)
	}
	return write(path, 0, 0o666, offset, data)
}

func write(path string, flag int, perm fs.FileMode, offset int64, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, perm)
	if err != nil {
		return err
	}
	if offset == 0 {
		_, err = f.Write(data)
	} else {
		_, err = f.WriteAt(data, offset)
	}
	return errors.Join(err, f.Close())
}

// Link implements [Disk].
func (OS) Link(from, to string) error { return os.Link(from, to) }

// Symlink implements [Disk].
func (OS) Symlink(target, path string) error { return os.Symlink(target, path) }

// Rename implements [Disk].
func (OS) Rename(from, to string) error { return whenFree(func() error { return os.Rename(from, to) }) }

// Exchange implements [Disk]. Without the system's help, a file that is renamed to b meanwhile is lost.
func (d OS) Exchange(a, b string) error {
	if err := swap(a, b); err == nil || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Link(b, a+"~"); err != nil {
		return err
	}
	if err := d.Rename(a, b); err != nil {
		return errors.Join(err, d.Remove(a+"~"))
	}
	return d.Rename(a+"~", a)
}

// Remove implements [Disk].
func (OS) Remove(path string) error { return whenFree(func() error { return os.Remove(path) }) }

// MkdirAll implements [Disk].
func (OS) MkdirAll(path string, perm fs.FileMode) error { return os.MkdirAll(path, perm) }

// Sync implements [Disk].
func (OS) Sync(paths ...string) error { return syncPaths(paths) }

// syncEach syncs paths at the same time, so that they share the drive's flushes.
func syncEach(paths []string, sync func(path string) error) error {
	const atOnce = 16
	if len(paths) == 1 {
		return unlessGone(sync(paths[0]))
	}
	var syncs errgroup.Group
	syncs.SetLimit(atOnce)
	for _, path := range paths {
		syncs.Go(func() error { return unlessGone(sync(path)) })
	}
	return syncs.Wait()
}

// RemoveIfThere removes a file; one that is gone already is no error.
func RemoveIfThere(d Disk, path string) error { return unlessGone(d.Remove(path)) }

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
