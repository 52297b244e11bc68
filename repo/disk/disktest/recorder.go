package disktest

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/sorted"
)

// Recorder is the real disk, less its syncs, with a record of all that happens
// below one folder. From that it can show what a power cut at any moment might
// have left. What is written there behind its back counts as not synced.
type Recorder struct {
	root string
	// syncsItself picks out the files whose content is synced by whoever writes them behind our back.
	syncsItself func(path string) bool

	mu     sync.Mutex
	model  model
	events []event
	start  Moment // all before it is durable
}

// Moment is a point in a recording. Later ones are greater.
type Moment int

// Record starts a recording of root, in which all that exists is durable.
// syncsItself may be nil; it gets slash-separated paths, relative to root.
func Record(root string, syncsItself func(path string) bool) *Recorder {
	r := &Recorder{root: root, syncsItself: syncsItself}
	r.add(event{kind: made, mode: fs.ModeDir | 0o777})
	r.start = r.Mark()
	return r
}

// Mark looks for what was written behind the Recorder's back, and returns the present moment.
func (r *Recorder) Mark() Moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noticeFolder(0, r.root, true)
	return Moment(len(r.events))
}

// Now is Mark without the looking.
func (r *Recorder) Now() Moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Moment(len(r.events))
}

func (r *Recorder) add(e event) {
	r.events = append(r.events, e)
	r.model.apply(e)
}

// find returns the node at path, or none, having made sure that the model agrees with the disk there.
func (r *Recorder) find(path string) int {
	if path == r.root {
		return 0
	}
	if !strings.HasPrefix(path, r.root+string(filepath.Separator)) {
		return none
	}
	folder := r.find(filepath.Dir(path))
	if folder == none || !r.model[folder].mode.IsDir() {
		return none
	}
	return r.notice(folder, path)
}

func (r *Recorder) noticeFolder(folder int, path string, deep bool) {
	names := slices.Collect(maps.Keys(r.model[folder].entries))
	entries, _ := os.ReadDir(path) // one that has just gone is empty
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range sorted.Distinct(names) {
		if id := r.notice(folder, filepath.Join(path, name)); deep && id != none && r.model[id].mode.IsDir() {
			r.noticeFolder(id, filepath.Join(path, name), true)
		}
	}
}

// notice brings one name of a folder up to date, and returns its node.
func (r *Recorder) notice(folder int, path string) int {
	id, known := r.model[folder].entries[filepath.Base(path)]
	info, err := os.Lstat(path)
	switch {
	case err != nil && known:
		r.add(event{kind: named, node: folder, name: filepath.Base(path), child: none})
		return none
	case err != nil:
		return none
	case !known || !os.SameFile(info, r.model[id].onDisk) || info.Mode().Type() != r.model[id].mode.Type():
		id = r.create(path, info)
		defer r.add(event{kind: named, node: folder, name: filepath.Base(path), child: id})
	case info.Size() == r.model[id].onDisk.Size() && info.ModTime().Equal(r.model[id].onDisk.ModTime()):
		return id
	}
	r.model[id].onDisk = info
	if info.Mode().IsRegular() {
		r.noticeContent(id, path)
	}
	return id
}

func (r *Recorder) noticeContent(id int, path string) {
	data, err := os.ReadFile(path)
	if err != nil || bytes.Equal(data, r.model[id].data) {
		return
	}
	if r.syncsItself != nil && r.syncsItself(filepath.ToSlash(path[len(r.root)+1:])) {
		r.add(event{kind: replaced, node: id, data: data})
	} else {
		r.rewrite(id, data)
	}
}

func (r *Recorder) rewrite(id int, data []byte) {
	if len(r.model[id].data) > 0 {
		r.add(event{kind: emptied, node: id})
	}
	r.add(event{kind: written, node: id, data: data})
}

func (r *Recorder) create(path string, info fs.FileInfo) int {
	target, _ := os.Readlink(path) // most files are no link
	r.add(event{kind: made, mode: info.Mode(), data: []byte(target)})
	id := len(r.model) - 1
	r.model[id].onDisk = info
	return id
}

// write runs a call that writes to the file at path, and records it by what it did to the node.
func (r *Recorder) write(path string, call func() error, did func(id int)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	folder, id := r.find(filepath.Dir(path)), r.find(path)
	if err := call(); err != nil || folder == none {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if id == none {
		id = r.create(path, info)
		r.add(event{kind: named, node: folder, name: filepath.Base(path), child: id})
	}
	r.model[id].onDisk = info
	did(id)
	return nil
}

// WriteFile implements [disk.Disk].
func (r *Recorder) WriteFile(path string, data []byte, perm fs.FileMode) error {
	return r.write(path, func() error { return disk.OS{}.WriteFile(path, data, perm) }, func(id int) { r.rewrite(id, bytes.Clone(data)) })
}

// WriteAt implements [disk.Disk].
func (r *Recorder) WriteAt(path string, offset int64, data []byte) error {
	return r.write(path, func() error { return disk.OS{}.WriteAt(path, offset, data) }, func(id int) {
		e := event{kind: written, node: id, offset: int(offset), data: bytes.Clone(data)}
		if offset == disk.End {
			e.offset = len(r.model[id].data)
		}
		r.add(e)
	})
}

// name runs a call that gives the file at from the name to.
func (r *Recorder) name(from, to string, call func(from, to string) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, folder := r.find(from), r.find(filepath.Dir(to))
	r.find(to)
	err := call(from, to)
	if err == nil && id != none && folder != none {
		r.add(event{kind: named, node: folder, name: filepath.Base(to), child: id})
	}
	r.find(from)
	return err
}

// Link implements [disk.Disk].
func (r *Recorder) Link(from, to string) error { return r.name(from, to, disk.OS{}.Link) }

// Rename implements [disk.Disk].
func (r *Recorder) Rename(from, to string) error { return r.name(from, to, disk.OS{}.Rename) }

// Exchange implements [disk.Disk]. A cut may keep either name's change without the other's.
func (r *Recorder) Exchange(a, b string) error {
	return r.name(a, b, func(a, b string) error {
		was := r.find(b)
		err := disk.OS{}.Exchange(a, b)
		if err == nil && was != none {
			r.add(event{kind: named, node: r.find(filepath.Dir(a)), name: filepath.Base(a), child: was})
		}
		return err
	})
}

// change runs a call whose effect a look at path shows.
func (r *Recorder) change(path string, call func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.find(path)
	return call()
}

// Symlink implements [disk.Disk].
func (r *Recorder) Symlink(target, path string) error {
	return r.change(path, func() error { return disk.OS{}.Symlink(target, path) })
}

// Remove implements [disk.Disk].
func (r *Recorder) Remove(path string) error {
	return r.change(path, func() error { return disk.OS{}.Remove(path) })
}

// MkdirAll implements [disk.Disk].
func (r *Recorder) MkdirAll(path string, perm fs.FileMode) error {
	return r.change(path, func() error { return disk.OS{}.MkdirAll(path, perm) })
}

// Sync implements [disk.Disk]. The paths become durable one after the other.
func (r *Recorder) Sync(paths ...string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	by := caller()
	for _, path := range paths {
		id := r.find(path)
		if id == none {
			continue
		}
		if r.model[id].mode.IsDir() {
			r.noticeFolder(id, path, false)
		}
		r.add(event{kind: synced, node: id, name: by})
	}
	return nil
}
