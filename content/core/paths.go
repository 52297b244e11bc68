package core

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// requirePaths holds an edit to the paths of its caller's token.
func (tx *Tx) requirePaths(edit history.Edit) error {
	if len(tx.Caller.Paths) == 0 || edit.Path == PeoplePath {
		return nil
	}
	if edit.Remove && !tx.State.Latest(edit.Path).Exists() {
		return nil
	}
	for _, file := range tx.subjectsOf(edit) {
		shown := file
		if tx.Start.State.Latest(file).Exists() && !tx.MayKnowOf(file) {
			shown = "a file that you may not read"
		}
		if err := tx.Caller.RequirePath(file, shown); err != nil {
			return err
		}
	}
	return nil
}

// subjectsOf returns the files that an edit counts as a write to. A draft, a
// record or a place in the trash stands for the file that it is about, both
// before the edit and after it. Any other file stands for itself.
func (tx *Tx) subjectsOf(edit history.Edit) []string {
	if asset := snapshot.Unshelved(edit.Path); asset != "" {
		return []string{asset}
	}
	id := snapshot.SidecarID(edit.Path)
	if id == "" && !snapshot.Inside(MediaRecordsDir, edit.Path) {
		return []string{edit.Path}
	}
	stored, _ := snapshot.Text(tx.State, tx.State.Latest(edit.Path)) // one that cannot be read names no file
	files := slices.Concat(filesNamedIn(edit.Path, stored), filesNamedIn(edit.Path, string(edit.Data)))
	if e := tx.Entry(id); e != nil {
		files = append(files, e.Path)
		if e.Draft != nil {
			files = append(files, e.Draft.MoveTo)
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	if len(files) == 0 {
		return []string{edit.Path}
	}
	return files
}

// filesNamedIn returns the files that the text of a record or an envelope says it is about.
func filesNamedIn(file, text string) []string {
	if snapshot.Drafts.ID(file) == "" && snapshot.Trash.ID(file) == "" {
		return []string{RecordSubject(file, text)}
	}
	envelope, err := snapshot.ParseEnvelope(text)
	if err != nil {
		return nil
	}
	return []string{envelope.Path, envelope.MoveTo}
}

// RecordSubject returns the file that the record of an entry or of a media file is about, or "".
func RecordSubject(file, text string) string {
	var record struct {
		Path string `json:"path"`
	}
	if codec.Unmarshal(file, text, &record) != nil {
		return ""
	}
	return record.Path
}
