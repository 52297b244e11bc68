package repo

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/foreign"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Reader reads single commits and the working tree, without their history. It
// takes no lock and writes nothing, so it works beside a server and on a read-only disk.
// Commits are named in hexadecimal, since it also reads repositories whose ids are longer.
type Reader struct {
	dir     *gitdir.Dir
	store   *odb.Store
	library *history.Library
	git     *foreign.Git
	// needsGit is set for a repository that Galley could not write.
	needsGit bool
}

// NewReader returns a Reader, whose States are good until Close.
func NewReader(dir *gitdir.Dir) *Reader {
	objects := filepath.Join(dir.Common, "objects")
	if dir.Config.HasOtherObjects() {
		objects = filepath.Join(objects, "none")
	}
	r := &Reader{dir: dir, store: odb.Open(objects), git: foreign.New(dir), needsGit: dir.Config.CheckWritable() != nil}
	if r.needsGit {
		r.store.AskElsewhere(r.git.Read)
	}
	r.library = history.NewLibrary(r.store, filter.Load(dir, nil), Person(dir), dir.Shallow)
	return r
}

// Close lets go of the repository's files.
func (r *Reader) Close() {
	r.store.Close()
	r.git.Close()
}

// ErrNeedsGit means that only the git command can read a repository, and that it is missing or too old.
var ErrNeedsGit = errors.New("the git command is needed to read this kind of clone, and cannot")

// Head returns the commit that is checked out, or "" before the first.
func (r *Reader) Head(ctx context.Context) (string, error) {
	if r.needsGit {
		// Unlike rev-parse, this tells a branch without commits from a repository that Git cannot read.
		head, err := r.git.Run(ctx, "rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--")
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrNeedsGit, err)
		}
		return head, nil
	}
	head, err := r.dir.HeadCommit()
	if head.IsZero() {
		return "", err
	}
	return head.String(), err
}

// Resolve returns the commit that a revision names. In a plain repository, HEAD, a branch
// and a whole commit id need no git command; Git itself is asked about any other spelling.
func (r *Reader) Resolve(ctx context.Context, rev string) (string, error) {
	switch {
	case rev == "HEAD":
		return r.Head(ctx)
	case r.needsGit:
	case plumbing.IsHash(rev):
		if _, absent := r.store.Commit(plumbing.NewHash(rev)); absent == nil {
			return strings.ToLower(rev), nil
		}
	case gitdir.CheckBranchName(rev) == nil:
		if commit, err := r.dir.Branch(rev); err != nil || !commit.IsZero() {
			return commit.String(), err
		}
	}
	commit, err := r.git.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("this clone has no commit %q (%w); check the name, or fetch it", rev, err)
	}
	return commit, nil
}

// Fork returns the commit at which head left base, or base itself if the clone cannot tell, as a shallow one cannot.
func (r *Reader) Fork(ctx context.Context, base, head string) string {
	if fork, err := r.git.Run(ctx, "merge-base", base, head); err == nil {
		return fork
	}
	return base
}

// At returns the files of a commit; see [history.Library.Flat].
func (r *Reader) At(ctx context.Context, commit string) (*history.State, error) {
	if commit == "" {
		return r.library.Empty(), nil
	}
	if !r.dir.Config.HasOtherObjects() {
		return r.library.Flat(plumbing.NewHash(commit))
	}
	files, err := r.git.Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.library.FlatOf(files)
}

// WithEdits returns the State of HEAD with the working tree's edits.
func (r *Reader) WithEdits(ctx context.Context, head *history.State) (*history.State, error) {
	if !r.needsGit {
		working, err := checkout.Open(&gitdir.Writer{Dir: r.dir}, nil, nil) // a scan writes nothing
		if err == nil {
			return scanFlat(working, head, []string{""})
		}
	}
	// The index is one that only Git can read.
	edited, err := r.git.Edited(ctx)
	if err != nil {
		return nil, err
	}
	return scanFlat(checkout.Unindexed(r.dir), head, edited)
}

func scanFlat(working *checkout.Checkout, head *history.State, paths []string) (*history.State, error) {
	edited, err := working.Scan(head, paths, func(string) {})
	return edited.Flattened(), err
}

// ReadFolder returns the files that Git would commit from a folder that is in no repository, as uncommitted edits.
func ReadFolder(folder string) (*gitdir.Dir, *history.State, error) {
	none := filepath.Join(folder, ".git-none") // a name, so that every file of Git's is simply missing
	dir := &gitdir.Dir{Work: folder, Own: none, Common: none}
	working := checkout.Unindexed(dir)
	state, err := scanFlat(working, NewReader(dir).library.Empty(), []string{""})
	hasAttributes := slices.ContainsFunc(state.HandEdited(), func(file string) bool { return path.Base(file) == ".gitattributes" })
	if err == nil && hasAttributes { // which only now say how Git would convert the other files
		state, err = scanFlat(working, state, state.HandEdited())
	}
	return dir, state, err
}
