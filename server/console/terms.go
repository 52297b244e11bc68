package console

import (
	"slices"

	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/server/console/form"
)

type termList struct {
	*request
	taxonomies.Listing
	// Taxonomy is nil on a site that has none.
	Taxonomy *taxonomies.Info
	Terms    localized.Page[taxonomies.TermInfo]
}

func (c client) listTerms(in taxonomies.TermsInput) (localized.Page[taxonomies.TermInfo], error) {
	return call[localized.Page[taxonomies.TermInfo]](c, "taxonomy_list_terms", in)
}

func showTerms(v *request) (err error) {
	l := termList{request: v}
	l.Listing, err = call[taxonomies.Listing](v.client, "taxonomy_list", none{})
	if err != nil {
		return err
	}
	l.Taxonomies = slices.CompactFunc(l.Taxonomies, func(a, b taxonomies.Info) bool { return a.Name == b.Name }) // one for each locale
	name := v.r.PathValue("taxonomy")
	if i := slices.IndexFunc(l.Taxonomies, func(t taxonomies.Info) bool { return t.Name == name || name == "" }); i >= 0 {
		l.Taxonomy, name = &l.Taxonomies[i], l.Taxonomies[i].Name
	}
	if name != "" {
		l.Terms, err = v.listTerms(taxonomies.TermsInput{Taxonomy: name, Paging: v.paging()})
		if err != nil {
			return err
		}
	}
	return v.render("terms", "Terms", l)
}

// Parent returns the label of a term's parent, or "".
func (l termList) Parent(term taxonomies.TermInfo) string {
	if i := slices.IndexFunc(l.Terms.Items, func(t taxonomies.TermInfo) bool { return isParent(t, term) }); i >= 0 {
		return l.Terms.Items[i].Label
	}
	return ""
}

func isParent(t, of taxonomies.TermInfo) bool {
	return t.Locale == of.Locale && (t.ID == text(of.ParentID) || t.TranslationGroup == text(of.ParentID))
}

// Controls edit a term; a zero one is new.
func (l termList) Controls(term taxonomies.TermInfo) []*form.Control {
	label, slug := form.New(form.Line, "label", "Label", orNil(term.Label)).Must(), form.New(form.Line, "slug", "Slug", orNil(term.Slug))
	description := form.New(form.Text, "description", "Description", orNil(term.Description))
	slug.Required, description.Empty = term.ID != "", ""
	controls := []*form.Control{label, slug, description}
	if l.Taxonomy.Hierarchical {
		var options []form.Option
		parent := text(term.ParentID)
		for _, t := range l.Terms.Items {
			if isParent(t, term) {
				parent = t.ID
			}
			if t.ID != term.ID {
				options = append(options, form.Option{Value: t.ID, Label: t.Label})
			}
		}
		controls = append(controls, form.New(form.Choice, "parentId", "Parent", orNil(parent)).Among(options))
	}
	return controls
}

// Blank are the controls of a new term.
func (l termList) Blank() []*form.Control { return l.Controls(taxonomies.TermInfo{}) }

// CollectionChoices picks the collections that a new taxonomy applies to.
func (l termList) CollectionChoices() *form.Control {
	var options []form.Option
	for _, c := range l.View.Collections {
		options = append(options, form.Option{Value: c.Slug, Label: c.DisplayLabel()})
	}
	return form.New(form.Choices, "collections", "Collections", nil).Among(options)
}

// LocaleChoice picks one of the site's locales.
func (v *request) LocaleChoice() *form.Control {
	locales := v.View.Config.Locales
	return form.New(form.Choice, "locale", "Locale", locales.Default).Among(form.Options(locales.All()...)).Must()
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}
