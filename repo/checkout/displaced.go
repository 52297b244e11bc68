package checkout

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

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
	// isMerged is set once its save is in the file. Its name then starts with all of was.
	isMerged bool
}

// findDisplaced returns the files that an earlier process left. Their names hold their paths.
func (c *Checkout) findDisplaced() (found []*displaced) {
	folder := filepath.Join(c.dir.Private(), displacedFolder)
	entries, _ := os.ReadDir(folder) // the first write makes it
	for _, entry := range entries {
		was, _, _ := strings.Cut(entry.Name(), "-")
		_, escaped, _ := strings.Cut(entry.Name(), "=")
		path, err := url.PathUnescape(escaped)
		if err != nil || !filepath.IsLocal(path) {
			path = entry.Name()
		}
		file := filepath.Join(folder, entry.Name())
		found = append(found, &displaced{path: path, file: file, was: plumbing.NewHash(was), isMerged: plumbing.IsHash(was)})
	}
	return found
}

func (c *Checkout) placeFor(path, label string) string {
	return filepath.Join(c.dir.Private(), displacedFolder, fmt.Sprintf("%s-%.8s=%.200s", label, rand.Text(), url.PathEscape(path)))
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
	d.file = c.placeFor(d.path, fmt.Sprintf("%.12s-%.12s", d.was, d.now))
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
// have been about to open it, once more by a final call. branch is the one that is
// checked out, or else the live one, and merge is then nil.
func (c *Checkout) KeepSaves(branch *history.State, merge Merger, final bool) (err error) {
	var left []*displaced
	deadline := time.Now().Add(closePatience)
	for i := 0; i < len(c.displaced); i++ { // a merge displaces another
		d := c.displaced[i]
		d.state = cmp.Or(d.state, branch)
		for !final && !d.isSeen && disk.BeingWritten(d.file) && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		var failed error
		switch {
		case d.isSeen && !final, disk.BeingWritten(d.file):
		case d.isMerged:
			failed = c.settle(d, branch)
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
	base, saved, written := c.texts(d)
	saveInfo, gone := os.Lstat(d.file)
	if err != nil || gone != nil || merge == nil || saved == nil {
		return c.keepApart(d)
	}
	merged, isClean := saved, false
	if base != nil && written != nil {
		merged, isClean = merge(d.path, base, saved, written)
	}
	switch {
	case isClean:
		c.log.Info("merged a save that came during a write", "path", d.path)
	case d.byWrite && next.was == d.now:
		merged = saved
		c.log.Warn("a save and a write disagree; the file has the save, and the branch the write", "path", d.path)
	default:
		return c.keepApart(d)
	}
	staged, err := c.scratch.Stage(merged, saveInfo.Mode().Perm())
	next.now = odb.BlobHash(merged)
	if err == nil {
		err = c.swap(staged, next)
	}
	if err != nil {
		return err
	}
	unmerged := d.file
	d.file, d.isMerged = c.placeFor(d.path, d.was.String()), true
	return errors.Join(c.scratch.Sync(target, filepath.Dir(target)), c.scratch.Rename(unmerged, d.file))
}

// settle lets go of a merged save once it is committed. Until then the file can lose
// it again, to an editor that read the file between the write and the merge.
func (c *Checkout) settle(d *displaced, branch *history.State) error {
	base, saved, inFile := c.texts(d)
	if saved == nil || !hasAddedLines(inFile, base, saved) {
		return c.keepApart(d)
	}
	if committed := readText(branch.OpenForCheckout(d.path, branch.Tree().File(d.path).Hash)); !hasAddedLines(committed, base, saved) {
		return nil
	}
	return c.scratch.Remove(d.file)
}

func (c *Checkout) keepApart(d *displaced) error {
	kept := filepath.Join(c.dir.Private(), SavesFolder, rand.Text()[:8], d.path)
	c.log.Warn("a save came during a write, and is kept apart; see `galley status`", "path", d.path, "file", kept)
	return c.scratch.Place(d.file, kept)
}

// texts returns what a save started from, the save, and what its file holds now.
func (c *Checkout) texts(d *displaced) (base, saved, inFile []byte) {
	return readText(d.state.OpenForCheckout(d.path, d.was)), readText(odb.OpenFile(d.file)), readText(odb.OpenFile(c.Locate(d.path)))
}

// readText returns nil for what is missing, cannot be read or is too large to merge.
func readText(blob *odb.Blob, err error) (text []byte) {
	if err == nil {
		text, _ = blob.ReadUpTo(maxMergeBytes)
	}
	return text
}

// hasAddedLines reports whether text has each line that saved has more often than base, and as often.
func hasAddedLines(text, base, saved []byte) bool {
	inText, inBase := countLines(text), countLines(base)
	for line, count := range countLines(saved) {
		if count > max(inText[line], inBase[line]) {
			return false
		}
	}
	return true
}

func countLines(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		counts[strings.TrimRight(line, "\r\n")]++
	}
	return counts
}
