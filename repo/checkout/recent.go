package checkout

import (
	"io/fs"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// recentTime is how long a write is remembered, at least. `git commit` writes
// back the index that it read before it took the lock, which undoes the entries
// written in between. They are put back from this memory.
const recentTime = 2 * time.Second

type recentWrite struct {
	earlier []odb.Hash
	entry   gitindex.Entry
	time    time.Time
}

type recentWrites struct {
	byPath map[string]recentWrite
	swept  time.Time
}

// sweep forgets the writes that are no longer recent, if that is due.
func (r *recentWrites) sweep() {
	if time.Since(r.swept) > recentTime {
		r.byPath, r.swept = maps.Collect(r.all()), time.Now()
	}
}

func (r *recentWrites) note(path string, was odb.Hash, entry gitindex.Entry) {
	r.sweep()
	const remembered = 1000 // versions of one file; more than a burst makes between two writes of the index
	earlier := r.byPath[path].earlier
	r.byPath[path] = recentWrite{append(earlier[max(0, len(earlier)-remembered):], was), entry, time.Now()}
}

func (r *recentWrites) all() iter.Seq2[string, recentWrite] {
	return func(yield func(string, recentWrite) bool) {
		now := time.Now()
		for path, write := range r.byPath {
			if now.Sub(write.time) <= recentTime && !yield(path, write) {
				return
			}
		}
	}
}

// justWrote reports whether a file and its branch are as a recent write left them,
// which spares a scan the events of our own writes.
func (c *Checkout) justWrote(path string, info fs.FileInfo, state *history.State) bool {
	write, isRecent := c.recent.byPath[path]
	return isRecent && info != nil && write.entry.Stamp == stampOf(info) && write.entry.Hash == state.Latest(path).Hash() && state.HandEdit(path).IsZero()
}

// undone reports whether found is an older version of a file that is still as we wrote it.
func (c *Checkout) undone(path string, write recentWrite, found odb.Hash) bool {
	if found == write.entry.Hash || !slices.Contains(write.earlier, found) {
		return false
	}
	info, err := c.lstat(path)
	return err == nil && stampOf(info) == write.entry.Stamp
}

// reload reads the index if someone else has written it.
func (c *Checkout) reload() error {
	if !c.index.Outdated() {
		return nil
	}
	index, err := gitindex.Read(c.dir.IndexFile())
	if err != nil {
		return err
	}
	if age := index.Age(); age >= 0 && (c.lock.bursting() || !index.SameContent(c.index)) {
		c.lock.waitFor(c.gitTime() - age)
	}
	c.index = index
	for path, write := range c.recent.all() {
		entry := index.Get(path)
		resetOnPurpose := !entry.Hash.IsZero() && entry.Stamp == gitindex.Stamp{}
		if !resetOnPurpose && c.undone(path, write, entry.Hash) {
			index.Set(path, write.entry)
		}
	}
	return nil
}

// Reload reads the index if someone else has written it, and reports whether
// Settle is due to repair it.
func (c *Checkout) Reload() (bool, error) {
	if c.lock.held {
		return false, nil
	}
	err := c.reload()
	return c.index.Behind(), err
}

// Moved tells the checkout that Git took its branch from one State to another.
// It returns the recent writes that this undid by committing a stale index.
func (c *Checkout) Moved(from, to *history.State) (undone []string) {
	c.lock.waitUntil = time.Time{} // the person's command has got through
	forward := to.Includes(from)
	for path, write := range c.recent.all() {
		committed := to.Tree().File(path)
		switch {
		case committed == write.entry.File:
		case forward && c.undone(path, write, committed.Hash):
			undone = append(undone, path)
		default: // the person meant it, so the index is theirs to set as well
			delete(c.recent.byPath, path)
			if !c.lock.held {
				c.index.Unset(path)
			}
		}
	}
	return undone
}

// Switched tells the checkout that it is now on another branch.
func (c *Checkout) Switched() {
	if !c.lock.held {
		for path := range c.recent.byPath {
			c.index.Unset(path)
		}
	}
	clear(c.recent.byPath)
}
