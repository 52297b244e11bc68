package checkout

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// A person can save a file at any instant, also between Galley's last look and
// its write. So a file is never overwritten: it is swapped out, and looked at afterwards.
const (
	// displacedFolder holds, in Galley's own folder, the files that were swapped out.
	displacedFolder = "displaced"
	// SavesFolder holds beside it the saves that could not be merged, each as NAME/PATH.
	SavesFolder = "saves"
	// closePatience is how long a write waits for a program to close what it displaced.
	closePatience = 500 * time.Millisecond
	maxMergeBytes = 8 << 20
)

// Merger merges a person's save with a write to the same text, and reports whether they agree.
type Merger func(path string, base, saved, written []byte) (merged []byte, isClean bool)

// displaced is a file that was swapped out of the working tree.
type displaced struct {
	path, file string
	was, now   odb.Hash
	// state is the branch that it belonged to, and trusted its stamp if the index vouched for that.
	state   *history.State
	trusted fs.FileInfo
	// byWrite is set if now is a commit's. What a rescue put there holds a save that Git lacks.
	byWrite bool
	// isSeen is set once it has been found unchanged.
	isSeen bool
}

// findDisplaced returns the files that an earlier process left. Their names hold their paths.
func (c *Checkout) findDisplaced() (found []*displaced) {
	folder := filepath.Join(c.dir.Private(), displacedFolder)
	entries, _ := os.ReadDir(folder) // the first write makes it
	for _, entry := range entries {
		_, escaped, _ := strings.Cut(entry.Name(), "=")
		path, err := url.PathUnescape(escaped)
		if err != nil || !filepath.IsLocal(path) {
			path = entry.Name()
		}
		found = append(found, &displaced{path: path, file: filepath.Join(folder, entry.Name())})
	}
	return found
}

// swap puts a staged file, or for "" none, in the place of the one that d describes.
func (c *Checkout) swap(staged string, d *displaced) error {
	target := c.Locate(d.path)
	if staged != "" {
		err := disk.InFolder(c.scratch, target, func() error { return c.scratch.Link(staged, target) })
		if !errors.Is(err, fs.ErrExist) {
			return errors.Join(err, c.scratch.Remove(staged))
		}
	}
	name := fmt.Sprintf("%.12s-%.12s-%.8s=%.200s", d.was, d.now, rand.Text(), url.PathEscape(d.path))
	d.file = filepath.Join(c.dir.Private(), displacedFolder, name)
	c.displaced = append(c.displaced, d)
	err := c.scratch.Place(cmp.Or(staged, target), d.file)
	if err == nil && staged != "" {
		err = c.scratch.Exchange(d.file, target)
	}
	if errors.Is(err, fs.ErrNotExist) { // a person has just removed it
		return nil
	}
	return err
}

// KeepSaves looks for saves in the files that writes have displaced, and merges
// or keeps each. A file is looked at after its write and, since a program may
// have been about to open it, once more by a final call. live stands in for an
// unknown branch. merge is nil if the checkout has moved on to another.
func (c *Checkout) KeepSaves(live *history.State, merge Merger, final bool) (err error) {
	var left []*displaced
	deadline := time.Now().Add(closePatience)
	for i := 0; i < len(c.displaced); i++ { // a merge displaces another
		d := c.displaced[i]
		if d.state == nil {
			d.state = live
		}
		for !final && !d.isSeen && disk.BeingWritten(d.file) && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		var failed error
		switch {
		case d.isSeen && !final, disk.BeingWritten(d.file):
		case !c.holdsSave(d):
			if final {
				failed = disk.RemoveIfThere(c.scratch, d.file)
			}
		default:
			failed = c.rescue(d, merge)
		}
		d.isSeen, err = true, errors.Join(err, failed)
		if _, gone := os.Lstat(d.file); gone == nil {
			left = append(left, d)
		}
	}
	c.displaced = left
	return err
}

func (c *Checkout) holdsSave(d *displaced) bool {
	info, err := os.Lstat(d.file)
	if err != nil || info.Mode()&fs.ModeSymlink != 0 || isSameFile(info, d.trusted) {
		return false
	}
	found, err := c.readEdit(d.path, d.file, info, d.state)
	return err != nil || !strings.Contains(filepath.Base(d.file), found.File.Hash.String()[:12])
}

// rescue puts a save back in the working tree, merged with the write if they agree.
// If the file has changed again and they do not, the save moves to [SavesFolder].
func (c *Checkout) rescue(d *displaced, merge Merger) error {
	next := &displaced{path: d.path, state: d.state}
	target := c.Locate(d.path)
	info, err := c.lstat(d.path)
	if err == nil && info != nil {
		var current history.HandEdit
		current, err = c.readEdit(d.path, target, info, d.state)
		next.was = current.File.Hash
	}
	if err == nil && merge != nil {
		if merged, isClean := mergeSave(d, target, merge); isClean {
			staged, err := c.scratch.Stage(merged, info.Mode().Perm())
			if err != nil {
				return err
			}
			next.now = odb.BlobHash(merged)
			if err := c.swap(staged, next); err != nil {
				return err
			}
			c.log.Info("merged a save that came during a write", "path", d.path)
			return errors.Join(c.scratch.Sync(target, filepath.Dir(target)), c.scratch.Remove(d.file))
		}
		if d.byWrite && next.was == d.now {
			c.log.Warn("a save and a write disagree; the file has the save, and the branch the write", "path", d.path)
			return c.swap(d.file, next)
		}
	}
	kept := filepath.Join(c.dir.Private(), SavesFolder, rand.Text()[:8], d.path)
	c.log.Warn("a save came during a write, and is kept apart; see `galley status`", "path", d.path, "file", kept)
	return c.scratch.Place(d.file, kept)
}

func mergeSave(d *displaced, target string, merge Merger) (merged []byte, isClean bool) {
	var texts [][]byte
	for _, open := range []func() (*odb.Blob, error){
		func() (*odb.Blob, error) { return d.state.OpenForCheckout(d.path, d.was) },
		func() (*odb.Blob, error) { return odb.OpenFile(d.file) },
		func() (*odb.Blob, error) { return odb.OpenFile(target) },
	} {
		blob, err := open()
		if err != nil {
			return nil, false
		}
		text, err := io.ReadAll(io.LimitReader(blob, maxMergeBytes))
		if errors.Join(err, blob.Close()) != nil || blob.Size > maxMergeBytes {
			return nil, false
		}
		texts = append(texts, text)
	}
	return merge(d.path, texts[0], texts[1], texts[2])
}
