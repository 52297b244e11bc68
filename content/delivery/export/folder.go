package export

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/galley-cms/galley/repo/parallel"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// stagingName is the folder in which files are written whole before they are put in place.
const stagingName = manifestName + ".tmp"

// folder is where an export goes. No link leads a write out of it.
type folder struct {
	Options
	root *os.Root
	// had is the manifest as it was found.
	had manifest

	mu     sync.Mutex
	has    manifest
	report Report
	// journal appends to the manifest. It is opened at the first write.
	journal *os.File
	done    int
}

func openFolder(dir string, options Options) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	had, err := readManifest(root)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &folder{Options: options, root: root, had: had, has: maps.Clone(had)}, nil
}

func (f *folder) update(ctx context.Context, outputs []output) error {
	stale := maps.Clone(f.had)
	for _, o := range outputs {
		delete(stale, o.name)
	}
	for _, o := range outputs {
		if err := f.requireOwn(o.name, stale); err != nil {
			return err
		}
	}
	if len(f.report.Problems) == 0 { // a slip in a file must not take its page down
		for _, name := range slices.Sorted(maps.Keys(stale)) { // first, since a new name may differ only in case
			if err := f.remove(name); err != nil {
				return err
			}
		}
	}
	if err := f.root.MkdirAll(stagingName, 0o777); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	const filesPerStretch = 128
	parallel.Stretches(len(outputs), filesPerStretch, func(from, to int) struct{} {
		there := hasher{root: f.root}
		defer there.close()
		for i := from; i < to && ctx.Err() == nil; i++ {
			err := f.put(outputs[i], stagingName+"/"+strconv.Itoa(i), &there)
			if err := f.finished(outputs[i], len(outputs), err); err != nil {
				fail(err)
			}
		}
		return struct{}{}
	})
	return context.Cause(ctx)
}

// requireOwn refuses to replace a file that no export wrote.
func (f *folder) requireOwn(name string, stale manifest) error {
	if f.had[name] != nil {
		return nil
	}
	there, err := f.root.Lstat(name)
	if err != nil { // if it is not simply absent, the write says why
		return nil
	}
	for old := range stale { // where case does not count, it may be ours by another name
		if own, err := f.root.Lstat(old); err == nil && os.SameFile(there, own) {
			return nil
		}
	}
	return fmt.Errorf("%s was not written by an export, so nothing was exported; move it away, or export to an empty folder", filepath.Join(f.root.Name(), name))
}

// remove deletes a file if it is still as it was written, and the folders that this leaves empty.
func (f *folder) remove(name string) error {
	there := hasher{root: f.root}
	found := there.hashOf(name)
	there.close()
	if slices.ContainsFunc(f.had[name], func(r record) bool { return r.SHA256 == found && found != "" }) {
		if err := f.root.Remove(name); err != nil {
			return err
		}
		f.report.Removed++
		for dir := path.Dir(name); dir != "." && f.isFolder(dir) && f.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	} else if _, err := f.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		f.report.Spared = append(f.report.Spared, name)
	}
	delete(f.has, name)
	return nil
}

func (f *folder) isFolder(name string) bool {
	info, err := f.root.Lstat(name)
	return err == nil && info.IsDir()
}

func (f *folder) put(o output, staged string, there *hasher) error {
	inputs, write, err := o.prepare()
	if err != nil {
		return unreadable{err}
	}
	key := sha256.New()
	key.Write([]byte(f.Renderer))
	key.Write(inputs)
	now := record{Name: o.name, Inputs: hex.EncodeToString(key.Sum(nil)[:16])}
	if f.had[o.name] != nil {
		now.SHA256 = there.hashOf(o.name)
	}
	if slices.Contains(f.had[o.name], now) {
		return f.note(now, false)
	}
	found := now.SHA256
	now.SHA256, err = f.stage(staged, write)
	if err != nil {
		return err
	}
	if err := f.note(now, now.SHA256 != found); err != nil || now.SHA256 == found {
		return err
	}
	if err := f.root.MkdirAll(path.Dir(o.name), 0o777); err != nil {
		return err
	}
	return f.root.Rename(staged, o.name)
}

func (f *folder) stage(name string, write func(io.Writer) error) (sha string, err error) {
	file, err := f.root.Create(name)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	err = errors.Join(write(io.MultiWriter(file, hash)), file.Close())
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (f *folder) note(r record, isNew bool) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.has[r.Name] = []record{r}
	if !isNew {
		f.report.Unchanged++
		return nil
	}
	line := r.line()
	f.report.Written++
	if f.journal == nil {
		f.journal, err = f.root.OpenFile(manifestName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
		line = append([]byte("\n"), line...) // which ends a torn line
	}
	_, err = f.journal.Write(line)
	return err
}

// finished counts a file as done, and returns its failure if that must end the export.
func (f *folder) finished(o output, total int, err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.done++
	if f.Progress != nil {
		f.Progress(f.done, total)
	}
	if own, is := errors.AsType[unreadable](err); is {
		f.report.Problems = append(f.report.Problems, snapshot.ProblemIn(o.source, own.error))
		return nil
	}
	return err
}

// settle leaves the manifest as an export to an empty folder would.
func (f *folder) settle() error {
	text := f.has.encode()
	if found, _ := f.root.ReadFile(manifestName); bytes.Equal(found, text) { // one that cannot be read is replaced
		return nil
	}
	const staged = stagingName + "/manifest"
	if err := f.root.WriteFile(staged, text, 0o666); err != nil {
		return err
	}
	return f.root.Rename(staged, manifestName)
}

// close leaves the journal as it is after a failure, when files may be at either version.
func (f *folder) close(failure error) error {
	if f.journal != nil {
		failure = errors.Join(failure, f.journal.Close())
	}
	if failure == nil {
		failure = f.settle()
	}
	return errors.Join(failure, f.root.RemoveAll(stagingName), f.root.Close())
}
