package odb

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
)

// `git gc --prune=now` removes each loose object that no branch had when it
// looked, even if one has it since. So a blob that Add stores keeps a second
// name for a while, under which it is read and from which it is put back.

// HoldIn names the folder of those second names. Call it before the store is used.
func (s *Store) HoldIn(dir string) { s.held, s.dirs = dir, append(s.dirs, dir) }

func (s *Store) hold(d disk.Disk, staged string, h Hash) error {
	held := loosePath(s.held, h)
	if err := disk.RemoveIfThere(d, held); err != nil { // which has had some of its time
		return err
	}
	if err := disk.InFolder(d, held, func() error { return d.Link(staged, held) }); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // the same bytes are being added beside these
}

// RestorePruned puts back the held blobs that Git has removed, and lets go of those added before a time.
func (s *Store) RestorePruned(d disk.Disk, releaseBefore time.Time) (err error) {
	names, _ := fs.Glob(os.DirFS(s.held), "??/*") // the pattern is well formed
	if len(names) > 0 {
		_ = s.Rescan() // what is in a pack that does not open is put back
	}
	for _, name := range names {
		held := filepath.Join(s.held, name)
		failed := s.restore(d, plumbing.NewHash(name[:2]+name[3:]), held)
		if info, gone := os.Lstat(held); failed == nil && gone == nil && info.ModTime().Before(releaseBefore) {
			failed = disk.RemoveIfThere(d, held)
		}
		err = errors.Join(err, failed)
	}
	return err
}

func (s *Store) restore(d disk.Disk, h Hash, held string) error {
	loose := loosePath(s.dirs[0], h)
	if _, err := os.Lstat(loose); err == nil || s.isPacked(h) {
		return nil
	}
	if err := disk.InFolder(d, loose, func() error { return d.Link(held, loose) }); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return d.Sync(filepath.Dir(loose), s.dirs[0])
}

func (s *Store) isPacked(h Hash) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	p, _ := s.locate(h)
	return p != nil
}
