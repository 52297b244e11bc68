// Package disktest has disks that fail or lose power on purpose, for tests.
package disktest

import (
	"errors"
	"io/fs"
	"sync"
	"syscall"

	"github.com/galley-cms/galley/repo/disk"
)

// Call describes one call of a Disk method.
type Call struct {
	Op string
	// Path is the file that is written or comes to exist; empty for Sync.
	Path string
	// By is the place in the code that makes the call.
	By string
}

// Faulty passes calls to another disk unless its hook returns an error.
// A write that fails with ENOSPC leaves its first sectors behind.
type Faulty struct {
	inner disk.Disk
	mu    sync.Mutex
	hook  func(Call) error
}

// NewFaulty returns a Faulty that fails nothing yet.
func NewFaulty(inner disk.Disk) *Faulty { return &Faulty{inner: inner} }

// SetHook sets what decides each call's fate; nil lets all pass. Calls of the hook do not overlap.
func (f *Faulty) SetHook(hook func(Call) error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hook = hook
}

func (f *Faulty) do(op, path string, call func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.hook != nil {
		if err := f.hook(Call{op, path, caller()}); err != nil {
			return &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
	return call()
}

func (f *Faulty) write(path string, data []byte, call func([]byte) error) error {
	err := f.do("write", path, func() error { return call(data) })
	if errors.Is(err, syscall.ENOSPC) {
		_ = call(data[:len(data)/2/sectorSize*sectorSize]) // it fails either way
	}
	return err
}

// WriteFile implements [disk.Disk].
func (f *Faulty) WriteFile(path string, data []byte, perm fs.FileMode) error {
	return f.write(path, data, func(data []byte) error { return f.inner.WriteFile(path, data, perm) })
}

// WriteAt implements [disk.Disk].
func (f *Faulty) WriteAt(path string, offset int64, data []byte) error {
	return f.write(path, data, func(data []byte) error { return f.inner.WriteAt(path, offset, data) })
}

// Link implements [disk.Disk].
func (f *Faulty) Link(from, to string) error {
	return f.do("link", to, func() error { return f.inner.Link(from, to) })
}

// Symlink implements [disk.Disk].
func (f *Faulty) Symlink(target, path string) error {
	return f.do("symlink", path, func() error { return f.inner.Symlink(target, path) })
}

// Rename implements [disk.Disk].
func (f *Faulty) Rename(from, to string) error {
	return f.do("rename", to, func() error { return f.inner.Rename(from, to) })
}

// Exchange implements [disk.Disk].
func (f *Faulty) Exchange(a, b string) error {
	return f.do("exchange", b, func() error { return f.inner.Exchange(a, b) })
}

// Remove implements [disk.Disk].
func (f *Faulty) Remove(path string) error {
	return f.do("remove", path, func() error { return f.inner.Remove(path) })
}

// MkdirAll implements [disk.Disk].
func (f *Faulty) MkdirAll(path string, perm fs.FileMode) error {
	return f.do("mkdir", path, func() error { return f.inner.MkdirAll(path, perm) })
}

// Sync implements [disk.Disk].
func (f *Faulty) Sync(paths ...string) error {
	return f.do("sync", "", func() error { return f.inner.Sync(paths...) })
}

// Hasty is the real disk without the wait for its syncs.
type Hasty struct{ disk.OS }

// Sync implements [disk.Disk].
func (Hasty) Sync(...string) error { return nil }
