package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// maxTickedTerms is how many terms are offered as boxes to tick. More are typed.
const maxTickedTerms = 24

// editable returns an entry in the shape of content_update's arguments.
func editable(item entries.Item) (value.Object, error) {
	var credits []entries.CreditInput
	for _, credit := range item.Bylines {
		if credit.Source == "explicit" {
			credits = append(credits, entries.CreditInput{BylineID: credit.Byline.ID, RoleLabel: value.Opt[string]{Set: credit.RoleLabel != nil, Value: text(credit.RoleLabel)}})
		}
	}
	return asValue(struct {
		Data       value.Object          `json:"data"`
		Slug       *string               `json:"slug"`
		Taxonomies map[string][]string   `json:"taxonomies"`
		Bylines    []entries.CreditInput `json:"bylines,omitzero"`
		SEO        *entries.SEO          `json:"seo"`
	}{item.Data, item.Slug, item.Taxonomies, credits, item.SEO})
}

func (e *editor) asideControls() ([]*form.Control, error) {
	entry, err := editable(e.Item)
	if err != nil {
		return nil, err
	}
	slug := form.Member(entry, form.Line, "slug", "Slug")
	slug.Required = slug.IsSet()
	if e.Item.ID == "" {
		slug.Hint = "Made from the title if left empty."
	}
	controls := []*form.Control{slug}
	terms := form.Group(form.Patch, "taxonomies", "", form.At(entry, "taxonomies"), func(value.Object) []*form.Control { return nil })
	terms.Children, err = e.termControls(terms.Rest())
	if err != nil {
		return nil, err
	} else if terms.Children != nil {
		controls = append(controls, terms)
	}
	bylines, err := call[localized.Page[roster.Info]](e.client, "byline_list", core.Paging{Limit: 100})
	if len(bylines.Items) > 0 && e.Collection.KeyOfBylines() != "" {
		controls = append(controls, e.credits(form.At(entry, "bylines"), bylines.Items))
	}
	if e.Collection.SEO() {
		controls = append(controls, form.Group(form.Patch, "seo", "Search engines", form.At(entry, "seo"), seoControls))
	}
	return controls, err
}

func (e *editor) termControls(chosen value.Object) (controls []*form.Control, _ error) {
	for _, t := range vocabulary.Of(e.View.Snapshot).All {
		applies := len(t.Collections) == 0 || slices.Contains(t.Collections, e.Collection.Slug) || form.At(chosen, t.Name) != nil
		if !applies || t.KeyIn(e.Collection) == "" || t.IsFieldOf(e.Collection) {
			continue
		}
		page, err := e.listTerms(taxonomies.TermsInput{Taxonomy: t.Name, Paging: core.Paging{Limit: maxTickedTerms}})
		if err != nil {
			return nil, err
		}
		c := form.Member(chosen, form.Words, t.Name, cmp.Or(t.Label, schema.Humanize(t.Name)))
		if page.NextCursor == "" {
			var options []form.Option
			for _, term := range page.Items {
				if term.Locale == e.Item.Locale {
					options = append(options, form.Option{Value: term.Slug, Label: term.Label})
				}
			}
			c = form.Member(chosen, form.Choices, t.Name, c.Label).Among(options)
		}
		c.Empty = []any{}
		if c.Kind != form.Choices || len(c.Options) > 0 {
			controls = append(controls, c)
		}
	}
	return controls, nil
}

func (e *editor) credits(credited any, bylines []roster.Info) *form.Control {
	var options []form.Option
	for _, b := range bylines {
		if b.Locale == e.Item.Locale {
			options = append(options, form.Option{Value: b.ID, Label: b.DisplayName})
		}
	}
	row := func(item any) *form.Control {
		return form.Group(form.Object, "", "Credit", item, func(credit value.Object) []*form.Control {
			return []*form.Control{form.Member(credit, form.Choice, "bylineId", "Byline").Among(options).Must(), form.Member(credit, form.Line, "roleLabel", "Role")}
		})
	}
	return form.Rows("bylines", "Credits", credited, row, row(nil))
}

func seoControls(seo value.Object) []*form.Control {
	return []*form.Control{
		form.Member(seo, form.Line, "title", "SEO title"),
		form.Member(seo, form.Text, "description", "SEO description"),
		form.Member(seo, form.Line, "image", "Image for sharing").Hinted("The path of a file in the media library."),
		form.Member(seo, form.Line, "canonical", "Canonical address"),
		form.Member(seo, form.Boolean, "noIndex", "Keep out of search engines"),
	}
}
