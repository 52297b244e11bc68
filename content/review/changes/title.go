package changes

import (
	"fmt"
	"strings"

	"github.com/galley-cms/galley/repo/history"
)

// personsTitle names a branch after the first commit on it, if a person made that with Git. Otherwise it is "".
func personsTitle(live, branch *history.State) string {
	var first *history.Commit
	count, parting := 0, branch.Parting(live)
	for c, seq := range branch.Commits() {
		if seq <= parting {
			break
		}
		first, count = c, count+1
	}
	if first == nil {
		return ""
	}
	message, err := branch.Message(first)
	if err != nil || strings.Contains(message, "\nGalley-Tool: ") {
		return ""
	}
	subject, _, _ := strings.Cut(strings.ToValidUTF8(message, ""), "\n")
	if count > 1 {
		return fmt.Sprintf("%s, and %d more", subject, count-1)
	}
	return subject
}
