// Package foreign reads, with the git command, the repositories that Galley cannot read by itself:
// partial clones, reftables, SHA-256, and sparse or split indexes.
package foreign

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/internal/gitcommand"
	"github.com/galley-cms/galley/repo/odb"
)

// Git is one repository. It is safe for concurrent use, and good until Close.
type Git struct {
	dir *gitdir.Dir

	mu      sync.Mutex
	objects *catFile // nil until the first read
	// ids gives the repository's own id of each blob that Files has renamed.
	ids map[odb.Hash]string
}

// New starts no process.
func New(dir *gitdir.Dir) *Git { return &Git{dir: dir, ids: map[odb.Hash]string{}} }

// Close ends the process that reads objects.
func (g *Git) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.objects != nil {
		g.objects.close()
		g.objects = nil
	}
}

func (g *Git) command(ctx context.Context, args ...string) *gitcommand.Command {
	cmd := gitcommand.New(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_DIR="+g.dir.Own, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1")
	cmd.Dir = g.dir.Work // which Git takes for the working tree
	return cmd
}

// Run returns a command's output, without its last line break.
func (g *Git) Run(ctx context.Context, args ...string) (string, error) {
	out, err := g.command(ctx, args...).Output()
	return strings.TrimSuffix(out, "\n"), err
}

// Edited returns the paths at which the working tree or the index differs from HEAD.
func (g *Git) Edited(ctx context.Context) (paths []string, err error) {
	status := g.command(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	err = status.Each(0, func(line string) error {
		if path := line[len("XY "):]; !strings.HasSuffix(path, "/") { // which is another repository
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// Files returns the files of a commit under the ids that they have in a SHA-1 repository,
// so that all that is made from them is the same as there. That takes reading each once.
func (g *Git) Files(ctx context.Context, commit string) (files []odb.Edit, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	err = g.command(ctx, "ls-tree", "-r", "-z", "--full-tree", commit).Each(0, func(line string) error {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type and id
		mode, err := filemode.New(fields[0])
		file := odb.File{Mode: mode, Hash: odb.BlobHash([]byte(fields[2]))} // a submodule needs only some id
		if err == nil && fields[1] == "blob" {
			file.Hash, err = g.rename(fields[2])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		files = append(files, odb.Edit{Path: path, File: file})
		return nil
	})
	return files, err
}

func (g *Git) rename(id string) (h odb.Hash, err error) {
	err = g.read(id, func(_ plumbing.ObjectType, blob *odb.Blob) (err error) {
		h, err = odb.HashStream(blob, blob.Size)
		return err
	})
	g.ids[h] = id
	return h, err
}

// Read returns an object. In a partial clone, Git first fetches one that is missing.
func (g *Git) Read(h odb.Hash) (object odb.Object, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	err = g.read(cmp.Or(g.ids[h], h.String()), func(kind plumbing.ObjectType, blob *odb.Blob) (err error) {
		object.Hash, object.Type = h, kind
		object.Data, err = blob.ReadAll()
		return err
	})
	return object, err
}

// read is for whoever holds mu. After a failure the next read starts a new process.
func (g *Git) read(id string, use func(plumbing.ObjectType, *odb.Blob) error) (err error) {
	if g.objects == nil {
		g.objects, err = startCatFile(g.command(context.Background(), "cat-file", "--batch"))
		if err != nil {
			return err
		}
	}
	err = g.objects.read(id, use)
	if err != nil {
		g.objects.close()
		err = g.objects.cmd.Explain(err)
		g.objects = nil
	}
	return err
}
