// Package locks keeps edit locks: short leases on entries, one file each in the
// state directory, so that they outlive a restart and stay out of Git.
package locks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/disk"
)

// Term is how long a lease lasts from when it was last renewed.
const Term = 7 * time.Minute

// Lease is one principal's hold on an entry.
type Lease struct {
	UserID     string    `json:"userId"`
	UserName   string    `json:"userName"`
	AcquiredAt time.Time `json:"acquiredAt"`
	ExpiresAt  time.Time `json:"expiresAt"`
	// Token tells the holder's editors apart, so that closing an old one frees nothing.
	Token string `json:"token,omitzero"`
}

const folder = "locks"

func fileOf(site *core.Site, entryID string) string {
	return filepath.Join(site.StateDir, folder, entryID+".json")
}

// On returns the lease that is running on an entry, or nil.
func On(site *core.Site, entryID string) (*Lease, error) {
	data, err := os.ReadFile(fileOf(site, entryID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// One that cannot be read has ended.
	var lease Lease
	if json.Unmarshal(data, &lease) != nil || !lease.ExpiresAt.After(site.Now()) {
		return nil, nil
	}
	return &lease, nil
}

// changing makes reading a lease and replacing it one step.
var changing sync.Mutex

// Update replaces the lease on an entry with what decide makes of it, and returns that. Nil is no lease.
// It is an effect outside Git, so a write calls it from its reply or from [core.Tx.AfterCommit].
func Update(site *core.Site, entryID string, decide func(running *Lease) *Lease) (*Lease, error) {
	changing.Lock()
	defer changing.Unlock()
	running, err := On(site, entryID)
	if err != nil {
		return nil, err
	}
	next := decide(running)
	switch next {
	case running:
		return running, nil
	case nil:
		return nil, disk.RemoveIfThere(disk.OS{}, fileOf(site, entryID))
	}
	return next, statefile.Save(disk.NewPrivate(disk.OS{}, filepath.Join(site.StateDir, folder)), entryID+".json", next)
}

// Renewed returns the lease with a whole Term from now.
func (l Lease) Renewed(now time.Time) *Lease {
	l.ExpiresAt = now.Add(Term)
	return &l
}

// EndAllOf ends every lease that one principal holds.
func EndAllOf(site *core.Site, userID string) error {
	files, err := os.ReadDir(filepath.Join(site.StateDir, folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		entryID, isLease := strings.CutSuffix(file.Name(), ".json")
		if !isLease {
			continue
		}
		_, failure := Update(site, entryID, func(running *Lease) *Lease {
			if running != nil && running.UserID == userID {
				return nil
			}
			return running
		})
		err = errors.Join(err, failure)
	}
	return err
}
