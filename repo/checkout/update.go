package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// Update takes the working tree from one State to another.
type Update struct {
	checkout *Checkout
	from, to *history.State
	files    []fileUpdate
	// Unnoticed holds hand edits that the first State did not know. If there
	// are any, the writes must be planned again with them.
	Unnoticed map[string]history.HandEdit
	// Blocked holds the paths that may not be written.
	Blocked map[string]error
	// Open lists those that a program is still writing.
	Open []string
}

type fileUpdate struct {
	path     string
	was, now odb.File
	seen     sighting
	staged   string
	written  fs.FileInfo // of the staged file
}

// Plan looks at each file that differs between two States, and at the files in
// basis, on which the writes relied without changing them.
func (c *Checkout) Plan(from, to *history.State, basis []string) (*Update, error) {
	u := &Update{checkout: c, from: from, to: to, Unnoticed: map[string]history.HandEdit{}, Blocked: map[string]error{}}
	written := touched(from, to)
	around := c.newSurvey()
	u.files = make([]fileUpdate, 0, len(written))
	for i, at := range slices.Concat(written, sorted.Distinct(slices.Clone(basis))) {
		_, isWritten := slices.BinarySearch(written, at)
		if i >= len(written) && (isWritten || history.CheckPath(at) != nil) {
			continue
		}
		_, err := filepath.Localize(strings.ToValidUTF8(at, "_"))
		if err != nil || history.IsUnderGit(at) { // only a fetched commit can have such a path
			u.Blocked[at] = &odb.PathError{Path: at, Reason: "it cannot be checked out safely on this system"}
			continue
		}
		if isWritten && disk.BeingWritten(c.Locate(at)) {
			u.Open = append(u.Open, at)
			continue
		}
		info, err := c.lstat(at)
		if err != nil {
			return nil, err
		}
		seen, err := c.inspect(at, info, from, around)
		if err != nil {
			return nil, err
		}
		if isWritten {
			if link := around.linkAbove(at); link != "" && !to.Tree().File(at).Hash.IsZero() {
				seen.obstacle = link + " is a symbolic link or a file in the checkout"
			}
			if !to.HandEdit(at).IsZero() {
				seen.obstacle = "it has uncommitted edits in the checkout; commit or discard them first"
			}
			u.files = append(u.files, fileUpdate{path: at, was: from.Visible(at), now: to.Tree().File(at), seen: seen})
		}
		if isWritten && seen.obstacle != "" {
			u.Blocked[at] = &odb.PathError{Path: at, Reason: seen.obstacle}
		} else if !seen.edit.Same(from.HandEdit(at)) {
			u.Unnoticed[at] = seen.edit
		}
	}
	return u, nil
}

// touched lists, in order, the paths that changed or whose hand edit was committed.
func touched(from, to *history.State) []string {
	var paths []string
	for _, d := range odb.Diff(from.Tree(), to.Tree()) {
		paths = append(paths, d.Path)
	}
	for _, at := range from.HandEdited() {
		if to.HandEdit(at).IsZero() && from.Latest(at) != to.Latest(at) {
			paths = append(paths, at)
		}
	}
	return sorted.Distinct(paths)
}

// Files describes the update for the journal.
func (u *Update) Files() []journal.File {
	files := make([]journal.File, len(u.files))
	for i, f := range u.files {
		files[i] = journal.File{Path: f.path, Was: f.was.Hash, Indexed: f.seen.indexed.Hash, Now: f.now.Hash}
	}
	return files
}

// Stage writes some of the new files out of sight, durably, so that a full disk
// shows before anything has changed. With the last of them it makes index.lock
// durable: after a crash, that says that Git has not been used since.
func (u *Update) Stage(wanted func(blob odb.Hash) bool) error {
	var staged []string
	isLast := true
	for i := range u.files {
		f := &u.files[i]
		if f.now == f.was || f.now.Hash.IsZero() || f.now.Mode == filemode.Submodule || f.staged != "" {
			continue
		}
		if !wanted(f.now.Hash) {
			isLast = false
			continue
		}
		err := f.stage(u.checkout.scratch, u.to, u.checkout.dir.Config.Bool("core.symlinks", true))
		if err == nil {
			f.written, err = os.Lstat(f.staged)
		}
		if err != nil {
			return err
		}
		if f.written.Mode().IsRegular() {
			staged = append(staged, f.staged)
		}
	}
	if isLast {
		staged = append(staged, u.checkout.dir.Own)
	}
	return u.checkout.scratch.Sync(staged...)
}

func (f *fileUpdate) stage(scratch *disk.Scratch, to *history.State, makesLinks bool) error {
	if f.now.Mode == filemode.Symlink && makesLinks {
		target, err := to.ReadBlob(f.now.Hash)
		if err != nil {
			return err
		}
		f.staged = scratch.Name()
		return scratch.Symlink(string(target), f.staged)
	}
	blob, err := to.OpenForCheckout(f.path, f.now.Hash)
	if err != nil {
		return err
	}
	if data, held := blob.Held(); held {
		f.staged, err = scratch.Stage(data, f.permissions())
	} else {
		f.staged, err = scratch.StageStream(f.permissions(), blob.CopyTo)
	}
	return errors.Join(err, blob.Close())
}

func (f *fileUpdate) permissions() fs.FileMode {
	switch {
	case f.seen.info != nil && f.was.Mode == f.now.Mode:
		return f.seen.info.Mode().Perm()
	case f.now.Mode == filemode.Executable:
		return 0o777
	}
	return 0o666
}

// Discard removes staged files that were not put in place.
func (u *Update) Discard() {
	for _, f := range u.files {
		if f.staged != "" {
			u.checkout.scratch.Discard(f.staged)
		}
	}
}

// Apply puts the files in place and writes the index. It returns the folders that it left unsynced.
func (u *Update) Apply() (unsynced []string, err error) {
	c, entries := u.checkout, make(map[string]gitindex.Entry, len(u.files))
	for _, removing := range []bool{true, false} { // a file may give way to a folder
		for i := range u.files {
			f := &u.files[i]
			if f.now.Hash.IsZero() != removing {
				continue
			}
			stamp, err := u.put(f)
			if err != nil {
				return nil, err
			}
			entries[f.path] = gitindex.Entry{File: f.now, Stamp: stamp}
			unsynced = append(unsynced, disk.Upwards(filepath.Dir(c.Locate(f.path)), c.dir.Work)...)
		}
	}
	return append(sorted.Distinct(unsynced), c.dir.Own), c.writeIndex(entries)
}

// put changes one file, and returns its stamp if that vouches for the new content.
func (u *Update) put(f *fileUpdate) (stamp gitindex.Stamp, err error) {
	c, expected := u.checkout, f.seen.info
	info, err := c.lstat(f.path)
	isTakenAway := (info == nil && f.seen.info != nil) || (info != nil && info.IsDir()) // by a person, since Plan
	if err != nil || isTakenAway || f.was.Mode == filemode.Submodule || f.now.Mode == filemode.Submodule {
		return stamp, err
	}
	old := &displaced{path: f.path, was: f.was.Hash, now: f.now.Hash, state: u.from, byWrite: true}
	if f.seen.indexed.File == f.was && c.index.Vouches(f.seen.indexed, gitindex.StampOf(f.seen.info)) {
		old.trusted = f.seen.info
	}
	switch {
	case f.now == f.was:
	case f.now.Hash.IsZero():
		err = c.swap("", old)
		c.removeIfEmpty(path.Dir(f.path))
		return stamp, err
	case f.now.Mode == filemode.Symlink && info == nil: // macOS would link what it points to
		err, expected = c.scratch.Place(f.staged, c.Locate(f.path)), f.written
	default:
		err, expected = c.swap(f.staged, old), f.written
	}
	if err != nil {
		return stamp, err
	}
	f.staged = ""
	info, err = c.lstat(f.path)
	if isSameFile(info, expected) {
		stamp = gitindex.StampOf(info)
	}
	return stamp, err
}

// removeIfEmpty removes a folder and those above it while they are empty, as Git does.
func (c *Checkout) removeIfEmpty(folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		if err := c.scratch.Remove(c.Locate(folder)); err != nil {
			return
		}
	}
}
