package check

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/navigation"
)

// deadNavigation finds the links of sidebars and menus that lead to no published page. One that the generator refuses is an error.
func deadNavigation(s *snapshot.Snapshot, in Scope) (found []Finding) {
	wanted := func(file string) bool { return len(in.Entries) > 0 || slices.Contains(in.Paths, file) }
	for _, link := range navigation.DeadLinks(s, wanted) {
		message := "The navigation links to %.200q, which is no page. Correct it, or remove it."
		if link.IsDraft {
			message = "The navigation links to %.200q, which is not published. Publish it, or remove the link."
		}
		found = append(found, Finding{Warning: !link.BreaksBuild, Path: link.Path, Line: link.Line, Message: fmt.Sprintf(message, link.Target)})
	}
	return found
}
