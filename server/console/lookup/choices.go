package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
)

// MaxChoices is how many a picker shows at a time.
const MaxChoices = 30

// Source is what a picker chooses among.
type Source string

// The sources, each with the value that it gives.
const (
	EntryIDs  Source = "entries"   // an entry's id
	TermSlugs Source = "terms"     // a term's slug
	TermIDs   Source = "parents"   // a term's id
	TermNames Source = "names"     // a term as a field spells it, or a new one
	Bylines   Source = "bylines"   // a byline's id
	PageTrees Source = "pages"     // a page tree's name
	MenuLinks Source = "menuLinks" // a [MenuLink]
)

// Request is what a picker asks.
type Request struct {
	Source Source `json:"source" enum:"entries,terms,parents,names,bylines,pages,menuLinks"`
	// Within is a collection or a taxonomy.
	Within string `json:"within,omitzero"`
	Locale string `json:"locale,omitzero"`
	Query  string `json:"query,omitzero" max:"2000"`
}

// Choice is one thing on offer.
type Choice struct {
	Value  string `json:"value"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitzero"`
	rank   int
}

// Choices returns the best matches.
func Choices(v *core.View, r Request) (choices []Choice, err error) {
	r.Query = strings.TrimSpace(r.Query)
	switch r.Source {
	case EntryIDs:
		choices, err = entryChoices(v, r, func(m Match) string { return m.ID })
	case Bylines:
		choices = bylineChoices(v, r)
	case PageTrees:
		choices = pageChoices(v, r)
	case MenuLinks:
		choices, err = menuChoices(v, r)
	default:
		choices, err = termChoices(v, r)
	}
	choices = slices.DeleteFunc(choices, func(c Choice) bool { return c.rank == NoMatch })
	slices.SortStableFunc(choices, func(a, b Choice) int { return a.rank - b.rank })
	return choices[:min(len(choices), MaxChoices)], err
}

func entryChoices(v *core.View, r Request, valueOf func(Match) string) (choices []Choice, _ error) {
	const otherLocale, inText = 5, 10 // past every rank of a name
	for m, err := range Entries(v, r.Query, Scope{Collection: r.Within}) {
		if err != nil || len(choices) == MaxChoices {
			return choices, err
		}
		detail := []string{v.Collection(m.Collection).DisplayLabel(), m.Slug}
		if len(v.Config.Locales.Others) > 0 {
			detail = append(detail, m.Locale)
		}
		if m.Live() == nil {
			detail = append(detail, "not published")
		}
		if m.Snippet != "" {
			m.rank = inText
		}
		if r.Locale != "" && m.Locale != r.Locale {
			m.rank += otherLocale
		}
		choices = append(choices, Choice{valueOf(m), Title(v, m.Entry), strings.Join(detail, " · "), m.rank})
	}
	return choices, nil
}

// TermLabel is what to call a term.
func TermLabel(term *vocabulary.Term) string { return cmp.Or(term.Fields.Label, term.Slug) }

// Terms returns a taxonomy's terms that match, the best first and then by label. locale may be "".
func Terms(terms vocabulary.Terms, query, locale string) []*vocabulary.Term {
	q, ranks := Parse(query), map[*vocabulary.Term]int{}
	found := slices.DeleteFunc(slices.Clone(terms.All), func(term *vocabulary.Term) bool {
		ranks[term] = q.Rank(term.Fields.Label, term.Slug)
		isElsewhere := locale != "" && term.Locale != locale && terms.Translation(term.Group, locale) != nil
		return ranks[term] == NoMatch || isElsewhere
	})
	slices.SortStableFunc(found, func(a, b *vocabulary.Term) int {
		return cmp.Or(ranks[a]-ranks[b], schema.Compare(schema.SortKey(TermLabel(a)), schema.SortKey(TermLabel(b))))
	})
	return found
}

func termChoices(v *core.View, r Request) (choices []Choice, _ error) {
	t := vocabulary.Of(v.Snapshot).Named(r.Within)
	if t == nil {
		return nil, fault.New(fault.NotFound, "The site has no taxonomy %.80q.", r.Within)
	}
	terms := t.Terms(v.Snapshot)
	found := Terms(terms, r.Query, r.Locale)
	for _, term := range found[:min(len(found), MaxChoices-1)] {
		choice := Choice{Value: term.Slug, Label: TermLabel(term)}
		if r.Source == TermIDs {
			choice.Value = term.ID
		} else if r.Source == TermNames && schema.Slugify(choice.Label) == term.Slug {
			choice.Value = choice.Label // which is what a theme shows
		}
		if parent := terms.Parent(term); parent != nil {
			choice.Detail = "Under " + TermLabel(parent)
		}
		choices = append(choices, choice)
	}
	if r.Source == TermNames && r.Query != "" && terms.Resolve(r.Query, r.Locale) == nil {
		choices = append(choices, Choice{Value: r.Query, Label: r.Query, Detail: "New"})
	}
	return choices, nil
}

func bylineChoices(v *core.View, r Request) (choices []Choice) {
	query := Parse(r.Query)
	for _, b := range roster.Of(v.Snapshot).All {
		if r.Locale == "" || b.Locale == r.Locale {
			choices = append(choices, Choice{Value: b.ID, Label: cmp.Or(b.Fields.DisplayName, b.Slug), rank: query.Rank(b.Fields.DisplayName, b.Slug)})
		}
	}
	return choices
}

func pageChoices(v *core.View, r Request) (choices []Choice) {
	var all pages.Pages
	query := Parse(r.Query)
	for _, name := range all.Names(v.Snapshot) {
		rank := query.Rank(name)
		if rank == NoMatch {
			continue
		}
		page, _ := all.Get(v, pages.GetInput{Name: name}) // one that cannot be read has no address
		choices = append(choices, Choice{name, name, cmp.Or(page.PreviewURL, "Has no address yet"), rank})
	}
	return choices
}

// NameOf returns what people call the entry, byline or term that has an id, or "".
func NameOf(v *core.View, id string) string {
	if e := v.Entry(id); e != nil && textOf(v, e) != nil {
		return Title(v, e)
	}
	if b := roster.Of(v.Snapshot).ByID(id); b != nil {
		return cmp.Or(b.Fields.DisplayName, b.Slug)
	}
	for _, t := range vocabulary.Of(v.Snapshot).All {
		if term := t.Terms(v.Snapshot).ByID(id); term != nil {
			return TermLabel(term)
		}
	}
	return ""
}
