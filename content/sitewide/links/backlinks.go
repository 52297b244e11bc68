package links

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// Backlink is a link to an entry from another.
type Backlink struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Target string `json:"target" doc:"As it is written."`
	Draft  bool   `json:"draft,omitzero"`
}

// Backlinks are the links to an entry.
type Backlinks struct {
	Backlinks      []Backlink `json:"backlinks,omitzero" doc:"The first 200, by path."`
	TotalBacklinks int        `json:"totalBacklinks,omitzero"`
}

// To returns the links to an entry from the texts that the caller may read.
func To(v *core.View, e *snapshot.Entry) Backlinks {
	const maxListed = 200
	site, tails, all := Of(v.Snapshot), Tails{}, []Backlink{}
	tails.AddEntry(site, e)
	site.Towards(tails, func(from *snapshot.Entry, link Link) {
		isReadable := v.Shows(from) && (!link.InDraft || v.Project(from).HasDraft)
		if from != e && isReadable && site.Resolve(from, link.Form, link.Target).Entry == e {
			all = append(all, Backlink{from.Path, link.Line, link.Target, link.InDraft})
		}
	})
	slices.SortStableFunc(all, func(a, b Backlink) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return Backlinks{all[:min(len(all), maxListed)], len(all)}
}
