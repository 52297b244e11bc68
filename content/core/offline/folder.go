package offline

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
)

// plainFolder returns the top of the site that holds dir, if that site has no repository of its own.
// It may still lie in another, around, as an archive that was unpacked there does.
func plainFolder(dir string, around *gitdir.Dir) string {
	dir, err := filepath.Abs(dir)
	if err != nil || (around != nil && (around.Work == "" || hasSettings(around.Work))) {
		return ""
	}
	for at := withoutLinks(dir); around == nil || at != around.Work; at = filepath.Dir(at) {
		if hasSettings(at) {
			return at
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return ""
}

func hasSettings(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, config.Path))
	return err == nil
}

func (s *Site) readFolder(folder, rev string) error {
	if rev != "" {
		return hasNoCommit(folder, rev)
	}
	dir, state, err := repo.ReadFolder(folder)
	if err != nil {
		return err
	}
	if s.reader == nil {
		s.Dir = dir
	}
	s.Snapshot = snapshot.New(state)
	return nil
}

func hasNoCommit(folder, rev string) error {
	return fmt.Errorf("%s is a plain folder and no Git clone, so it has no commit %q", folder, rev)
}
