package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/generator"
)

// Summary is what became of one collection's files.
type Summary struct {
	// Entries counts the files that can be read, and Withheld those of them that are no drafts and yet are not built.
	Entries, Withheld int
	// Example is the URL of one of them, or "".
	Example string

	notes []string
}

// summarise asks the generator about a group's pages, and notes where it has no answer.
func (s *site) summarise(g *group, built *generator.Site) Summary {
	summary := Summary{Entries: len(g.documents)}
	if s.generator.Name == "" || !g.hasBody() {
		return summary
	}
	unknown, never := map[string]int{}, map[string]int{}
	example, now := "", time.Now()
	for _, d := range g.documents {
		p := generator.Page{Path: d.file, Fields: d.Fields, Bare: d.Syntax == "", Document: d.Document}
		p.Collection, p.Place = &g.collection, d.Place
		standing := built.Standing(p)
		if standing.Draft {
			continue
		}
		if standing.Withheld(now) != "" {
			summary.Withheld++
			never[standing.Never]++
			continue
		}
		address := built.Address(p)
		if address.Unknown != "" {
			unknown[address.Unknown]++
		}
		example = cmp.Or(address.URL, example)
	}
	summary.Example = generator.Escaped(example)
	for why, count := range unknown {
		summary.notes = append(summary.notes, fmt.Sprintf("%d of %s have no URL, so a move leaves no redirect: %s.", count, g.collection.Slug, why))
	}
	delete(never, "")
	for why, count := range never {
		summary.notes = append(summary.notes, fmt.Sprintf("%d of %s are withheld, each because %s.", count, g.collection.Slug, why))
	}
	slices.Sort(summary.notes)
	return summary
}
