package links

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
)

// GetInput is that of [entries.Get], which may also ask what links to the entry.
type GetInput struct {
	entries.GetInput `json:",embed"`
	Backlinks        bool `json:"backlinks,omitzero"`
}

// Backlink is a link to an entry from another.
type Backlink struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Target string `json:"target" doc:"As it is written."`
	Draft  bool   `json:"draft,omitzero"`
}

// GetResult is an entry with the links to it.
type GetResult struct {
	entries.GetResult `json:",embed"`
	Backlinks         []Backlink `json:"backlinks,omitzero" doc:"The first 200, by path."`
	TotalBacklinks    int        `json:"totalBacklinks,omitzero"`
}

// Get is [entries.Get] with backlinks, from the texts that the caller may read.
func Get(v *core.View, in GetInput) (got GetResult, err error) {
	const maxListed = 200
	got.GetResult, err = entries.Get(v, in.GetInput)
	if err != nil || !in.Backlinks {
		return got, err
	}
	site, e, tails, all := Of(v.Snapshot), v.Entry(got.Item.ID), Tails{}, []Backlink{}
	tails.AddEntry(v.Snapshot, e)
	site.Towards(tails, func(from *snapshot.Entry, link Link) {
		if from != e && (v.SeesDrafts() || from.Live() != nil && !link.InDraft) && site.Resolve(from, link.Form, link.Target).Entry == e {
			all = append(all, Backlink{from.Path, link.Line, link.Target, link.InDraft})
		}
	})
	slices.SortStableFunc(all, func(a, b Backlink) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	got.Backlinks, got.TotalBacklinks = all[:min(len(all), maxListed)], len(all)
	return got, nil
}
