package gitdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/disk"
)

const (
	lockMark = "Galley holds this lock. If it is not running, start it once: it finishes its writes and lets go.\n"
	// lockPatience is how old another program's lock may get before waiting is given up.
	lockPatience = 2 * time.Second
	// SettleTime lets the events of one save, or the steps of one Git command, arrive together.
	SettleTime = 20 * time.Millisecond
)

// LockedError means that another program holds one of Git's locks.
type LockedError struct{ Path string }

func (e *LockedError) Error() string {
	return "another Git command holds " + e.Path + "; try again when it ends, or remove that file if none is running"
}

// Writer changes a repository under Git's own locks. A lock is taken by linking
// a synced mark to its name, so that after any crash ours can be told from Git's.
type Writer struct {
	*Dir
	scratch *disk.Scratch
	mark    string
}

// NewWriter returns a Writer. The caller must be the repository's only one.
func NewWriter(d *Dir, scratch *disk.Scratch) (*Writer, error) {
	w := &Writer{d, scratch, filepath.Join(d.Private(), "lock-mark")}
	if isMark(w.mark) {
		return w, nil
	}
	return w, scratch.Replace(w.mark, []byte(lockMark), true)
}

func isMark(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(lockMark)) {
		return false
	}
	text, _ := os.ReadFile(path)
	return string(text) == lockMark
}

// Lock takes the lock of file, waiting a little for another holder.
func (w *Writer) Lock(file string) error {
	lock := file + ".lock"
	for start := time.Now(); ; time.Sleep(500 * time.Microsecond) {
		err := disk.InFolder(w.scratch, lock, func() error { return w.scratch.Link(w.mark, lock) })
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if isMark(lock) { // an Unlock failed
			return nil
		}
		if info, err := os.Lstat(lock); time.Since(start) > lockPatience || (err == nil && time.Since(info.ModTime()) > lockPatience) {
			return &LockedError{lock}
		}
	}
}

// Unlock lets go of the lock of file.
func (w *Writer) Unlock(file string) error { return disk.RemoveIfThere(w.scratch, file+".lock") }

// IndexFile is the path of the index.
func (d *Dir) IndexFile() string { return filepath.Join(d.Own, "index") }

// IndexInUse reports whether another program holds the lock of the index.
func (d *Dir) IndexInUse() bool {
	lock := d.IndexFile() + ".lock"
	return exists(lock) && !isMark(lock)
}

// HoldsIndex reports whether the lock of the index is ours, as after a crash.
func (w *Writer) HoldsIndex() bool { return isMark(w.IndexFile() + ".lock") }

// UnlockAll lets go of the locks that a crash left.
func (w *Writer) UnlockAll() error {
	files := []string{w.IndexFile(), w.packedFile()}
	for _, name := range looseNames(w.BranchFile(""), "") {
		if branch, isLock := strings.CutSuffix(name, ".lock"); isLock {
			files = append(files, w.BranchFile(branch))
		}
	}
	var err error
	for _, file := range files {
		if isMark(file + ".lock") {
			err = errors.Join(err, w.Unlock(file))
		}
	}
	return err
}
