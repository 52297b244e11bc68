// Package setup makes a folder a Galley site, in one commit.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
)

const defaultBranch = "main"

// ErrIsSite means that there is nothing to do.
var ErrIsSite = errors.New("this is a Galley site already")

// Options say how to make or adopt a site.
type Options struct {
	// Starter has the files of a new site; nil makes an empty one.
	Starter fs.FS
	// Keys, if set, sign the starter's components and pages. Their StateDir may be "" for the default.
	Keys *publishing.Keyring
	// AllowPublic adopts a site even if its host serves every file of the repository.
	AllowPublic bool
	// Progress, if set, is told how many files have been read, on any goroutine.
	Progress func(files int)
}

type readFile = func(path string) (string, error)

// counted returns read with its calls told to Progress.
func (o Options) counted(read readFile) readFile {
	if o.Progress == nil {
		return read
	}
	var files atomic.Int64
	return func(path string) (string, error) {
		o.Progress(int(files.Add(1)))
		return read(path)
	}
}

// IsVacant reports whether dir is missing or empty.
func IsVacant(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || (err == nil && len(entries) == 0)
}

// Init adopts the site in dir, changing none of its pages. If there is none it
// makes one with the files of starter, which may be nil. A folder that no
// repository tracks becomes one.
func Init(ctx context.Context, dir string, starter fs.FS) (*Report, error) {
	return Options{Starter: starter}.Init(ctx, dir)
}

// InitBuilt is Init that also publishes the starter's components and builds its
// pages. That takes keys, which go into the state directory; "" is the default.
func InitBuilt(ctx context.Context, dir string, starter fs.FS, stateDir string) (*Report, error) {
	return Options{Starter: starter, Keys: &publishing.Keyring{StateDir: stateDir}}.Init(ctx, dir)
}

// Init is [Init] with options.
func (o Options) Init(ctx context.Context, dir string) (report *Report, err error) {
	if o.Keys != nil {
		if err := core.CheckStateFormat(o.Keys.StateDir); err != nil {
			return nil, err
		}
	}
	found, folder, err := repositoryFor(dir)
	if err != nil {
		return nil, err
	}
	if err := core.CheckFormats(found, "", ""); err != nil {
		return nil, err
	}
	r, err := repo.Open(found, repo.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	branch := found.Head().Branch
	if branch == "" {
		return nil, errors.New("no branch is checked out; switch to the site's live branch first")
	}
	if o.Keys != nil {
		o.Keys.StateDir = cmp.Or(o.Keys.StateDir, found.Private())
	}
	watched := []string{folder, ".galley"}
	if err := r.Start(repo.Follow{Live: branch, Folder: "galley/", Publish: func(repo.Branches) []string { return watched }}); err != nil {
		return nil, err
	}
	commit := func(tx *repo.Tx, subject string, edits []history.Edit) error {
		person := repo.Person(found)
		next, err := tx.Branches()[branch].Committed().Commit(history.Note{Author: person, Committer: person, Time: time.Now(), Message: subject + "\n"}, edits)
		if err != nil {
			return err
		}
		return tx.Update(branch, next)
	}
	var s *settling
	err = r.Write(ctx, func(tx *repo.Tx) error {
		s = &settling{state: tx.Branches()[branch], folder: folder, Options: o, report: Report{Root: cmp.Or(found.Work, found.Common), Branch: branch}}
		report = &s.report
		subject, err := s.plan()
		if err != nil {
			return err
		}
		return commit(tx, subject, s.edits)
	})
	if err == nil && s.later != nil {
		err = r.Write(ctx, func(tx *repo.Tx) error { return commit(tx, "Keep the site's tools out of .galley", s.later) })
	}
	return report, err
}

// repositoryFor returns the repository for a site in dir, making one if need
// be, and the site's folder in it.
func repositoryFor(dir string) (found *gitdir.Dir, folder string, err error) {
	found, folder, err = existingRepository(dir)
	if found != nil || err != nil {
		return found, folder, err
	}
	if err := gitdir.Create(disk.OS{}, dir, defaultBranch); err != nil {
		return nil, "", fmt.Errorf("make a repository in %s: %w", dir, err)
	}
	found, err = gitdir.Find(dir)
	return found, "", err
}

// existingRepository returns nil if no repository tracks dir.
func existingRepository(dir string) (found *gitdir.Dir, folder string, err error) {
	if !IsVacant(dir) {
		found, err = gitdir.Find(dir)
	}
	if err != nil && !errors.Is(err, gitdir.ErrNotFound) {
		return nil, "", err
	}
	if found != nil {
		folder, err = folderIn(found, dir)
		if err != nil {
			return nil, "", err
		}
		if folder == "" || repo.HasFolder(found, found.Head().Branch, folder) {
			if _, err := core.LiveBranch(found, ""); !errors.Is(err, core.ErrNoSite) {
				return nil, "", cmp.Or(err, ErrIsSite)
			}
			return found, folder, nil
		}
	}
	return nil, "", nil
}

func folderIn(found *gitdir.Dir, dir string) (string, error) {
	if found.Work == "" {
		return "", nil
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(dir, found.Work)), "/"), err
}

// UnlistedFiles returns the globs that a site could add to the files in its settings. It changes
// nothing, since the owner may have left one out to keep it from agents.
func UnlistedFiles(ctx context.Context, dir string) ([]string, error) {
	site, err := offline.Open(ctx, dir, "")
	if err != nil {
		return nil, err
	}
	defer site.Close()
	return site.Generator.Files.Unlisted(site.Config, func(folder string) (files generator.Paths) {
		for r := range site.State.Files(strings.TrimPrefix(folder+"/", "./")) {
			files = append(files, r.Path)
		}
		return files
	}), nil
}
