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
	Dir    *gitdir.Dir
	reader *repo.Reader
}

// Options say what to read.
type Options struct {
	// Rev is any Git revision. "" is the working tree with its uncommitted
	// edits or, in a bare repository, the live branch.
	Rev string
	// Everywhere looks for uncommitted edits outside the site's folders too.
	Everywhere bool
}

// Open reads the site that holds dir.
func Open(ctx context.Context, dir string, options Options) (*Site, error) {
	found, err := gitdir.Find(dir)
	if errors.Is(err, gitdir.ErrNotFound) {
		return nil, fmt.Errorf("%s: %w", dir, core.ErrNoSite)
	} else if err != nil {
		return nil, err
	}
	s := &Site{Dir: found, reader: repo.NewReader(found)}
	if err = s.read(ctx, options); err == nil && !s.State.Latest(config.Path).Exists() {
		err = fmt.Errorf("%s has no %s: %w", cmp.Or(options.Rev, "the working tree"), config.Path, core.ErrNoSite)
	} else if err == nil {
		err = core.RequireFormat(s.Snapshot)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Site) read(ctx context.Context, options Options) (err error) {
	if options.Rev == "" && s.Dir.Work != "" {
		return s.readCheckout(ctx, options.Everywhere)
	}
	if options.Rev == "" {
		options.Rev, err = core.LiveBranch(s.Dir, "")
		if err != nil {
			return err
		}
	}
	state, err := s.stateAt(ctx, options.Rev)
	if err == nil {
		s.Snapshot = snapshot.New(state)
	}
	return err
}

func (s *Site) readCheckout(ctx context.Context, everywhere bool) error {
	head, err := s.stateAt(ctx, "HEAD")
	if err != nil {
		return err
	}
	first := config.Dir // which says where the other folders are
	if everywhere {
		first = ""
	}
	state, err := s.reader.WithEdits(head, []string{first})
	if err != nil {
		return err
	}
	s.Snapshot = snapshot.New(state)
	if everywhere {
		return nil
	}
	state, err = s.reader.WithEdits(head, s.Folders)
	if err == nil {
		s.Snapshot = s.Advance(state)
	}
	return err
}

func (s *Site) stateAt(ctx context.Context, rev string) (*history.State, error) {
	commit, err := s.reader.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	return s.reader.At(commit)
}

// Before returns the site as it was when its commit's branch left the revision base.
func (s *Site) Before(ctx context.Context, base string) (*snapshot.Snapshot, error) {
	commit, err := s.reader.Resolve(ctx, base)
	if err != nil {
		return nil, err
	}
	state, err := s.reader.At(s.reader.Fork(ctx, commit, s.State.Head()))
	if err != nil {
		return nil, err
	}
	return s.Advance(state), nil
}

// Close lets go of the repository.
func (s *Site) Close() { s.reader.Close() }
