package repo

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/galley-cms/galley/repo/gitdir"
)

const (
	// maxGatherings bounds the wait for a Git command that holds the index.
	maxGatherings = 6

	// Some edits give no event, such as those on a network share. So all files are
	// swept now and then: at most this often, and for one part in sweepShare of the time.
	minSweepGap = 5 * time.Second
	sweepShare  = 200
	// A sweep holds up writes, so it waits for a lull, for up to this many gaps.
	sweepPatience = 10
)

// watcher tells the writer that files or branches may have changed. If the
// system has no watches to give, the writer's poll rescans everything.
type watcher struct {
	dir                   *gitdir.Dir
	log                   *slog.Logger
	events                *fsnotify.Watcher // nil if not watching
	changed, indexChanged chan struct{}
	done                  chan struct{}
	failed                atomic.Bool

	mu                 sync.Mutex
	paths              map[string]bool
	overflowed         bool
	lastEvent, sweepAt time.Time
	sweepGap           time.Duration
}

func newWatcher(dir *gitdir.Dir, enabled bool, log *slog.Logger) *watcher {
	w := &watcher{dir: dir, log: log, changed: make(chan struct{}, 1), indexChanged: make(chan struct{}, 1), paths: map[string]bool{}}
	if !enabled {
		return w
	}
	var err error
	w.events, err = fsnotify.NewBufferedWatcher(256)
	if err != nil {
		w.fail(err)
		return w
	}
	w.add(dir.Own)
	w.add(dir.Common)
	w.addBranchFolders(dir.BranchFile(""))
	w.done = make(chan struct{})
	go w.run()
	return w
}

// fail leaves the working tree to the poll, and gives its watches back: on
// macOS each watched file takes a descriptor, and none may be left for writing.
func (w *watcher) fail(err error) {
	if w.failed.Swap(true) {
		return
	}
	w.log.Warn("cannot watch files, so hand edits may take a second to show", "error", err)
	if w.events == nil {
		return
	}
	for _, folder := range w.events.WatchList() {
		if !w.isGits(folder + separator) {
			_ = w.events.Remove(folder) // fails if it is gone already
		}
	}
}

const separator = string(filepath.Separator)

// isGits reports whether a path lies in the repository's own folders.
func (w *watcher) isGits(name string) bool {
	return strings.HasPrefix(name, w.dir.Common+separator) || strings.HasPrefix(name, w.dir.Own+separator)
}

func (w *watcher) add(folder string) {
	if w.events == nil {
		return
	}
	if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.fail(err)
	}
}

func (w *watcher) addBranchFolders(root string) {
	_ = filepath.WalkDir(root, func(at string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			w.add(at)
		}
		return nil // a folder that is gone needs no watch
	})
}

// watchFolder watches one folder of the working tree.
func (w *watcher) watchFolder(folder string) {
	if !w.failed.Load() {
		w.add(filepath.Join(w.dir.Work, folder))
	}
}

// watchAbove watches the folders in which the given ones would appear.
func (w *watcher) watchAbove(folders []string) {
	for _, folder := range folders {
		for folder != "." {
			folder = path.Dir(folder)
			w.watchFolder(folder)
		}
	}
}

func (w *watcher) run() {
	defer close(w.done)
	var gathered <-chan time.Time
	gatherings := 0
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if !w.note(event) {
				continue
			}
		case <-w.events.Errors:
			w.mu.Lock()
			w.overflowed = true
			w.mu.Unlock()
		case <-gathered:
			gathered, gatherings = nil, gatherings+1
			if gatherings == maxGatherings || !w.dir.IndexInUse() {
				gatherings = 0
				signal(w.changed)
				continue
			}
		}
		if gathered == nil {
			gathered = time.After(gitdir.SettleTime)
		}
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// note records an event and reports whether it may matter.
func (w *watcher) note(event fsnotify.Event) bool {
	switch name := event.Name; {
	case name == w.dir.IndexFile():
		signal(w.indexChanged)
		return true
	case w.isGits(name):
		if strings.HasSuffix(name, ".lock") {
			return false
		}
		if event.Has(fsnotify.Create) && strings.HasPrefix(name, w.dir.BranchFile("")+separator) {
			w.addBranchFolders(name)
		}
		return true
	}
	inside, isInside := strings.CutPrefix(event.Name, w.dir.Work+separator)
	if !isInside || path.Base(filepath.ToSlash(inside)) == ".git" {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paths[filepath.ToSlash(inside)], w.lastEvent = true, time.Now()
	return true
}

// take returns the working-tree paths seen since the last call, and whether some may have been missed.
func (w *watcher) take() (paths []string, overflowed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, overflowed = slices.Collect(maps.Keys(w.paths)), w.overflowed || w.failed.Load()
	if late := time.Since(w.sweepAt); late > sweepPatience*w.sweepGap || (late > 0 && time.Since(w.lastEvent) > pollTime) {
		overflowed = true
	}
	w.paths, w.overflowed = map[string]bool{}, false
	return paths, overflowed
}

// swept notes that all files have been looked at, and how long that took.
func (w *watcher) swept(took time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sweepGap = max(minSweepGap, sweepShare*took)
	w.sweepAt = time.Now().Add(w.sweepGap)
}

func (w *watcher) close() error {
	if w.events == nil {
		return nil
	}
	err := w.events.Close()
	<-w.done
	return err
}

// covers reports whether a path is one of folders or lies in one.
func covers(folders []string, at string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return folder == "" || at == folder || (strings.HasPrefix(at, folder) && at[len(folder)] == '/')
	})
}
