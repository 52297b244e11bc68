package grep

import (
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// wordLink is a link whose target is a bare word, such as [page bundle](g).
var wordLink = regexp.MustCompile(`\[[^\[\]\n]+\]\((\w+)\)`)

const mayBeLookedUp = "It leads to no page, so a link hook may look up its text, as in a glossary. Rename that entry too."

// rewordedLookups returns the first links that have a new text, and a bare word that is no page for a target.
func rewordedLookups(v *core.View, made []*edit) (found []core.Reference) {
	for _, e := range made {
		before, after := e.before.Source(), e.after.Source()
		for _, at := range wordLink.FindAllStringSubmatchIndex(after, -1) {
			link, target := after[at[0]:at[1]], after[at[2]:at[3]]
			now := v.Entry(e.entry.ID)
			if now == nil || strings.Contains(before, link) || links.Of(v.Snapshot).Resolve(now, markup.Plain, target).Found {
				continue
			}
			line := 1 + strings.Count(after[:at[0]], "\n")
			found = append(found, core.Reference{Path: now.Path, Line: line, Target: link, Reason: mayBeLookedUp})
			if len(found) == entries.MaxListed {
				return found
			}
		}
	}
	return found
}
