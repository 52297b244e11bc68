// Package workspace keeps the folder that builds run in: a checkout of its own, with history, submodules and installed
// dependencies, and without what Galley keeps private. One folder serves every build, so that caches stay warm.
//
// A build may leave anything in that folder, such as a link to the server's files or a Git hook. So nothing here follows
// a link that it has not just checked, and Git is never run in it.
package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Workspace is for one goroutine.
type Workspace struct {
	dir  string
	repo *gitdir.Dir
	// written holds the files that are in place, as they were left.
	written map[string]stamp
	// copied is the live commit that the history has reached, and the commit that stands for it there.
	copied struct{ original, copy string }
}

// New returns the workspace in dir, for builds of a repository.
func New(dir string, repo *gitdir.Dir) *Workspace {
	return &Workspace{dir: dir, repo: repo, written: map[string]stamp{}}
}

// Site is the folder of the checkout.
func (w *Workspace) Site() string { return filepath.Join(w.dir, "site") }

// Home is the builds' home folder, which lasts.
func (w *Workspace) Home() string { return filepath.Join(w.dir, "home") }

// Temp is their folder for temporary files, which each finds empty.
func (w *Workspace) Temp() string { return filepath.Join(w.dir, "tmp") }

// Plan is a version of the site. Its paths are slash-separated, and start at the top of the repository.
type Plan struct {
	// Files need not be stored. Live is the stored commit that they build on, whose history they get.
	Files, Live *history.State
	Branch      string
	// Author made the edits between the two.
	Author history.Identity
	// IsPrivate picks the files to leave out.
	IsPrivate func(path string) bool
	// Unrecorded are folders whose past is left out of the history. They must hold all that has ever been private.
	Unrecorded []string
	// Caches are kept from one build to the next. Dependencies are too, and are taken from the person's checkout.
	Caches, Dependencies []string
}

func (p Plan) files() []odb.Difference {
	return slices.DeleteFunc(odb.Diff(odb.EmptyTree, p.Files.Tree()), func(d odb.Difference) bool { return p.IsPrivate(d.Path) })
}

// Key is the same for two plans that give a build the same files, with the same dates and dependencies.
func (w *Workspace) Key(p Plan) string {
	hash := sha256.New()
	for _, d := range p.files() {
		fmt.Fprintf(hash, "%q %d %s ", d.Path, d.New.Mode, d.New.Hash)
		if last := p.Live.Latest(d.Path); last.Hash() == d.New.Hash {
			hash.Write(last.Commit.Hash[:])
		}
	}
	for _, dependency := range p.Dependencies {
		fmt.Fprintln(hash, w.installedVersion(dependency))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Prepared is what a build has to know of its folder.
type Prepared struct {
	// Readable lie outside the workspace's own folders, and are needed.
	Readable []string
	// Lacks says what could not be provided.
	Lacks []string
}

// Prepare makes the folder hold the plan, and removes whatever else earlier builds have left.
func (w *Workspace) Prepare(ctx context.Context, p Plan) (ready Prepared, err error) {
	if err := Remove(w.Temp()); err != nil {
		return ready, err
	}
	for _, folder := range []string{w.Site(), w.Home(), w.Temp(), w.stamps()} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return ready, err
		}
	}
	root, err := os.OpenRoot(w.Site())
	if err != nil {
		return ready, err
	}
	defer root.Close()
	files := p.files()
	if err := w.checkOut(ctx, root, p, files); err != nil {
		return ready, err
	}
	for _, d := range files {
		if d.New.Mode != filemode.Submodule {
			continue
		}
		if err := w.addSubmodule(ctx, root, d.Path, d.New.Hash.String()); err != nil {
			ready.Lacks = append(ready.Lacks, fmt.Sprintf("The submodule %s is missing: %v.", d.Path, err))
		}
	}
	for _, dependency := range p.Dependencies {
		source, err := w.addDependency(ctx, root, p, dependency)
		if err != nil {
			return ready, fmt.Errorf("copy %s: %w", dependency, err)
		}
		if source != "" {
			ready.Readable = append(ready.Readable, source)
		}
	}
	if err := w.addHistory(ctx, root, p, files); err != nil {
		ready.Lacks = append(ready.Lacks, fmt.Sprintf("The build has no Git history: %v.", err))
	}
	ready.Readable = append(ready.Readable, filepath.Join(w.history(), "objects"))
	return ready, ctx.Err()
}

// Remove deletes a file or a folder, even one that a build has made read-only, as Go does its modules.
func Remove(name string) error {
	if err := os.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	err := filepath.WalkDir(name, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return os.Chmod(folder, 0o700)
	})
	return errors.Join(err, os.RemoveAll(name))
}
