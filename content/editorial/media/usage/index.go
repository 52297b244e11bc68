package usage

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

type (
	entryIndexName  struct{}
	sourceIndexName struct{}
)

// Build makes the index of a snapshot, or waits for whoever is making it.
// Later snapshots then cost only what has changed.
func Build(s *snapshot.Snapshot) {
	inEntries(s)
	inSources(s)
	inPrivateFiles(s)
}

// inEntries is not a [snapshot.Index], which would scan every body again after each change to the schema.
func inEntries(s *snapshot.Snapshot) sorted.Set[mention] {
	return snapshot.Derive(s, entryIndexName{}, func(from *snapshot.Snapshot, was sorted.Set[mention]) sorted.Set[mention] {
		changed := func(change snapshot.EntryChange) mentionChange {
			before, after := versionOf(from, change.Old), versionOf(s, change.New)
			if before.dialect == after.dialect && slices.Equal(before.texts, after.texts) {
				return mentionChange{}
			}
			return mentionChange{before.mentions(), after.mentions()}
		}
		var before, after []mention
		for _, change := range parallel.Map(snapshot.EntriesToCompare(from, s), changed) {
			before, after = append(before, change.before...), append(after, change.after...)
		}
		return was.Changed(before, after)
	})
}

type mentionChange struct{ before, after []mention }

// version is all that the mentions in an entry depend on.
type version struct {
	id      string
	dialect markup.Dialect
	texts   []text
}

func versionOf(s *snapshot.Snapshot, e *snapshot.Entry) version {
	if e == nil {
		return version{}
	}
	return version{e.ID, s.Generator.Dialect(e.Path), textsOf(e)}
}

func (v version) mentions() []mention { return mentionsIn(v.id, v.dialect, v.texts...) }

// textsOf returns the distinct texts of an entry.
func textsOf(e *snapshot.Entry) (texts []text) {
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

// inSources returns, by path, the mentions in settings, data, templates, style sheets and scripts.
func inSources(s *snapshot.Snapshot) map[string][]mention {
	return core.FromSources(s, sourceIndexName{}, readSource)
}

// readSource gives the field of a mention in the data that templates read, such as a byline or a page's tree.
func readSource(s *snapshot.Snapshot, file string) []mention {
	source, err := snapshot.Text(s.State, s.State.Latest(file))
	if err != nil {
		return []mention{{source: file, state: Unreadable}}
	}
	folders := s.Config.Folders
	isData := snapshot.Inside(folders.Data, file) || snapshot.Inside(folders.Pages, file) ||
		snapshot.Inside(folders.Documents, file)
	if isData && slices.Contains(codec.DataExtensions, path.Ext(file)) {
		doc, err := codec.Parse(file, source)
		if err != nil {
			return []mention{{source: file, state: Unreadable}}
		}
		return mentionsIn(file, markup.Dialect{}, text{doc, Live})
	}
	return mentionsInText(file, source)
}

// mentionsInText finds the names of files in a text of any kind.
func mentionsInText(file, source string) []mention {
	f := finder{source: file, state: Live}
	seen := map[string]bool{}
	for name := range markup.FileNames(source) {
		if target := name.In(source); !seen[target] {
			seen[target] = true
			f.add("", target)
		}
	}
	return f.found
}
