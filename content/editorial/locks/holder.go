package locks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley-cms/galley/content/core"
)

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
