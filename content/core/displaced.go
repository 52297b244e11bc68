package core

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/history"
)

// Galley cannot tell whether a person meant a Git command to displace its
// writes. So the command stands, both versions are kept, and the person is told.

// DisplacedKind is what has been displaced, and how.
type DisplacedKind string

// The kinds of Displaced.
const (
	// DroppedWrites were taken off a branch, as by a reset.
	DroppedWrites DisplacedKind = "dropped-writes"
	// UnmergedSave came during a write, and could not be merged with it, or has left the file again.
	UnmergedSave DisplacedKind = "unmerged-save"
	// UndoneInCommit is a write that a commit took back, while its file still has it.
	UndoneInCommit DisplacedKind = "undone-in-commit"
	// UndoneInFiles is a write that the branch has, while its file is as before.
	UndoneInFiles DisplacedKind = "undone-in-files"
)

// Displaced is something that a person and a tool have done over each other.
type Displaced struct {
	Kind    DisplacedKind `json:"kind"`
	Message string        `json:"message"`
	// Restore is the shell command that brings it back, and Dismiss, if there is one, that which gives it up.
	Restore string `json:"restore"`
	Dismiss string `json:"dismiss,omitzero"`
}

// noticeDisplaced is for the writer, when the live branch is about to be published. was may be nil.
func (s *Site) noticeDisplaced(was *moment, live *history.State) {
	if was == nil || !live.Includes(was.live.State) {
		if err := s.keepDropped(live.Committed()); err != nil {
			s.Log.Error("could not keep the writes that a Git command dropped; the reflog has them", "error", err)
		}
		s.loadKept(live)
	}
	if was != nil && live != live.Committed() {
		for _, undone := range undoneWrites(live, history.Changed(was.live.State, live)) {
			s.Log.Warn(undone.Message, "restore", undone.Restore)
		}
	}
}

// undoneWrites tells of the hand edits among paths that are a write's undoing,
// or the write itself after its undoing. A Git command leaves those behind if
// it read the branch or the index just before that write.
func undoneWrites(live *history.State, paths []string) (found []Displaced) {
	var inFiles, inCommit []string
	for _, path := range paths {
		edit, latest := live.HandEdit(path), live.Committed().Latest(path)
		switch {
		case edit.IsZero() || latest == nil || edit.File.Hash != latest.Before.Hash():
		case isToolWrite(latest):
			inFiles = append(inFiles, path)
		case isToolWrite(latest.Before) && latest.Blob == latest.Before.Before.Hash():
			inCommit = append(inCommit, path)
		}
	}
	if len(inCommit) > 0 {
		found = append(found, Displaced{
			Kind:    UndoneInCommit,
			Message: fmt.Sprintf("A commit took back the last write to %s, which the checkout still has.", Some(inCommit, 1)),
			Restore: fmt.Sprintf("git add -- %s && git commit -m 'Restore a write' -- %[1]s", pathspecs(inCommit)),
		})
	}
	if len(inFiles) > 0 {
		found = append(found, Displaced{
			Kind:    UndoneInFiles,
			Message: fmt.Sprintf("Uncommitted edits take back the last write to %s.", Some(inFiles, 1)),
			Restore: "git restore --source=HEAD --staged --worktree -- " + pathspecs(inFiles),
		})
	}
	return found
}

func isToolWrite(r *history.Revision) bool {
	return r != nil && r.Commit.Author.Email == AuthorID(r.Commit.Author)+noReply
}

// pathspecs spells paths so that Git takes them as they are, from any folder.
func pathspecs(paths []string) string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(top,literal)" + path
	}
	return inert.Shell(specs...)
}

// Displaced lists what waits for a person to restore or dismiss it.
func (s *Site) Displaced() ([]Displaced, error) {
	found, branches := []Displaced{}, s.Branches()
	kept, err := s.Dir().Branches(repo.KeptFolder)
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		if branch := branches[s.keptFor(name)]; branch == nil || !s.isRestored(branch, kept[name]) {
			found = append(found, s.droppedWrites(name))
		}
	}
	saves := filepath.Join(s.Dir().Private(), checkout.SavesFolder)
	_ = fs.WalkDir(os.DirFS(saves), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, path, isInside := strings.Cut(name, "/"); err == nil && isInside && !entry.IsDir() {
			found = append(found, s.unmergedSave(path, filepath.Join(saves, name)))
		}
		return nil // most sites have no such folder
	})
	live := branches[s.Branch]
	return append(found, undoneWrites(live, live.HandEdited())...), err
}

// unmergedSave describes the save of path that is kept as file. Restoring it must not overwrite newer text.
func (s *Site) unmergedSave(path, file string) Displaced {
	page := filepath.Join(s.Dir().Work, path)
	d := Displaced{
		Kind: UnmergedSave, Restore: "mv -n " + inert.Shell(file, page), Dismiss: "rm " + inert.Shell(file),
		Message: fmt.Sprintf("A save of %s came during a write, and the file does not have all of it. It is kept as %s.", path, file),
	}
	if _, err := os.Lstat(page); err == nil {
		d.Message += " Restoring puts both texts in the file, and marks where they differ. Choose, then dismiss the save."
		d.Restore = "git merge-file -L file -L none -L save " + inert.Shell(page, "/dev/null", file)
	}
	return d
}
