package check

import (
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator/known"
)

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
