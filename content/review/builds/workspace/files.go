package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// stamp tells whether a file is still as it was written.
type stamp struct {
	file           odb.File
	mode           fs.FileMode
	size, modified int64
}

func stampOf(root *os.Root, name string, file odb.File) (s stamp) {
	if info, err := root.Lstat(name); err == nil {
		s = stamp{file, info.Mode(), info.Size(), info.ModTime().UnixNano()}
	}
	return s
}

// role is why a path may stay.
type role int

const (
	stray role = iota
	tracked
	// above is a folder on the way to something that stays.
	above
	// kept is a folder that stays with all that is in it.
	kept
)

// checkOut writes the files that are not in place already. The others keep their times, by which generators know them.
func (w *Workspace) checkOut(ctx context.Context, root *os.Root, p Plan, files []odb.Difference) error {
	roles := map[string]role{".": above}
	assign := func(name string, r role) {
		for ; roles[name] == stray || r == kept && roles[name] == above; name, r = path.Dir(name), above {
			roles[name] = r
		}
	}
	for _, d := range files {
		if d.New.Mode == filemode.Submodule {
			assign(d.Path, kept)
		} else {
			assign(d.Path, tracked)
		}
	}
	for _, folder := range slices.Concat(p.Caches, p.Dependencies, []string{".git/modules"}) {
		assign(folder, kept)
	}
	if err := w.sweep(root, roles); err != nil {
		return err
	}
	for _, d := range files {
		now := stampOf(root, d.Path, d.New)
		if d.New.Mode == filemode.Submodule || (now != stamp{} && now == w.written[d.Path]) {
			continue
		}
		if err := errors.Join(ctx.Err(), write(root, p.Files, d.Path, d.New)); err != nil {
			return err
		}
		w.written[d.Path] = stampOf(root, d.Path, d.New)
	}
	return nil
}

// sweep removes what has no role, and what is not of the kind that its role needs.
func (w *Workspace) sweep(root *os.Root, roles map[string]role) error {
	err := fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch r := roles[name]; {
		case err != nil, r == tracked && !entry.IsDir(), r == above && entry.IsDir():
			return err
		case r != kept || !entry.IsDir():
			err = Remove(filepath.Join(w.Site(), name))
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	for name := range w.written {
		if roles[name] == stray {
			delete(w.written, name)
			_ = root.Remove(name) // it is gone already, unless it lay in a kept folder
		}
	}
	return err
}

func write(root *os.Root, state *history.State, name string, file odb.File) error {
	if err := history.CheckPath(name); err != nil {
		return err
	}
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.RemoveAll(name)); err != nil {
		return err
	}
	if file.Mode == filemode.Symlink {
		target, err := state.ReadBlob(file.Hash)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), name)
	}
	content, err := state.Open(state.Latest(name))
	if err != nil { // as for a file that Git LFS has not fetched, of which a checkout has the pointer
		content, err = state.OpenForCheckout(name, file.Hash)
	}
	if err != nil {
		return err
	}
	mode, err := file.Mode.ToOSFileMode()
	if err == nil {
		err = create(root, name, mode, content)
	}
	return errors.Join(err, content.Close())
}

func create(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
