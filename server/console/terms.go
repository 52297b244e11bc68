package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/lookup"
)

type termList struct {
	*request
	taxonomies.Listing
	// Taxonomy is nil on a site that has none.
	Taxonomy *taxonomies.Info
	Terms    []termRow
	Next     string
	// InField is set if the terms are words in a field, which a theme shows without any data file.
	InField bool
}

type termRow struct {
	*vocabulary.Term
	Label, Parent string
	Controls      []*form.Control
}

func showTerms(v *request) (err error) {
	l := termList{request: v}
	l.Listing, err = call[taxonomies.Listing](v.client, "taxonomy_list", none{})
	if err != nil {
		return err
	}
	l.Taxonomies = slices.CompactFunc(l.Taxonomies, func(a, b taxonomies.Info) bool { return a.Name == b.Name }) // one for each locale
	if t := l.chosen(); t != nil {
		l.Taxonomy = &l.Taxonomies[slices.IndexFunc(l.Taxonomies, func(info taxonomies.Info) bool { return info.Name == t.Name })]
		if err := l.addTerms(t); err != nil {
			return err
		}
	} else if v.r.PathValue("taxonomy") != "" {
		return showNothing(v)
	}
	return v.render("terms", "Terms", l)
}

// chosen returns the taxonomy that the address names, or else the first that has terms, or nil.
func (l termList) chosen() (first *vocabulary.Taxonomy) {
	all, name := vocabulary.Of(l.View.Snapshot), l.r.PathValue("taxonomy")
	for _, info := range l.Taxonomies {
		t := all.Named(info.Name)
		if t == nil || name != "" && t.Name != name {
			continue
		}
		if len(t.Terms(l.View.Snapshot).All) > 0 {
			return t
		}
		first = cmp.Or(first, t)
	}
	return first
}

func (l *termList) addTerms(t *vocabulary.Taxonomy) error {
	terms := t.Terms(l.View.Snapshot)
	l.InField = t.IsField(l.View.Snapshot)
	for _, problem := range terms.Problems {
		l.Problems = append(slices.Clip(l.Problems), l.View.ShownProblem(problem))
	}
	var page []*vocabulary.Term
	page, l.Next = pageOf(l.request, lookup.Terms(terms, l.Query("q"), ""))
	for _, term := range page {
		row := termRow{Term: term, Label: lookup.TermLabel(term)}
		if parent := terms.Parent(term); parent != nil {
			row.Parent = lookup.TermLabel(parent)
		}
		if term.Problem == nil {
			values, err := l.current("term", "taxonomy", t.Name, "termSlug", term.Slug, "locale", term.Locale)
			if err != nil {
				return err
			}
			row.Controls = l.controls(values, row.Parent)
		}
		l.Terms = append(l.Terms, row)
	}
	return nil
}

// controls edit a term, or make one if there are no values.
func (l termList) controls(values value.Object, parent string) []*form.Control {
	slug := form.Member(values, form.Line, "slug", "Slug")
	slug.Required = slug.IsSet()
	if !slug.Required {
		slug.Hint = "Made from the label if left empty."
	}
	controls := []*form.Control{
		form.Member(values, form.Line, "label", "Label").Must(),
		slug,
		form.Member(values, form.Text, "description", "Description").Clearable(),
	}
	if !l.Taxonomy.Hierarchical {
		return controls
	}
	named := func(string) string { return parent }
	return append(controls, form.Member(values, form.Pick, "parentId", "Parent").From(lookup.TermIDs, l.Taxonomy.Name, named))
}

// LocaleChoice picks one of the site's locales.
func (v *request) LocaleChoice() *form.Control {
	locales := v.View.Config.Locales
	return form.New(form.Choice, "locale", "Locale", locales.Default).Among(form.Options(locales.All()...)).Must()
}

// CollectionChoices picks the collections that a new taxonomy applies to.
func (l termList) CollectionChoices() *form.Control {
	var options []form.Option
	for _, c := range l.View.Collections {
		options = append(options, form.Option{Value: c.Slug, Label: c.DisplayLabel()})
	}
	return form.New(form.Choices, "collections", "Collections", nil).Among(options)
}

// Blank are the controls of a new term.
func (l termList) Blank() []*form.Control { return l.controls(nil, "") }
