package core

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// StateFormat is the version of the state directory's layout that this build reads and writes.
	StateFormat = 1
	// formatFile holds that number, in the state directory and beside the journal.
	formatFile = "format"
)

func tooNew(what string, format, known int) error {
	return fault.New(fault.FormatTooNew, "%s is in format %d, and this Galley knows only format %d. Upgrade Galley.", what, format, known)
}

// requireSettingsFormat reads nothing but the format, since a newer one may give any other key a new shape.
func requireSettingsFormat(text string) error {
	var settings struct {
		Format int `json:"format"`
	}
	if codec.Unmarshal(config.Path, text, &settings) == nil && settings.Format > config.Format {
		return tooNew("The site's "+config.Path, settings.Format, config.Format)
	}
	return nil
}

// RequireFormatOf returns a fault if the settings in state are a newer Galley's.
func RequireFormatOf(state *history.State) error {
	text, err := snapshot.Text(state, state.Latest(config.Path))
	if err != nil {
		return err
	}
	return requireSettingsFormat(text)
}

// RequireFormat is RequireFormatOf for a snapshot, and is quick if that has sound settings.
func RequireFormat(s *snapshot.Snapshot) error {
	if s.Broken[config.Path] == nil {
		return nil
	}
	return RequireFormatOf(s.State)
}

// CheckFormats returns a fault if a newer Galley has used the repository's own
// folder or the state directory, which may be "". Where Galley has not run yet,
// it looks at the settings of the branch, or for "" of the one checked out, so
// that not even a lock is left in a repository that cannot be opened.
func CheckFormats(dir *gitdir.Dir, stateDir, branch string) error {
	marked, err := readStateFormat(dir.Private())
	if err = cmp.Or(err, CheckStateFormat(stateDir)); err != nil || marked {
		return err
	}
	text, _ := repo.Peek(dir, cmp.Or(branch, dir.Head().Branch), config.Path) // Open reports whatever else is wrong
	return requireSettingsFormat(string(text))
}

// CheckStateFormat is the part of CheckFormats that needs no repository.
func CheckStateFormat(stateDir string) (err error) {
	if stateDir != "" {
		_, err = readStateFormat(stateDir)
	}
	return err
}

func readStateFormat(dir string) (marked bool, err error) {
	file := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	format, err := strconv.Atoi(strings.TrimSpace(string(text)))
	switch {
	case err != nil || format < 1:
		return false, fmt.Errorf("%s does not hold a format's number; restore it from a backup", file)
	case format > StateFormat:
		return false, tooNew("The state directory "+dir, format, StateFormat)
	}
	return true, nil
}

// MarkFormat notes the format in those of the site's directories that lack it.
func (s *Site) MarkFormat() error {
	for _, dir := range []string{s.StateDir, s.Dir().Private()} {
		marked, err := readStateFormat(dir)
		if err == nil && !marked {
			err = disk.NewPrivate(s.Disk(), dir).Save(formatFile, fmt.Appendln(nil, StateFormat))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
