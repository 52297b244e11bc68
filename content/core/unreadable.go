package core

import (
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// NoteUnrespelled reports a file that a write had to pass over because it does not parse, if it seems to have a name
// that the write changes. Such a name comes after key, between the marks of YAML, TOML or JSON.
func (tx *Tx) NoteUnrespelled(problem *snapshot.Problem, key string, changes func(name string) bool) {
	text, _ := snapshot.Text(tx.State, tx.State.Latest(problem.Path)) // what cannot be read shows no name
	before, after, _ := strings.Cut(text, key)
	line := strings.Count(before, "\n")
	for rest := range strings.Lines(after) {
		line++
		for piece := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune(`[]{}:=,"'#`, r) }) {
			if name := strings.Trim(piece, "- \t\r\n"); name != "" && changes(name) {
				tx.following.report.Broken = append(tx.following.report.Broken, Reference{
					Path: problem.Path, Line: line, Target: name, Reason: "The file does not parse, so it was left as it is. Correct it, and this name.",
				})
				return
			}
		}
	}
}
