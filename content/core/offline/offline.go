// Package offline reads a site without opening it: no server, no state
// directory, no lock and no write. Its snapshots know nothing of history, so
// they cost the same in any clone, and the same files give the same answers.
package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
)

// Site is a site's files at one commit, or as its working tree has them. The snapshot is good until Close.
type Site struct {
	*snapshot.Snapshot
	// Commit is the one that was read, or "" if there is none.
	Commit string
	Dir    *gitdir.Dir
	// reader is nil for a folder that is in no repository.
	reader *repo.Reader
}

// Open reads the site that holds dir, in any kind of clone or in a plain folder. rev is any Git
// revision. "" is the working tree with its uncommitted edits or, in a bare repository, the live branch.
func Open(ctx context.Context, dir, rev string) (*Site, error) {
	s := &Site{}
	err := s.read(ctx, dir, rev)
	if err == nil && !s.State.Latest(config.Path).Exists() {
		err = fmt.Errorf("%s has no %s: %w", cmp.Or(rev, "the working tree"), config.Path, core.ErrNoSite)
	} else if err == nil {
		err = core.RequireFormat(s.Snapshot)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Site) read(ctx context.Context, dir, rev string) (err error) {
	s.Dir, err = gitdir.Locate(dir)
	if err != nil && !errors.Is(err, gitdir.ErrNotFound) {
		return err
	}
	if folder := plainFolder(dir, s.Dir); folder != "" {
		return s.readFolder(folder, rev)
	} else if err != nil {
		return fmt.Errorf("%s: %w", dir, core.ErrNoSite)
	}
	s.reader = repo.NewReader(s.Dir)
	switch {
	case rev != "":
		return s.readCommit(ctx, rev)
	case s.Dir.Work == "":
		return s.readLiveBranch(ctx)
	}
	err = s.readCheckout(ctx)
	if errors.Is(err, repo.ErrNeedsGit) && !s.Dir.Config.Bool("core.sparsecheckout", false) { // so every file is there
		return s.readFolder(s.Dir.Work, "")
	}
	return err
}

func (s *Site) readCommit(ctx context.Context, rev string) error {
	state, err := s.stateAt(ctx, rev)
	if err == nil {
		s.Snapshot = snapshot.New(state)
	}
	return err
}

func (s *Site) readLiveBranch(ctx context.Context) error {
	if s.Dir.Config.CheckWritable() == nil {
		branch, err := core.LiveBranch(s.Dir, "")
		if err != nil {
			return err
		}
		return s.readCommit(ctx, branch)
	}
	if err := s.readCommit(ctx, "HEAD"); err != nil || s.Config.Branch == "" {
		return err
	}
	return s.readCommit(ctx, s.Config.Branch)
}

// readCheckout takes edits from all folders, since a generator's settings and static files may lie anywhere.
func (s *Site) readCheckout(ctx context.Context) error {
	head, err := s.stateAt(ctx, "HEAD")
	if err != nil {
		return err
	}
	state, err := s.reader.WithEdits(ctx, head)
	if err == nil {
		s.Snapshot = snapshot.New(state)
	}
	return err
}

func (s *Site) stateAt(ctx context.Context, rev string) (_ *history.State, err error) {
	s.Commit, err = s.reader.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	return s.reader.At(ctx, s.Commit)
}

// Before returns the site as it was when its commit's branch left the revision base, and that commit.
func (s *Site) Before(ctx context.Context, base string) (*snapshot.Snapshot, string, error) {
	if s.reader == nil {
		return nil, "", hasNoCommit(s.Dir.Work, base)
	}
	commit, err := s.reader.Resolve(ctx, base)
	if err != nil {
		return nil, "", err
	}
	commit = s.reader.Fork(ctx, commit, s.Commit)
	state, err := s.reader.At(ctx, commit)
	if err != nil {
		return nil, "", err
	}
	return s.Advance(state), commit, nil
}

// Close lets go of the repository.
func (s *Site) Close() {
	if s.reader != nil {
		s.reader.Close()
	}
}
