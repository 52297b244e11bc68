package check

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// Problems turns those that are not nil into errors.
func Problems(problems ...*snapshot.Problem) []Finding {
	return WithRemedy("Correct the file, or restore it from Git.", problems...)
}

// WithRemedy is Problems for those that editing the file does not put right.
func WithRemedy(remedy string, problems ...*snapshot.Problem) (found []Finding) {
	for _, p := range problems {
		if p != nil {
			found = append(found, Finding{Path: p.Path, Line: p.Line, Message: strings.TrimSuffix(p.Message, ".") + ". " + remedy})
		}
	}
	return found
}

// Touches reports whether a file below one of the folders is in scope.
func (in Scope) Touches(folders ...string) bool {
	return slices.ContainsFunc(in.Paths, func(file string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return snapshot.Inside(folder, file) })
	})
}
