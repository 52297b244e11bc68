// Package ledger keeps, in the state directory, what Git cannot say about
// changes: titles, approvals, pull requests, and which numbers are used up.
// A change needs no record, so losing the ledger loses no edit.
package ledger

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/repo/disk"
)

// keptEnded is how many of a principal's numbers back the records of ended changes are kept.
const keptEnded = 100

// Ledger is safe on any goroutine, and reading it never waits for the disk.
type Ledger struct {
	dir     string
	scratch *disk.Scratch
	saving  sync.Mutex

	mu      sync.RWMutex
	records map[ID]Record
	last    map[string]int // by principal
}

// Open reads the ledger in dir, which is made if need be.
func Open(to disk.Disk, dir string) (*Ledger, error) {
	scratch, err := disk.NewScratch(to, filepath.Join(dir, "tmp"))
	if err != nil {
		return nil, err
	}
	l := &Ledger{dir: dir, scratch: scratch, records: map[ID]Record{}, last: map[string]int{}}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		id := ID(strings.Replace(strings.TrimSuffix(file.Name(), ".json"), "@", "/", 1))
		if id.Principal() == "" {
			continue
		}
		text, readErr := os.ReadFile(l.path(id))
		var r Record
		if err = errors.Join(err, readErr); json.Unmarshal(text, &r) != nil {
			r = Record{} // torn by a power cut: its name still holds the number
		}
		r.ID = id
		l.set(r)
	}
	return l, err
}

func (l *Ledger) path(id ID) string {
	return filepath.Join(l.dir, strings.Replace(string(id), "/", "@", 1)+".json")
}

// Get returns a change's record. One that has none gets a blank.
func (l *Ledger) Get(id ID) (r Record, found bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	r, found = l.records[id]
	r.ID = id
	return r, found
}

// All returns every record, in no order.
func (l *Ledger) All() []Record {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Collect(maps.Values(l.records))
}

// Last returns the highest number that a principal is known to have used.
func (l *Ledger) Last(principal string) int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.last[principal]
}

// Reserve notes a number that is in use elsewhere, such as on a remote.
func (l *Ledger) Reserve(id ID) {
	principal, number := id.Split()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last[principal] = max(l.last[principal], number)
}

func (l *Ledger) set(r Record) {
	l.Reserve(r.ID)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records[r.ID] = r
}

// Update edits a record, making it if need be, and returns once that is durable.
// edit must replace the record's slices, not change them.
func (l *Ledger) Update(id ID, edit func(*Record)) error { return l.save(id, edit, true) }

// Note is Update for what a durable branch implies already, so it does not wait for the disk.
func (l *Ledger) Note(id ID, edit func(*Record)) error { return l.save(id, edit, false) }

func (l *Ledger) save(id ID, edit func(*Record), durable bool) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	was, found := l.Get(id)
	now := was
	edit(&now)
	if found && reflect.DeepEqual(was, now) {
		return nil
	}
	durable = durable || len(now.Threads)+len(now.Merges) > 0 // no branch implies these, so a power cut must not tear them
	text, err := json.Marshal(now)
	if err == nil {
		err = l.scratch.Replace(l.path(id), text, durable)
	}
	if err == nil && durable {
		err = l.scratch.Sync(l.dir, filepath.Dir(l.dir)) // the folder may be new
	}
	if err == nil {
		l.set(now)
	}
	return err
}

// Prune forgets changes that ended long ago and have nothing left to tidy.
func (l *Ledger) Prune() (err error) {
	l.saving.Lock()
	defer l.saving.Unlock()
	for _, r := range l.All() {
		if principal, number := r.ID.Split(); r.Ending != "" && !r.Lingers && r.Pushed == "" && number <= l.Last(principal)-keptEnded {
			err = errors.Join(err, l.scratch.Remove(l.path(r.ID)))
			l.mu.Lock()
			delete(l.records, r.ID)
			l.mu.Unlock()
		}
	}
	return err
}
