// Package guide reads a site's own rules for the agents that edit it.
package guide

import (
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// Path is the guide's file. No tool writes it.
const Path = config.Dir + "/guide.md"

type edition struct {
	revision *history.Revision
	text     string
}

// Of returns the guide, or "" if the site has none.
func Of(s *snapshot.Snapshot) string {
	return snapshot.Derive(s, edition{}, func(_ *snapshot.Snapshot, was edition) edition {
		r := s.State.Latest(Path)
		if r == was.revision {
			return was
		}
		text, err := snapshot.Text(s.State, r)
		if err != nil { // the next snapshot tries again
			return was
		}
		text = strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(strings.ToValidUTF8(text, "\ufffd"))
		return edition{r, strings.TrimSpace(text)}
	}).text
}
