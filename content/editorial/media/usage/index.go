package usage

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

type (
	entryIndexName struct{}
	dataIndexName  struct{}
)

// Build makes the index of a snapshot, or waits for whoever is making it.
// Later snapshots then cost only what has changed.
func Build(s *snapshot.Snapshot) {
	inEntries(s)
	inData(s)
}

// inEntries is not a [snapshot.Index], which would parse every body again after each change to the schema.
func inEntries(s *snapshot.Snapshot) sorted.Set[mention] {
	return snapshot.Derive(s, entryIndexName{}, func(from *snapshot.Snapshot, was sorted.Set[mention]) sorted.Set[mention] {
		var before, after []mention
		for _, change := range parallel.Map(snapshot.EntriesToCompare(from, s), mentionsChanged) {
			before, after = append(before, change.before...), append(after, change.after...)
		}
		return was.Changed(before, after)
	})
}

type mentionChange struct{ before, after []mention }

func mentionsChanged(change snapshot.EntryChange) mentionChange {
	before, after := textsOf(change.Old), textsOf(change.New)
	if slices.EqualFunc(before, after, func(a, b text) bool { return a.state == b.state && a.doc == b.doc }) {
		return mentionChange{}
	}
	id := cmp.Or(change.Old, change.New).ID
	return mentionChange{mentionsIn(id, before...), mentionsIn(id, after...)}
}

// textsOf returns the distinct texts of an entry, which may be nil.
func textsOf(e *snapshot.Entry) (texts []text) {
	if e == nil {
		return nil
	}
	if e.Live() != nil {
		texts = append(texts, text{e.File, Live})
	} else if e.File != nil {
		texts = append(texts, text{e.File, Draft})
	}
	if e.Working != nil && e.Trashed != nil {
		texts = append(texts, text{e.Working, Trash})
	} else if e.Working != nil && e.Working != e.File {
		texts = append(texts, text{e.Working, Draft})
	}
	return texts
}

// dataFile is a file that templates read: the settings, a byline, a menu, a page's tree.
type dataFile struct {
	mentions   []mention
	unreadable bool
}

// inData returns, by path, the data files that mention anything or cannot be read.
func inData(s *snapshot.Snapshot) map[string]dataFile {
	folders := s.Config.Folders
	isData := func(file string) bool {
		return (snapshot.Inside(folders.Data, file) || snapshot.Inside(folders.Pages, file)) &&
			slices.Contains(codec.DataExtensions, path.Ext(file))
	}
	return snapshot.Derive(s, dataIndexName{}, func(from *snapshot.Snapshot, was map[string]dataFile) map[string]dataFile {
		var changed []string
		if from != nil && from.Config.Folders == folders {
			changed = history.Changed(from.State, s.State)
		} else {
			was = map[string]dataFile{}
			for r := range s.State.Files("") {
				changed = append(changed, r.Path)
			}
		}
		changed = slices.DeleteFunc(changed, func(file string) bool { return !isData(file) })
		if len(changed) == 0 {
			return was
		}
		files := maps.Clone(was)
		for _, file := range changed {
			files[file] = readData(s.State, file)
			if len(files[file].mentions) == 0 && !files[file].unreadable {
				delete(files, file)
			}
		}
		return files
	})
}

func readData(state *history.State, file string) dataFile {
	source, err := snapshot.Text(state, state.Latest(file))
	if err != nil {
		return dataFile{unreadable: true}
	}
	doc, err := codec.Parse(file, source)
	if err != nil {
		return dataFile{unreadable: true}
	}
	return dataFile{mentions: mentionsIn(file, text{doc, Live})}
}
