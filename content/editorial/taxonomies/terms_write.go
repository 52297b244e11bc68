package taxonomies

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// CreateTermInput is a new term.
type CreateTermInput struct {
	Taxonomy      string `json:"taxonomy"`
	Label         string `json:"label"`
	Slug          string `json:"slug,omitzero" doc:"Made from the label if left out."`
	ParentID      string `json:"parentId,omitzero"`
	Description   string `json:"description,omitzero"`
	Locale        string `json:"locale,omitzero"`
	TranslationOf string `json:"translationOf,omitzero"`
}

// CreateTerm adds a term. A translation lies where its source does, unless told otherwise.
func CreateTerm(tx *core.Tx, in CreateTermInput) (core.Reply[TermResult], error) {
	b, err := findBranch(&tx.View, in.Taxonomy)
	if err != nil {
		return nil, err
	}
	term := vocabulary.Term{Fields: vocabulary.TermFields{Label: in.Label, Description: in.Description}}
	term.Locale, err = entries.ListedLocale(tx.Config.Locales, in.Locale)
	if err != nil {
		return nil, err
	}
	if in.Label == "" {
		return nil, fault.New(fault.Validation, "label is empty. Give the term the name that readers see.")
	}
	var source *vocabulary.Term
	if in.TranslationOf != "" {
		source = b.terms.Resolve(in.TranslationOf, tx.Config.Locales.Default)
		if source == nil {
			return nil, termNotFound(in.TranslationOf)
		}
		term.Group = source.Group
		if in.ParentID == "" && b.Hierarchical && b.terms.Parent(source) != nil {
			in.ParentID = b.terms.Parent(source).ID
		}
	}
	if err := cmp.Or(b.setParent(&term, in.ParentID), materialize(tx, b.Taxonomy)); err != nil {
		return nil, err
	}
	if in.Slug == "" {
		in.Slug = b.freeSlug(schema.Slugify(in.Label), term.Locale)
	}
	id, err := b.terms.Add(tx, in.Slug, term.Locale, source, term.Fields)
	tx.Describe("Create the term " + b.Name + "/" + in.Slug)
	return b.reply(id), err
}

func (b branch) reply(id string) core.Reply[TermResult] {
	return func(v *core.View) (TermResult, error) {
		return GetTerm(v, TermTarget{Taxonomy: b.Name, TermSlug: id})
	}
}

func (b branch) freeSlug(base, locale string) string {
	slug := base
	for n := 1; b.terms.WithSlug(slug, locale) != nil; n++ {
		slug = base + "-" + strconv.Itoa(n)
	}
	return slug
}

// setParent puts term, which is the caller's copy, below another, or at the top for "".
func (b branch) setParent(term *vocabulary.Term, parentID string) error {
	if parentID == "" {
		term.Fields.Parent = ""
		return nil
	}
	parent := b.terms.Resolve(parentID, term.Locale)
	if parent != nil {
		parent = cmp.Or(b.terms.Translation(parent.Group, term.Locale), parent)
	}
	switch {
	case !b.Hierarchical:
		return fault.New(fault.Validation, "The terms of %s have no parents. Leave parentId out, or make the taxonomy hierarchical.", b.Name)
	case parent == nil:
		return fault.New(fault.Validation, "parentId: %s has no term %.200q. taxonomy_list_terms shows what is there.", b.Name, parentID)
	case b.terms.IsWithin(parent, term.Group):
		return fault.New(fault.Validation, "A term cannot lie below itself, as it would below %s. Choose another parent.", parent.Slug)
	case len(b.terms.Lineage(parent))+b.height(term) > vocabulary.MaxDepth:
		return fault.New(fault.Validation, "Terms nest at most %d deep. Choose a higher parent.", vocabulary.MaxDepth)
	case b.terms.Parent(term) != parent:
		term.Fields.Parent = b.terms.Spell(parent.Group, term.Locale)
	}
	return nil
}

// height counts the levels from a term down to the lowest below it.
func (b branch) height(top *vocabulary.Term) int {
	levels := 1
	if top.ID == "" {
		return levels
	}
	for _, term := range b.terms.All {
		levels = max(levels, 1+slices.IndexFunc(b.terms.Lineage(term), func(above *vocabulary.Term) bool { return above.ID == top.ID }))
	}
	return levels
}

// UpdateTermInput is a change to a term. What it leaves out stays as it is.
type UpdateTermInput struct {
	TermTarget  `json:",embed"`
	Slug        string            `json:"slug,omitzero"`
	Label       string            `json:"label,omitzero"`
	ParentID    value.Opt[string] `json:"parentId,omitzero"`
	Description *string           `json:"description,omitzero"`
}

// UpdateTerm changes a term and, with its slug, the entries and terms that name it.
func UpdateTerm(tx *core.Tx, in UpdateTermInput) (core.Reply[TermResult], error) {
	b, was, err := findTerm(&tx.View, in.TermTarget)
	if err != nil {
		return nil, err
	}
	term := *was
	term.Fields.Label = cmp.Or(in.Label, term.Fields.Label)
	term.Fields.Description = *cmp.Or(in.Description, &term.Fields.Description)
	if in.ParentID.Set {
		if err := b.setParent(&term, in.ParentID.Value); err != nil {
			return nil, err
		}
	}
	slug := cmp.Or(in.Slug, term.Slug)
	isRelabelled := term.Fields.Label != was.Fields.Label && b.showsSpelling(tx.Snapshot)
	if isRelabelled && slug == term.Slug {
		slug = cmp.Or(schema.Slugify(term.Fields.Label), slug)
	}
	if err := b.terms.Save(tx, was, slug, term.Fields); err != nil {
		return nil, err
	}
	if slug == term.Slug {
		tx.Describe("Update the term " + b.Name + "/" + term.Slug)
	} else {
		tx.Describe("Rename the term " + b.Name + "/" + term.Slug + " to " + slug)
	}
	if slug != term.Slug || isRelabelled {
		err = b.updateUses(tx, term.ID)
	}
	return b.reply(term.ID), err
}

// showsSpelling reports whether the built site shows terms as entries spell them, and knows nothing of their files.
func (b branch) showsSpelling(s *snapshot.Snapshot) bool {
	return b.IsField(s) && sitefiles.IsUnread(s, "taxonomies")
}

// byLabel returns respell, but for a term whose label stands for its slug, which it spells by that label.
func (b branch) byLabel(term *vocabulary.Term, respell func(name, locale string) string) func(name, locale string) string {
	if term == nil || schema.Slugify(term.Fields.Label) != term.Slug {
		return respell
	}
	return func(name, locale string) string {
		if was := b.terms.Resolve(name, locale); was != nil && was.ID == term.ID {
			return term.Fields.Label
		}
		return respell(name, locale)
	}
}

// DeleteTerm removes a term that has no children, and takes it off every entry.
func DeleteTerm(tx *core.Tx, in TermTarget) (core.Reply[Deleted], error) {
	b, term, err := findTerm(&tx.View, in)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(b.terms.All, func(other *vocabulary.Term) bool { return other != term && b.terms.Parent(other) == term }); at >= 0 {
		return nil, fault.New(fault.Validation, "%s has terms below it, such as %s. Move or delete those first.", term.Slug, b.terms.All[at].Slug)
	}
	if err := b.terms.Remove(tx, term); err != nil {
		return nil, err
	}
	tx.Describe("Delete the term " + b.Name + "/" + term.Slug)
	return core.Returns(Deleted{true}), b.updateUses(tx, term.ID)
}

// updateUses respells the terms and entries that name a term which tx has renamed or removed.
func (b branch) updateUses(tx *core.Tx, id string) error {
	if err := tx.Refresh(); err != nil {
		return err
	}
	after := b.TermsBut(tx.Snapshot, id)
	respell := b.terms.Respelling(after.Set)
	for _, term := range after.All {
		fields := term.Fields
		if term.Problem != nil {
			tx.NoteUnrespelled(term.Problem, "parent", func(slug string) bool { return respell(slug, term.Locale) != slug })
		}
		if fields.Parent == "" || term.Problem != nil {
			continue
		}
		fields.Parent = respell(fields.Parent, term.Locale)
		if fields != term.Fields {
			if err := after.Save(tx, term, "", fields); err != nil {
				return err
			}
		}
	}
	inEntries := respell
	if b.showsSpelling(tx.Snapshot) {
		inEntries = b.byLabel(after.ByID(id), respell)
	}
	return cmp.Or(entries.Respell(tx, b.KeyIn, inEntries), menufile.RespellTerms(tx, b.Name, respell))
}
