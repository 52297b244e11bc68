package console

import (
	"cmp"

	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/console/lookup"
	"github.com/galley-cms/galley/server/console/saving"
)

// maxTickedTerms is how many terms are offered as boxes to tick. More are searched.
const maxTickedTerms = 24

const slugLabel = "Slug"

func (e *editor) asideControls() ([]*form.Control, error) {
	entry, err := saving.EntryValues(e.Item)
	if err != nil {
		return nil, err
	}
	slug := form.Member(entry, form.Line, "slug", slugLabel)
	slug.Required = slug.IsSet()
	if e.Item.ID == "" {
		slug.Hint = "Made from the title or the opening heading if left empty."
	}
	controls := []*form.Control{slug}
	terms := form.Group(form.Patch, "taxonomies", "", entry.At("taxonomies"), e.termControls)
	if terms.Children != nil {
		controls = append(controls, terms)
	}
	if len(roster.Of(e.View.Snapshot).All) > 0 && e.Collection.KeyOfBylines() != "" {
		controls = append(controls, e.credits(entry.At("bylines")))
	}
	if e.Collection.SEO() {
		controls = append(controls, form.Group(form.Patch, "seo", "Search engines", entry.At("seo"), seoControls))
	}
	return controls, nil
}

func (e *editor) termControls(chosen value.Object) (controls []*form.Control) {
	for _, t := range vocabulary.Of(e.View.Snapshot).All {
		isOffered := appliesTo(t, e.Collection) || chosen.At(t.Name) != nil
		if !isOffered || t.IsFieldOf(e.Collection) {
			continue
		}
		label, all := cmp.Or(t.Label, schema.Humanize(t.Name)), lookup.Terms(t.Terms(e.View.Snapshot), "", e.Item.Locale)
		if len(all) > maxTickedTerms {
			controls = append(controls, form.Member(chosen, form.Picks, t.Name, label).From(lookup.TermSlugs, t.Name, e.termLabels(t)))
			continue
		}
		var options []form.Option
		for _, term := range all {
			options = append(options, form.Option{Value: term.Slug, Label: lookup.TermLabel(term)})
		}
		if c := form.Member(chosen, form.Choices, t.Name, label).Among(options); len(c.Options) > 0 {
			controls = append(controls, c)
		}
	}
	return controls
}

func (e *editor) termLabels(t *vocabulary.Taxonomy) func(name string) string {
	return func(name string) string {
		if term := t.Terms(e.View.Snapshot).Resolve(name, e.Item.Locale); term != nil {
			return lookup.TermLabel(term)
		}
		return ""
	}
}

// withTermPicker returns a field's control, or a picker in its place if the field holds a list of terms.
func (e *editor) withTermPicker(c *form.Control) *form.Control {
	for _, t := range vocabulary.Of(e.View.Snapshot).All {
		if c.Kind == form.Words && t.Key == c.Key && t.IsFieldOf(e.Collection) {
			c.Kind = form.Picks
			return c.From(lookup.TermNames, t.Name, e.termLabels(t))
		}
	}
	return c
}

func (e *editor) credits(credited any) *form.Control {
	named := func(id string) string { return lookup.NameOf(e.View, id) }
	row := func(item any) *form.Control {
		return form.Group(form.Object, "", "Credit", item, func(credit value.Object) []*form.Control {
			return []*form.Control{
				form.Member(credit, form.Pick, "bylineId", "Byline").From(lookup.Bylines, "", named).Must(),
				form.Member(credit, form.Line, "roleLabel", "Role"),
			}
		}).Must()
	}
	return form.Rows("bylines", "Credits", credited, row, row(nil))
}

func seoControls(seo value.Object) []*form.Control {
	image := form.Member(seo, form.Line, "image", "Image for sharing")
	image.Browses = true
	return []*form.Control{
		form.Member(seo, form.Line, "title", "SEO title"),
		form.Member(seo, form.Text, "description", "SEO description"),
		image,
		form.Member(seo, form.Line, "canonical", "Canonical address"),
		form.Member(seo, form.Boolean, "noIndex", "Keep out of search engines"),
	}
}
