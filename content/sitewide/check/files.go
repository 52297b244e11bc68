package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/repo/history"
)

// unreadable finds the entries, definitions and data files that do not parse, and the keys that data files repeat.
func unreadable(s *snapshot.Snapshot, in Scope) (found []Finding) {
	in.Each(s, func(e *snapshot.Entry, _ bool) { found = append(found, Problems(e.Problem)...) })
	for _, file := range in.Paths {
		switch r, id := s.State.Latest(file), snapshot.SidecarID(file); {
		case s.Broken[file] != nil:
			found = append(found, Problems(s.Broken[file])...)
		case !r.Exists():
		case id != "" && (s.Entry(id) == nil || !s.Entry(id).HasRecord()):
			found = append(found, Problems(sidecarProblem(s, r))...)
		case id == "" && isDataFile(s, file):
			found = append(found, dataFaults(s, r)...)
		}
	}
	return found
}

// sidecarProblem is for a record, draft or trash file that no entry answers for, as none does if it has never parsed.
func sidecarProblem(s *snapshot.Snapshot, r *history.Revision) *snapshot.Problem {
	if snapshot.Records.ID(r.Path) != "" {
		return snapshot.Decode(s.State, r, new(snapshot.Record))
	}
	text, err := snapshot.Text(s.State, r)
	if err == nil {
		_, err = snapshot.ParseEnvelope(text)
	}
	return snapshot.ProblemIn(r.Path, err)
}

// isDataFile leaves a site's own data to its generator, unless that is plain YAML.
func isDataFile(s *snapshot.Snapshot, file string) bool {
	f := s.Config.Folders
	if path.Ext(file) != ".yaml" {
		return snapshot.Inside(f.Data, file) && file == settings.Path(s)
	}
	holdsFile := func(folder string) bool { return snapshot.Inside(folder, file) }
	return !holdsFile(f.Storage) && s.AtFile(file) == nil &&
		slices.ContainsFunc([]string{config.Dir, f.Data, f.Documents, f.Components, f.Pages}, holdsFile)
}

func dataFaults(s *snapshot.Snapshot, r *history.Revision) (found []Finding) {
	text, err := snapshot.Text(s.State, r)
	var repeats []codec.RepeatedKey
	if err == nil {
		repeats, err = codec.CheckData(r.Path, text)
	}
	mayBeList := snapshot.Inside(s.Config.Folders.Data, r.Path) && r.Path != settings.Path(s)
	if err == nil && !mayBeList {
		_, err = codec.Parse(r.Path, text)
	}
	for _, repeat := range repeats {
		found = append(found, Finding{Warning: true, Path: r.Path, Line: repeat.Line, Message: fmt.Sprintf(repeatedKey, repeat.Key)})
	}
	return append(found, Problems(snapshot.ProblemIn(r.Path, err))...)
}

// lostFiles finds the records whose file another entry has taken, as when two
// branches each publish a new entry at one path.
func lostFiles(s *snapshot.Snapshot, in Scope) (found []Finding) {
	for _, id := range in.Entries {
		if e := s.Entry(id); e != nil && e.FileRevision() != nil {
			continue
		}
		var record snapshot.Record
		if snapshot.Decode(s.State, s.State.Latest(snapshot.Records.Path(id)), &record) != nil || record.Offline {
			continue
		}
		if holder := s.AtFile(record.Path); holder != nil {
			found = append(found, Finding{Path: record.Path, Message: fmt.Sprintf(
				"Two entries, %s and %s, were published to this one file. One needs another slug.",
				id, holder.ID)})
		}
	}
	return found
}

// exposures finds settings of the generator that would publish private files.
func exposures(s *snapshot.Snapshot, in Scope) (found []Finding) {
	read := func(file string) string {
		text, _ := snapshot.Text(s.State, s.State.Latest(file)) // what cannot be read builds nothing
		return text
	}
	for _, file := range in.Paths {
		if strings.Contains(file, "/") {
			continue
		}
		for _, e := range known.Exposures(file, read) {
			found = append(found, Finding{Path: file, Message: e.String(), Warning: e.Unsure})
		}
	}
	return found
}
