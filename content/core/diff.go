package core

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// DiffOf returns what differs between two snapshots, in the files that include
// picks, as a unified diff for a person to read. A draft shows as an edit of its
// entry's file, and Galley's own records are left out.
func DiffOf(from, to *snapshot.Snapshot, include func(path string) bool) (string, error) {
	var diff strings.Builder
	shown := map[string]bool{PeoplePath: true}
	for _, change := range snapshot.EntriesChanged(from, to) {
		oldPath, before := shownAs(change.Old)
		newPath, after := shownAs(change.New)
		if include(cmp.Or(change.New, change.Old).Path) {
			diff.WriteString(codec.Diff(oldPath, newPath, before, after))
		}
		for _, e := range [...]*snapshot.Entry{change.Old, change.New} {
			if e != nil {
				shown[e.Path] = true
			}
		}
	}
	for _, path := range history.Changed(from.State, to.State) {
		if shown[path] || !include(path) || snapshot.SidecarID(path) != "" {
			continue
		}
		file, err := diffFile(from.State, to.State, path)
		if err != nil {
			return "", err
		}
		diff.WriteString(file)
	}
	return diff.String(), nil
}

func shownAs(e *snapshot.Entry) (path, text string) {
	if e == nil || e.Trashed != nil || e.Working == nil {
		return "", ""
	}
	if e.Draft != nil && e.Draft.MoveTo != "" {
		return e.Draft.MoveTo, e.Working.Source()
	}
	return e.Path, e.Working.Source()
}

func diffFile(from, to *history.State, path string) (string, error) {
	var paths, texts [2]string
	for i, state := range [...]*history.State{from, to} {
		var err error
		texts[i], _, err = Shown(state, path)
		if err != nil {
			return "", err
		}
		if state.Latest(path).Exists() {
			paths[i] = path
		}
	}
	return codec.Diff(paths[0], paths[1], texts[0], texts[1]), nil
}

// Shown returns a file's text, or a line that stands for it if it is binary or
// longer than a tool may write. One that is not there is empty.
func Shown(state *history.State, file string) (text string, isWhole bool, err error) {
	r := state.Latest(file)
	if !r.Exists() {
		return "", true, nil
	}
	blob, err := state.Open(r)
	if _, isElsewhere := errors.AsType[*odb.PathError](err); isElsewhere {
		return fmt.Sprintf("(in Git LFS, blob %s)\n", r.Blob), false, nil
	} else if err != nil {
		return "", false, err
	}
	defer blob.Close()
	if blob.Size <= MaxFileBytes {
		if data, err := io.ReadAll(blob); err != nil || isText(data) {
			return string(data), true, err
		}
	}
	return fmt.Sprintf("(%d bytes, blob %s)\n", blob.Size, r.Blob), false, nil
}

// PlainText returns what [Shown] gives whole, and "" for any other file.
func PlainText(state *history.State, file string) string {
	if text, isWhole, err := Shown(state, file); err == nil && isWhole {
		return text
	}
	return ""
}
