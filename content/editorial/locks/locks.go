// Package locks keeps edit locks: short leases on entries, one file each in the
// state directory, so that they outlive a restart and stay out of Git.
//
// Only the site's writer may change a lease. That puts taking a lock and
// checking it in one order with the commits.
package locks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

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

func fileOf(site *core.Site, entryID string) string {
	return filepath.Join(site.StateDir, "locks", entryID+".json")
}

// On returns the lease that is running on an entry, or nil.
func On(site *core.Site, entryID string) (*Lease, error) {
	data, err := os.ReadFile(fileOf(site, entryID))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// Leases are not synced, so a power cut may leave one torn. It has then ended.
	var lease Lease
	if json.Unmarshal(data, &lease) != nil || !lease.ExpiresAt.After(site.Now()) {
		return nil, nil
	}
	return &lease, nil
}

// Renew makes lease the one on an entry, for a whole Term.
func Renew(tx *core.Tx, entryID string, lease *Lease) error {
	lease.ExpiresAt = tx.Now.Add(Term)
	data, err := json.Marshal(lease)
	if err != nil {
		return err
	}
	file := fileOf(tx.Site, entryID)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// End removes the lease on an entry, if there is one.
func End(tx *core.Tx, entryID string) error {
	return disk.RemoveIfThere(disk.OS{}, fileOf(tx.Site, entryID))
}
