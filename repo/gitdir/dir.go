// Package gitdir is the .git folder apart from objects and index: where it is,
// its configuration, its branches and Git's lock files.
package gitdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/galley-cms/galley/repo/disk"
)

// ErrNotFound means that a folder is in no Git repository.
var ErrNotFound = errors.New("not a Git repository")

// Dir locates a repository. All paths are absolute.
type Dir struct {
	// Work is the root of the working tree, or "" for a bare repository.
	Work string
	// Own holds HEAD and the index. It differs from Common in a linked worktree.
	Own string
	// Common holds objects, branches and configuration.
	Common string
	Config Config
}

// Private is the folder in which Galley keeps its own files for this repository.
func (d *Dir) Private() string { return filepath.Join(d.Common, "galley") }

// Find returns the repository that holds dir. One that Galley cannot write
// safely gives an error that says why.
func Find(dir string) (*Dir, error) {
	found, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	return found, found.Config.CheckWritable()
}

// Locate is Find for a repository of any format.
func Locate(dir string) (*Dir, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	start, err := filepath.EvalSymlinks(given)
	if err != nil {
		return nil, err
	}
	for at := start; ; at = filepath.Dir(at) {
		own := followLink(filepath.Join(at, ".git"), "gitdir:")
		if own == filepath.Join(start, ".git") && isGitDir(own) {
			return open(at, own, filepath.Join(given, ".git"))
		}
		if isGitDir(own) {
			return open(at, own, own)
		}
		if isGitDir(at) && filepath.Base(at) != ".git" {
			return open("", at, at)
		}
		if at == filepath.Dir(at) {
			return nil, fmt.Errorf("%s: %w", start, ErrNotFound)
		}
	}
}

// followLink returns the path that the file at path names, or path if it is no file.
func followLink(path, prefix string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return path
	}
	return beside(path, strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
}

// beside resolves a target that the file at path names.
func beside(path, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(path), target)
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func isGitDir(dir string) bool {
	return exists(dir, "HEAD") && (exists(dir, "objects") || exists(dir, "commondir"))
}

func open(work, own, ownAsGiven string) (*Dir, error) {
	d := &Dir{Work: work, Own: own, Common: own}
	if exists(own, "commondir") {
		d.Common = followLink(filepath.Join(own, "commondir"), "")
	}
	var err error
	d.Config, err = readConfig(d, ownAsGiven)
	if err != nil {
		return nil, err
	}
	if d.Config.Bool("core.bare", false) && d.Own == d.Common {
		d.Work = ""
	}
	return d, nil
}

// Create makes dir a new repository with a working tree, on the given branch.
func Create(to disk.Disk, dir, branch string) error {
	own := filepath.Join(dir, ".git")
	toSync := []string{own, dir, filepath.Dir(dir)}
	for _, folder := range []string{"objects", "objects/pack", "refs", "refs/heads", "refs/tags"} {
		toSync = append(toSync, filepath.Join(own, folder))
		if err := to.MkdirAll(filepath.Join(own, folder), 0o777); err != nil {
			return err
		}
	}
	for _, file := range [][2]string{
		{"config", "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tlogallrefupdates = true\n" + fileSystemSettings(own)},
		{"HEAD", "ref: " + branchPrefix + branch + "\n"},
	} {
		toSync = append(toSync, filepath.Join(own, file[0]))
		if err := to.WriteFile(filepath.Join(own, file[0]), []byte(file[1]), 0o666); err != nil {
			return err
		}
	}
	return to.Sync(toSync...)
}

// fileSystemSettings are what `git init` would note about the file system on
// which own, with its folders, has just been made.
func fileSystemSettings(own string) (lines string) {
	if exists(own, "OBJECTS") {
		lines = "\tignorecase = true\n"
	}
	switch runtime.GOOS {
	case "darwin":
		lines += "\tprecomposeunicode = true\n"
	case "windows":
		lines += "\tfilemode = false\n\tsymlinks = false\n"
	}
	return lines
}
