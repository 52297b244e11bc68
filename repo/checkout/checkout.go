// Package checkout shares a working tree and its index with the people who use
// it: it finds their edits, and writes files and index entries for commits.
package checkout

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

const (
	// maxHeldBytes is the size up to which a hand edit is kept in memory.
	maxHeldBytes = 1 << 20
	// maxEditBytes is the size past which an uncommitted file is not looked at.
	maxEditBytes = 100 << 20
)

// Checkout is a working tree. It is for the repository's writer alone.
type Checkout struct {
	dir       *gitdir.Writer
	scratch   *disk.Scratch
	index     *gitindex.Index
	log       *slog.Logger
	turns     turns
	own       ownEntries
	displaced []*displaced
}

// Open reads the index of a repository that has a working tree.
func Open(dir *gitdir.Writer, scratch *disk.Scratch, log *slog.Logger) (*Checkout, error) {
	index, err := gitindex.Read(dir.IndexFile())
	if errors.Is(err, gitindex.ErrDamaged) {
		err = fmt.Errorf("%w; remove %s and run `git reset`", err, dir.IndexFile())
	}
	c := &Checkout{dir: dir, scratch: scratch, index: index, log: log}
	c.displaced = c.findDisplaced()
	return c, err
}

// Locate returns the place on disk of a path in the repository.
func (c *Checkout) Locate(path string) string {
	return c.dir.Work + string(filepath.Separator) + filepath.FromSlash(path)
}

// lstat returns nil for a path at which there is nothing.
func (c *Checkout) lstat(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(c.Locate(path))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return info, err
}

// isSameFile reports whether a file is unchanged but for its name. Either may be nil.
func isSameFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// sighting is what one look at a path found.
type sighting struct {
	info    fs.FileInfo // nil if nothing is there
	indexed gitindex.Entry
	edit    history.HandEdit
	// obstacle says why Galley may not replace what is there, if it may not.
	obstacle string
}

// inspect compares a path in the working tree and the index with its commit.
// info is what lstat gave for it.
func (c *Checkout) inspect(path string, info fs.FileInfo, state *history.State, around *survey) (sighting, error) {
	committed := state.Tree().File(path)
	s := sighting{info: info, indexed: c.index.Get(path)}
	if info != nil && committed.Hash.IsZero() && around.isAlias(path) {
		info, s.info = nil, nil
	}
	if s.indexed.Unmerged {
		s.obstacle = "it has a merge conflict in the checkout; resolve that first"
	}
	edit := history.HandEdit{Time: time.Now(), Open: func() (*odb.Blob, error) { return odb.BlobOf(nil), nil }}
	switch tracked := !committed.Hash.IsZero() || !s.indexed.Hash.IsZero(); {
	case !committed.Hash.IsZero() && !odb.IsFile(committed.Mode), info == nil && s.indexed.Sparse:
		return s, nil
	case info == nil:
	case !info.Mode().IsRegular():
		s.obstacle = "a folder or a symbolic link is there in the checkout"
	case !tracked && around.ignores(path, false):
		s.obstacle = "a file that Git ignores is there in the checkout"
		return s, nil
	case c.index.Vouches(s.indexed, gitindex.StampOf(info)) && s.indexed.File == committed:
		return s, nil
	case state.Rule(path).Foreign != "": // what the file holds must not reach a commit unconverted
		s.obstacle = "Git converts it with " + state.Rule(path).Foreign + ", which Galley does not run"
		return s, nil
	case info.Size() > maxEditBytes:
		s.obstacle = "a file of over 100 MB is there in the checkout"
		return s, nil
	default:
		var err error
		edit, err = c.readEdit(path, c.Locate(path), info, state)
		if err != nil {
			return s, err
		}
	}
	if staged := s.indexed.File; staged != committed && staged != edit.File && odb.IsFile(staged.Mode) && !s.indexed.Unmerged {
		edit.Staged = staged
	}
	if edit.File != committed || !edit.Staged.Hash.IsZero() {
		s.edit = edit
	}
	return s, nil
}

// readEdit works out what Git would store at path for a file on disk.
func (c *Checkout) readEdit(path, file string, info fs.FileInfo, state *history.State) (history.HandEdit, error) {
	rule, committed := state.Rule(path), state.Tree().File(path)
	edit := history.HandEdit{File: odb.File{Mode: c.modeOf(info, committed)}, Time: info.ModTime()}
	if info.Size() <= filter.MaxPointerBytes || (!rule.ExpandLFS && (info.Size() <= maxHeldBytes || rule.ChangesOnCheckout())) {
		data, err := os.ReadFile(file)
		edit.File.Hash = odb.BlobHash(data)
		if edit.File.Hash != committed.Hash { // what was committed unconverted is still clean
			stored := state.ToGit(path, rule, data)
			data = stored
			if rule.ExpandLFS && !filter.IsPointer(data) {
				stored, _ = filter.PointerTo(bytes.NewReader(data)) // memory cannot fail
			}
			edit.File.Hash = odb.BlobHash(stored)
		}
		edit.Open = func() (*odb.Blob, error) { return odb.BlobOf(data), nil }
		return edit, err
	}
	edit.Open = func() (*odb.Blob, error) { return odb.OpenFile(file) }
	blob, err := edit.Open()
	if err != nil {
		return edit, err
	}
	if rule.ExpandLFS {
		var pointer []byte
		pointer, err = filter.PointerTo(blob)
		edit.File.Hash = odb.BlobHash(pointer)
	} else {
		edit.File.Hash, err = odb.HashStream(blob, blob.Size)
	}
	return edit, errors.Join(err, blob.Close())
}

func (c *Checkout) modeOf(info fs.FileInfo, committed odb.File) odb.Mode {
	executable := committed.Mode == filemode.Executable
	if c.dir.Config.Bool("core.filemode", true) {
		executable = info.Mode()&0o100 != 0
	}
	if executable {
		return filemode.Executable
	}
	return filemode.Regular
}
