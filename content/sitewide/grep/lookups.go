package grep

import (
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/sorted"
)

// wordLink is a link whose target is a bare word, such as [page bundle](g).
var wordLink = regexp.MustCompile(`\[[^\[\]]+\]\((\w+)\)`)

const mayBeLookedUp = "It leads to no page, so a link hook may look up its text, as in a glossary. " +
	"It is left as it is: rename that entry, then reword the link with content_edit."

// lookupsIn returns the links whose text is their real address: the site has a hook, and their target is no page.
func (p *Plan) lookupsIn(e *snapshot.Entry, text string) (found []markup.Span) {
	if !p.seen.Generator.Links.Hooked || !slices.Contains(p.in.Skip, markup.Address) {
		return nil
	}
	for _, at := range wordLink.FindAllStringSubmatchIndex(text, -1) {
		if !p.links.Resolve(e, markup.Plain, text[at[2]:at[3]]).Found {
			found = append(found, markup.Span{Start: at[0], End: at[1]})
		}
	}
	return found
}

// leftLookups returns the first look-ups that have kept a match.
func leftLookups(edits []*edit) (found []core.Reference) {
	for _, e := range edits {
		for _, link := range sorted.Distinct(slices.Clone(e.lookups)) {
			above, _, _ := strings.Cut(e.before.Source(), link)
			line := 1 + strings.Count(above, "\n")
			found = append(found, core.Reference{Path: e.entry.Path, Line: line, Target: link, Reason: mayBeLookedUp})
			if len(found) == entries.MaxListed {
				return found
			}
		}
	}
	return found
}
