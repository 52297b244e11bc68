package repo

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Reader reads single commits and the working tree, without their history. It
// takes no lock and writes nothing, so it works beside a server and on a read-only disk.
type Reader struct {
	dir     *gitdir.Dir
	store   *odb.Store
	library *history.Library
}

// NewReader returns a Reader, whose States are good until Close.
func NewReader(dir *gitdir.Dir) *Reader {
	store := odb.Open(filepath.Join(dir.Common, "objects"))
	filters := filter.Load(dir, filter.LFS{Dir: filepath.Join(dir.Common, "lfs", "objects")})
	return &Reader{dir, store, history.NewLibrary(store, filters, Person(dir), dir.Shallow)}
}

// Close lets go of the repository's files.
func (r *Reader) Close() { r.store.Close() }

// Resolve returns the commit that a revision names. HEAD, a branch and a whole
// commit id need no git command; Git itself is asked about any other spelling.
func (r *Reader) Resolve(ctx context.Context, rev string) (odb.Hash, error) {
	var commit odb.Hash
	var err error
	switch {
	case rev == "HEAD":
		return r.dir.HeadCommit()
	case plumbing.IsHash(rev):
		if _, absent := r.store.Commit(plumbing.NewHash(rev)); absent == nil {
			commit = plumbing.NewHash(rev)
		}
	case gitdir.CheckBranchName(rev) == nil:
		commit, err = r.dir.Branch(rev)
	}
	if err != nil || !commit.IsZero() {
		return commit, err
	}
	commit, err = r.askGit(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return commit, fmt.Errorf("this clone has no commit %q (git rev-parse: %w); check the name, or fetch it", rev, err)
	}
	return commit, nil
}

// Fork returns the commit at which head left base, or base itself if the clone cannot tell, as a shallow one cannot.
func (r *Reader) Fork(ctx context.Context, base, head odb.Hash) odb.Hash {
	if fork, err := r.askGit(ctx, "merge-base", base.String(), head.String()); err == nil {
		return fork
	}
	return base
}

func (r *Reader) askGit(ctx context.Context, args ...string) (odb.Hash, error) {
	out, err := exec.CommandContext(ctx, "git", append([]string{"--git-dir", r.dir.Own}, args...)...).Output()
	return plumbing.NewHash(strings.TrimSpace(string(out))), err
}

// At returns the files of a commit; see [history.Library.Flat].
func (r *Reader) At(commit odb.Hash) (*history.State, error) {
	if commit.IsZero() { // HEAD before the first commit
		return r.library.Empty(), nil
	}
	return r.library.Flat(commit)
}

// WithEdits returns the State of HEAD with the working tree's edits at and below paths; "" is all of it.
func (r *Reader) WithEdits(head *history.State, paths []string) (*history.State, error) {
	working, err := checkout.Open(&gitdir.Writer{Dir: r.dir}, nil) // a scan writes nothing
	if err != nil {
		return nil, err
	}
	edited, err := working.Scan(head, paths, func(string) {})
	return edited.Flattened(), err
}
