package taxonomies

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Settings are what all locales of a taxonomy share.
type Settings struct {
	Hierarchical *bool    `json:"hierarchical,omitzero"`
	Collections  []string `json:"collections,omitzero" max:"100"`
	Key          string   `json:"key,omitzero" doc:"Front matter key; the name by default. May take over a field."`
}

func (s Settings) applyTo(v *core.View, t *vocabulary.Taxonomy) error {
	if s.Hierarchical != nil {
		t.Hierarchical = *s.Hierarchical
	}
	for _, slug := range s.Collections {
		if _, err := v.NeedCollection(slug, fault.Validation); err != nil {
			return err
		}
	}
	if s.Collections != nil {
		t.Collections = s.Collections
	}
	t.Key = cmp.Or(s.Key, t.Key)
	if s.Key == "" {
		return nil
	}
	return schema.CheckNewFieldSlug(s.Key)
}

// CreateInput is a new taxonomy, or a new locale of one.
type CreateInput struct {
	Name          string `json:"name" pattern:"^[a-z][a-z0-9_]*$"`
	Label         string `json:"label" min:"1" max:"200"`
	LabelSingular string `json:"labelSingular,omitzero" max:"200"`
	Locale        string `json:"locale,omitzero"`
	TranslationOf string `json:"translationOf,omitzero"`
	Settings      `json:",embed"`
}

// Create defines a taxonomy. A name that exists gains a locale.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Result], error) {
	locale, err := entries.ListedLocale(tx.Config.Locales, in.Locale)
	if err = cmp.Or(err, schema.CheckIdentifier(in.Name)); err != nil {
		return nil, err
	}
	was, labels := vocabulary.Of(tx.Snapshot).Named(in.Name), vocabulary.Labels{Label: in.Label, LabelSingular: in.LabelSingular}
	isSource := func(info Info) bool { return info.ID == in.TranslationOf || info.Name == in.TranslationOf }
	if in.TranslationOf != "" && (was == nil || !slices.ContainsFunc(localesOf(&tx.View, was), isSource)) {
		return nil, fault.New(fault.NotFound, "No taxonomy named %s has the id %.200q. A translation has the name of its source.", in.Name, in.TranslationOf)
	}
	t := vocabulary.Taxonomy{Name: in.Name, Definition: vocabulary.Definition{Labels: labels}}
	if was != nil {
		t, err = translated(&tx.View, was, locale, labels, in.Settings)
	} else if err = in.applyTo(&tx.View, &t); locale != tx.Config.Locales.Default {
		t.Locale = locale
	}
	if err != nil {
		return nil, err
	}
	tx.Describe("Create the taxonomy " + t.Name + " (" + locale + ")")
	return reply(t.Name, locale), save(tx, was, t)
}

func translated(v *core.View, was *vocabulary.Taxonomy, locale string, labels vocabulary.Labels, s Settings) (t vocabulary.Taxonomy, err error) {
	all := localesOf(v, was)
	if indexOfLocale(all, locale) >= 0 {
		return t, fault.New(fault.Conflict, "The taxonomy %s exists in %s already. Change it with taxonomy_update.", was.Name, locale)
	}
	sameCollections := s.Collections == nil || slices.Equal(slices.Sorted(slices.Values(s.Collections)), slices.Sorted(slices.Values(all[0].Collections)))
	if !sameCollections || (s.Hierarchical != nil && *s.Hierarchical != was.Hierarchical) || cmp.Or(s.Key, all[0].Key) != all[0].Key {
		return t, fault.New(fault.Validation, "All locales of %s share hierarchical, collections and key. Leave them out here, and change them with taxonomy_update.", was.Name)
	}
	return withTranslation(*was, locale, labels), nil
}

func withTranslation(t vocabulary.Taxonomy, locale string, labels vocabulary.Labels) vocabulary.Taxonomy {
	t.Translations = maps.Collect(maps.All(t.Translations)) // a copy that is never nil
	t.Translations[locale] = labels
	return t
}

func reply(name, locale string) core.Reply[Result] {
	return func(v *core.View) (Result, error) { return Get(v, Target{name, locale}) }
}

// UpdateInput is a change to a taxonomy. What it leaves out stays as it is.
type UpdateInput struct {
	Target        `json:",embed"`
	Label         string            `json:"label,omitzero" min:"1" max:"200"`
	LabelSingular value.Opt[string] `json:"labelSingular,omitzero" max:"200"`
	Settings      `json:",embed"`
}

// Update changes a taxonomy's labels in one locale, and its settings in all.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Result], error) {
	was, err := find(&tx.View, in.Name)
	if err != nil {
		return nil, err
	}
	shown, _ := Get(&tx.View, in.Target) // it is there
	if in.Locale != "" && indexOfLocale([]Info{shown.Taxonomy}, in.Locale) < 0 {
		return nil, fault.New(fault.NotFound, "The taxonomy %s does not exist in %.40q. Add that locale with taxonomy_create.", was.Name, in.Locale)
	}
	relabel := func(labels vocabulary.Labels) vocabulary.Labels {
		labels.Label = cmp.Or(in.Label, labels.Label)
		in.LabelSingular.Apply(&labels.LabelSingular)
		return labels
	}
	t, locale := *was, shown.Taxonomy.Locale
	if labels, isTranslation := t.Translations[locale]; isTranslation {
		t = withTranslation(t, locale, relabel(labels))
	} else {
		t.Labels = relabel(t.Labels)
	}
	if err := in.applyTo(&tx.View, &t); err != nil {
		return nil, err
	}
	hasParent := func(term *vocabulary.Term) bool { return term.Fields.Parent != "" }
	if was.Hierarchical && !t.Hierarchical && slices.ContainsFunc(t.Terms(tx.Snapshot).All, hasParent) {
		return nil, fault.New(fault.Validation, "Some terms of %s have a parent. Set their parentId to null first.", t.Name)
	}
	tx.Describe("Update the taxonomy " + t.Name)
	return reply(t.Name, locale), save(tx, was, t)
}

// Deleted says that something was deleted.
type Deleted struct {
	Deleted bool `json:"deleted"`
}

// Delete removes a taxonomy with its locales and terms, and takes those off every entry.
func Delete(tx *core.Tx, in Name) (core.Reply[Deleted], error) {
	t, err := find(&tx.View, in.Name)
	if err != nil {
		return nil, err
	}
	drop := func(string, string) string { return "" }
	if err := cmp.Or(t.Problem.Fault(), entries.Respell(tx, t.KeyIn, drop), menufile.RespellTerms(tx, t.Name, drop)); err != nil {
		return nil, err
	}
	for r := range tx.State.Files(path.Dir(vocabulary.Path(tx.Snapshot, t.Name)) + "/") {
		if path.Base(r.Path)[0] != '.' && tx.AtFile(r.Path) == nil {
			err = cmp.Or(err, tx.Remove(r.Path))
		}
	}
	if deleted, _ := snapshot.Decoded[vocabulary.Deleted](tx.Snapshot, vocabulary.DeletedPath); (vocabulary.IsBuiltIn(t.Name) || t.IsField(tx.Snapshot)) && !slices.Contains(deleted.Names, t.Name) {
		err = cmp.Or(err, core.PutYAML(tx, vocabulary.DeletedPath, &vocabulary.Deleted{Names: append(slices.Clone(deleted.Names), t.Name)}))
	}
	tx.Describe("Delete the taxonomy " + t.Name)
	return core.Returns(Deleted{true}), err
}

// Detach takes a collection that is being deleted off the taxonomies that list it.
func Detach(tx *core.Tx, collection string) error {
	for _, t := range vocabulary.Of(tx.Snapshot).All {
		if t.HasFile && t.Problem == nil && slices.Contains(t.Collections, collection) {
			rest := t.Definition
			rest.Collections = slices.DeleteFunc(slices.Clone(t.Collections), func(slug string) bool { return slug == collection })
			if err := core.PutYAML(tx, vocabulary.Path(tx.Snapshot, t.Name), &rest); err != nil {
				return err
			}
		}
	}
	return nil
}
