// Package excerpt moves one commit's history out of a repository and into one,
// with the git command. Git is never run on the repository itself but on a
// throwaway one, so it sees no other branch, tag, stash, hook or setting.
package excerpt

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/odb"
)

// Excerpt is a repository that borrows another's objects and has one branch.
type Excerpt struct {
	bare
	source *gitdir.Dir
	branch string
}

// Of returns the history of a commit as a branch. Close it.
func Of(source *gitdir.Dir, branch string, head odb.Hash) (*Excerpt, error) {
	dir, err := os.MkdirTemp("", "galley-excerpt")
	if err != nil {
		return nil, err
	}
	e := &Excerpt{bare(dir), source, branch}
	files := []string{"objects/info/alternates", filepath.Join(source.Common, "objects") + "\n", "refs/heads/" + branch, head.String() + "\n"}
	cut := ""
	for commit := range source.Shallow() {
		cut += commit.String() + "\n"
	}
	if cut != "" {
		files = append(files, "shallow", cut)
	}
	if err := e.create(branch, files...); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Close removes the excerpt.
func (e *Excerpt) Close() error { return os.RemoveAll(string(e.bare)) }

// UploadPack answers one request of Git's HTTP protocol; nil asks for the
// advertisement. Version 2 serves any object that a request names by its id,
// so the caller must have checked those.
func (e *Excerpt) UploadPack(ctx context.Context, version int, request io.Reader, reply io.Writer) error {
	args := []string{"upload-pack", "--stateless-rpc"}
	if request == nil {
		args = append(args, "--advertise-refs")
	}
	cmd := e.command(ctx, append(args, ".")...)
	cmd.Env = append(cmd.Env, "GIT_PROTOCOL=version="+strconv.Itoa(version))
	cmd.Stdin, cmd.Stdout = request, reply
	return cmd.Run()
}

// ErrShallow means that a repository lacks the start of its history, which a bundle cannot say.
var ErrShallow = errors.New("this is a shallow clone; run `git fetch --unshallow` in it first")

// Bundle writes the branch as a Git bundle.
func (e *Excerpt) Bundle(ctx context.Context, to io.Writer) error {
	if len(e.source.Shallow()) > 0 {
		return ErrShallow
	}
	cmd := e.command(ctx, "bundle", "create", "--quiet", "-", "HEAD", "refs/heads/"+e.branch)
	cmd.Stdout = to
	return cmd.Run()
}

// Large is a file in the Git LFS store.
type Large struct {
	// ID is the SHA-256 of its bytes.
	ID   string
	Size int64
	Path string
}

// LargeFiles lists the files of the LFS store to which the branch has ever pointed.
func (e *Excerpt) LargeFiles(ctx context.Context) (used []Large, _ error) {
	byPointer := map[string]Large{}
	err := filepath.WalkDir(filepath.Join(e.source.Common, filter.StoreFolder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			byPointer[odb.BlobHash(filter.Pointer(entry.Name(), info.Size())).String()] = Large{entry.Name(), info.Size(), path}
		}
		return err
	})
	if len(byPointer) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	err = e.command(ctx, "rev-list", "--objects", "--no-object-names", "HEAD").Each('\n', func(object string) error {
		if file, isPointer := byPointer[object]; isPointer {
			used = append(used, file)
		}
		return nil
	})
	return used, err
}
