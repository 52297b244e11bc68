package history

import (
	"os"
	"time"
	"unique"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/wire"
)

// cacheFile keeps what commits changed, so that a start need not compare
// trees again. Each frame stands alone and is checksummed: a damaged or
// missing file costs time only.
type cacheFile struct {
	path    string
	size    int64
	pending wire.Writer
}

// LoadCache starts a new Library from the cache at path, to which SaveCache adds.
func (l *Library) LoadCache(path string) {
	l.cache.path = path
	data, _ := os.ReadFile(path) // without it, history is read from Git
	l.commits = map[odb.Hash]*Commit{}
	for r, end := range wire.Frames(data) {
		shared := func() string { return unique.Make(string(r.Data())).Value() }
		c := &Commit{
			Hash: r.Hash(), Tree: r.Hash(), Parents: wire.ReadList(r, r.Hash),
			Author: Identity{shared(), shared()}, Time: time.Unix(r.Int(), 0).UTC(),
			changes:   wire.ReadList(r, func() change { return change{path: r.Text(), blob: r.Hash(), from: r.Text()} }),
			described: true,
		}
		if r.Err != nil {
			break
		}
		l.commits[c.Hash], l.cache.size = c, int64(end)
	}
}

func (f *cacheFile) add(c *Commit) {
	w := &f.pending
	w.Frame(func() {
		w.Hash(c.Hash)
		w.Hash(c.Tree)
		wire.WriteList(w, c.Parents, w.Hash)
		w.Text(c.Author.Name)
		w.Text(c.Author.Email)
		w.Int(c.Time.Unix())
		wire.WriteList(w, c.changes, func(ch change) {
			w.Text(ch.path)
			w.Hash(ch.blob)
			w.Text(ch.from)
		})
	})
}

// SaveCache writes out the commits learnt since the last call.
func (l *Library) SaveCache(d disk.Disk) error {
	learnt := l.cache.pending.Bytes
	if len(learnt) == 0 {
		return nil
	}
	l.cache.pending.Bytes = nil
	err := d.WriteAt(l.cache.path, l.cache.size, learnt)
	if err == nil {
		l.cache.size += int64(len(learnt))
	}
	return err
}

// Learn takes in the cache that another Library has saved at path, which spares
// this one the work of comparing those commits' trees.
func (l *Library) Learn(path string) {
	other := &Library{}
	other.LoadCache(path)
	for h, c := range other.commits {
		if l.commits[h] == nil {
			l.Saved(c)
		}
	}
}
