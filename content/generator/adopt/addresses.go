package adopt

import (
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
}

// summarise asks the generator about a group's pages, and notes where it has no answer.
func (s *site) summarise(g *group, built *generator.Site) Summary {
	summary := Summary{Entries: len(g.documents)}
	if s.generator.Name == "" || !g.hasBody() {
		return summary
	}
	template, _ := g.collection.Template() // the router has parsed it
	unknown, never := map[string]int{}, map[string]int{}
	for _, d := range g.documents {
		p := generator.Page{Path: d.file, Fields: d.Fields, Bare: d.Syntax == "", Document: d.Document, Collection: &g.collection}
		p.Place, _ = template.Match(d.file, s.Locales)
		address, standing := built.Address(p), built.Standing(p)
		switch {
		case standing.Draft:
		case standing.Withheld(time.Now()) != "":
			summary.Withheld++
			never[standing.Never]++
		case address.Unknown != "":
			unknown[address.Unknown]++
		case address.URL != "":
			summary.Example = generator.Escaped(address.URL)
		}
	}
	var notes []string
	for why, count := range unknown {
		notes = append(notes, fmt.Sprintf("%d of %s have no URL, so a move leaves no redirect: %s.", count, g.collection.Slug, why))
	}
	delete(never, "")
	for why, count := range never {
		notes = append(notes, fmt.Sprintf("%d of %s are withheld, each because %s.", count, g.collection.Slug, why))
	}
	slices.Sort(notes)
	s.Notes = append(s.Notes, notes...)
	return summary
}
