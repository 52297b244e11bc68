package taxonomies

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
)

// TermInfo is a term as tools return it.
type TermInfo struct {
	ID               string  `json:"id"`
	Name             string  `json:"name" doc:"That of its taxonomy."`
	Slug             string  `json:"slug"`
	Label            string  `json:"label"`
	ParentID         *string `json:"parentId"`
	Description      string  `json:"description,omitzero"`
	Locale           string  `json:"locale"`
	TranslationGroup string  `json:"translationGroup"`
}

// branch is a taxonomy with its terms.
type branch struct {
	*vocabulary.Taxonomy
	terms vocabulary.Terms
}

func findBranch(v *core.View, name string) (branch, error) {
	t, err := find(v, name)
	if err != nil {
		return branch{}, err
	}
	return branch{t, t.Terms(v.Snapshot)}, nil
}

func (b branch) info(term *vocabulary.Term) TermInfo {
	info := TermInfo{
		ID: term.ID, Name: b.Name, Slug: term.Slug, Label: cmp.Or(term.Fields.Label, term.Slug), Description: term.Fields.Description,
		Locale: term.Locale, TranslationGroup: term.Group,
	}
	if parent := b.terms.Parent(term); parent != nil {
		info.ParentID = new(parent.ID)
	}
	return info
}

func termNotFound(name string) error {
	return fault.New(fault.NotFound, "No term %.200q. taxonomy_list_terms shows what is there.", name)
}

// TermTarget names a term.
type TermTarget struct {
	Taxonomy string `json:"taxonomy"`
	TermSlug string `json:"termSlug"`
	Locale   string `json:"locale,omitzero"`
}

func findTerm(v *core.View, in TermTarget) (branch, *vocabulary.Term, error) {
	b, err := findBranch(v, in.Taxonomy)
	if err != nil {
		return b, nil, err
	}
	locale, _ := v.Config.Locales.Spell(cmp.Or(in.Locale, v.Config.Locales.Default)) // no term has a malformed one
	term := b.terms.Resolve(in.TermSlug, locale)
	if term == nil || (in.Locale != "" && term.Locale != locale) {
		return b, nil, termNotFound(in.TermSlug)
	}
	return b, term, nil
}

// TermResult is one term.
type TermResult struct {
	Term TermInfo `json:"term"`
}

// GetTerm reads a term.
func GetTerm(v *core.View, in TermTarget) (TermResult, error) {
	b, term, err := findTerm(v, in)
	if err != nil {
		return TermResult{}, err
	}
	return TermResult{b.info(term)}, nil
}

// TermsInput selects terms.
type TermsInput struct {
	Taxonomy    string `json:"taxonomy"`
	Locale      string `json:"locale,omitzero"`
	core.Paging `json:",embed"`
}

// ListTerms returns a taxonomy's terms by their sortOrder, and then oldest first.
func ListTerms(v *core.View, in TermsInput) (localized.Page[TermInfo], error) {
	b, err := findBranch(v, in.Taxonomy)
	if err != nil {
		return localized.Page[TermInfo]{}, err
	}
	inLocale := func(term *vocabulary.Term) bool { return in.Locale == "" || strings.EqualFold(in.Locale, term.Locale) }
	return localized.List(b.terms.Set, in.Paging, localized.OldestFirst, inLocale, b.info)
}

// TermID names a term, or its translation group.
type TermID struct {
	ID       string `json:"id"`
	Taxonomy string `json:"taxonomy,omitzero" doc:"Lets id be a slug."`
}

// TermTranslations lists the locales of a term.
func TermTranslations(v *core.View, in TermID) (group Group[TermInfo], err error) {
	if in.Taxonomy != "" {
		_, term, err := findTerm(v, TermTarget{Taxonomy: in.Taxonomy, TermSlug: in.ID})
		if err != nil {
			return group, err
		}
		in.ID = term.ID
	}
	for _, t := range vocabulary.Of(v.Snapshot).All {
		b := branch{t, t.Terms(v.Snapshot)}
		for _, term := range b.terms.Translations(in.ID) {
			group.TranslationGroup, group.Translations = term.Group, append(group.Translations, b.info(term))
		}
	}
	if group.Translations == nil {
		err = termNotFound(in.ID)
	}
	return group, err
}
