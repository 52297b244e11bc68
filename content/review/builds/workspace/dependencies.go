package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// toolCaches are what tools keep in node_modules. Builds have their own.
var toolCaches = []string{".cache", ".vite", ".vite-temp", ".astro", ".vitepress"}

// installedVersion changes when something is installed in a folder of the person's checkout. It is "" if there is none.
func (w *Workspace) installedVersion(dependency string) string {
	source := filepath.Join(w.repo.Work, dependency)
	info, err := os.Stat(source)
	if err != nil || w.repo.Work == "" {
		return ""
	}
	if !info.IsDir() {
		return info.ModTime().String()
	}
	hash := sha256.New()
	entries, _ := os.ReadDir(source) // copying it will report the failure
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !slices.Contains(toolCaches, entry.Name()) {
			fmt.Fprintln(hash, entry.Name(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// addDependency provides something that is installed in the person's checkout, and returns where that is.
// Most are linked, and so cannot be written. But Node's tools write to node_modules, and some need it to be in the project.
func (w *Workspace) addDependency(ctx context.Context, root *os.Root, p Plan, dependency string) (source string, err error) {
	version := w.installedVersion(dependency)
	if version == "" {
		return "", nil
	}
	source = filepath.Join(w.repo.Work, dependency)
	for range p.Files.Files(dependency + "/") {
		return "", nil // it is committed
	}
	if !p.Files.Tree().File(dependency).Hash.IsZero() {
		return source, nil // as a link
	}
	if path.Base(dependency) != "node_modules" {
		return source, errors.Join(root.MkdirAll(path.Dir(dependency), 0o755), root.RemoveAll(dependency), root.Symlink(source, dependency))
	}
	return source, w.replace(root, dependency, version, func(to string) error { return copyModules(ctx, source, to) })
}

// copyModules copies node_modules. If that is itself a link, the packages lie outside the project for the person too.
func copyModules(ctx context.Context, source, to string) error {
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(source)
	for _, entry := range entries {
		from, name := filepath.Join(source, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case err != nil || slices.Contains(toolCaches, entry.Name()):
		case info.Mode().Type() == fs.ModeSymlink:
			err = os.Symlink(from, name)
		default:
			err = errors.Join(ctx.Err(), copyEntry(from, name, entry))
		}
	}
	return err
}

func copyEntry(from, to string, entry fs.DirEntry) error {
	switch {
	case entry.IsDir():
		return os.CopyFS(to, os.DirFS(from))
	case entry.Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}

// addSubmodule checks a submodule out from the person's clone of it, at the commit that the site names.
func (w *Workspace) addSubmodule(ctx context.Context, root *os.Root, name, commit string) error {
	err := w.replace(root, name, commit, func(to string) error {
		if w.repo.Work == "" {
			return errors.New("a bare repository has none, so begin the command with `git submodule update --init`")
		}
		return w.checkOutSubmodule(ctx, filepath.Join(w.repo.Work, name), commit, to)
	})
	return errors.Join(err, root.MkdirAll(name, 0o755))
}

func (w *Workspace) checkOutSubmodule(ctx context.Context, clone, commit, to string) error {
	gitDir, index := filepath.Join(clone, ".git"), filepath.Join(w.dir, "submodule.index")
	listing, err := git(ctx, gitDir, nil, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return fmt.Errorf("the checkout lacks its commit %.12s, so run `git submodule update --init --recursive` there", commit)
	}
	if err := errors.Join(os.RemoveAll(index), os.RemoveAll(index+".lock")); err != nil {
		return err
	}
	cmd := gitCommand(ctx, gitDir, "--work-tree="+to, "read-tree", "--reset", "-u", "--no-recurse-submodules", "--no-sparse-checkout", commit)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	if _, err := output(cmd); err != nil {
		return err
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		rest, isNested := strings.CutPrefix(line, "160000 commit ")
		if !isNested {
			continue
		}
		commit, name, _ := strings.Cut(rest, "\t")
		if err := w.checkOutSubmodule(ctx, filepath.Join(clone, name), commit, filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) stamps() string { return filepath.Join(w.dir, "versions") }

// replace has fill make a kept folder anew, out of the builds' reach, unless it is there at that version.
func (w *Workspace) replace(root *os.Root, name, version string, fill func(to string) error) error {
	stampFile := filepath.Join(w.stamps(), fmt.Sprintf("%x", sha256.Sum256([]byte(name))))
	noted, _ := os.ReadFile(stampFile)
	if present, _ := fs.ReadDir(root.FS(), name); len(present) > 0 && string(noted) == version {
		return nil
	}
	staging := filepath.Join(w.dir, "staging")
	err := errors.Join(Remove(staging), os.Mkdir(staging, 0o755), os.RemoveAll(stampFile))
	if err == nil && len(noted) > 0 { // no build is to get the earlier version, even if this one cannot be had
		err = root.RemoveAll(name)
	}
	if err == nil {
		err = fill(staging)
	}
	if err == nil {
		err = errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.RemoveAll(name))
	}
	if err != nil {
		return err
	}
	// The root has just followed this path, so it leads nowhere else.
	if err := os.Rename(staging, filepath.Join(w.Site(), name)); err != nil {
		return err
	}
	return os.WriteFile(stampFile, []byte(version), 0o600)
}
