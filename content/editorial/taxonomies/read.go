// Package taxonomies is the tools for taxonomies and their terms.
package taxonomies

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
)

// Info is a taxonomy in one locale, as tools return it.
type Info struct {
	ID               string   `json:"id"`
	Name             string   `json:"name"`
	Label            string   `json:"label"`
	LabelSingular    string   `json:"labelSingular,omitzero"`
	Hierarchical     bool     `json:"hierarchical"`
	Collections      []string `json:"collections"`
	Key              string   `json:"key" doc:"Holds the terms in entries' files."`
	Locale           string   `json:"locale"`
	TranslationGroup string   `json:"translationGroup"`
}

func groupOf(t *vocabulary.Taxonomy) string {
	if vocabulary.IsBuiltIn(t.Name) {
		return "taxdef_" + t.Name
	}
	return access.DeriveID("taxonomy", t.Name)
}

// localesOf returns a taxonomy in each of its locales, its own first.
func localesOf(v *core.View, t *vocabulary.Taxonomy) []Info {
	info := Info{
		ID: groupOf(t), Name: t.Name, Label: cmp.Or(t.Label, schema.Humanize(t.Name)), LabelSingular: t.LabelSingular, Hierarchical: t.Hierarchical,
		Collections: slices.DeleteFunc(slices.Clone(t.Collections), func(slug string) bool { return v.Collection(slug) == nil }),
		Key:         cmp.Or(t.Key, t.Name), Locale: cmp.Or(t.Locale, v.Config.Locales.Default), TranslationGroup: groupOf(t),
	}
	all := []Info{info}
	for _, locale := range slices.Sorted(maps.Keys(t.Translations)) {
		labels := t.Translations[locale]
		info.ID, info.Locale, info.Label, info.LabelSingular = access.DeriveID("taxonomy", t.Name, locale), locale, cmp.Or(labels.Label, all[0].Label), labels.LabelSingular
		all = append(all, info)
	}
	return all
}

func indexOfLocale(all []Info, locale string) int {
	return slices.IndexFunc(all, func(info Info) bool { return strings.EqualFold(info.Locale, locale) })
}

func find(v *core.View, name string) (*vocabulary.Taxonomy, error) {
	all := vocabulary.Of(v.Snapshot)
	if t := all.Named(name); t != nil {
		return t, nil
	}
	return nil, fault.New(fault.NotFound, "No taxonomy %.200q. The site has: %s.", name, all.Names())
}

// ListInput selects taxonomies.
type ListInput struct {
	Locale string `json:"locale,omitzero"`
}

// Listing is taxonomies, once for each locale.
type Listing struct {
	Taxonomies []Info              `json:"taxonomies"`
	Problems   []*snapshot.Problem `json:"problems,omitzero" doc:"Files that cannot be read."`
}

// List returns the site's taxonomies.
func List(v *core.View, in ListInput) (Listing, error) {
	all := vocabulary.Of(v.Snapshot)
	listing := Listing{Problems: all.Problems}
	for _, t := range all.All {
		for _, info := range localesOf(v, t) {
			if in.Locale == "" || strings.EqualFold(in.Locale, info.Locale) {
				listing.Taxonomies = append(listing.Taxonomies, info)
			}
		}
	}
	return listing, nil
}

// Name names a taxonomy in all its locales.
type Name struct {
	Name string `json:"name"`
}

// Target names a taxonomy in one locale.
type Target struct {
	Name   string `json:"name"`
	Locale string `json:"locale,omitzero"`
}

// Result is one taxonomy.
type Result struct {
	Taxonomy Info `json:"taxonomy"`
}

// Get reads a taxonomy: in the locale asked for, else the default, else its own.
func Get(v *core.View, in Target) (Result, error) {
	t, err := find(v, in.Name)
	if err != nil {
		return Result{}, err
	}
	all := localesOf(v, t)
	at := indexOfLocale(all, in.Locale)
	if at < 0 {
		at = max(0, indexOfLocale(all, v.Config.Locales.Default))
	}
	return Result{all[at]}, nil
}

// Group is the locales of a taxonomy or a term.
type Group[T any] struct {
	TranslationGroup string `json:"translationGroup"`
	Translations     []T    `json:"translations"`
}

// Translations lists the locales of a taxonomy.
func Translations(v *core.View, in Name) (Group[Info], error) {
	t, err := find(v, in.Name)
	if err != nil {
		return Group[Info]{}, err
	}
	return Group[Info]{groupOf(t), localesOf(v, t)}, nil
}
