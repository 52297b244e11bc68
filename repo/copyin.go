package repo

import (
	"path/filepath"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
)

// CopyIn copies a pack, its index or an LFS file from another repository's
// folder, durably. name is slash-separated, and relative to both.
func (r *Repo) CopyIn(from, name string) error {
	file, err := odb.OpenFile(filepath.Join(from, name))
	if err != nil {
		return err
	}
	defer file.Close()
	staged, err := r.scratch.StageStream(0o666, file.CopyTo)
	if err == nil {
		err = r.scratch.Keep(staged, filepath.Join(r.dir.Common, name), r.dir.Common)
	}
	return asStorageError(err)
}

// Disk takes all of the repository's writes.
func (r *Repo) Disk() disk.Disk { return r.scratch.Disk }

// Learn is as [history.Library.Learn], for commits that have been copied in.
func (tx *Tx) Learn(cache string) { tx.tracker.library.Learn(cache) }
