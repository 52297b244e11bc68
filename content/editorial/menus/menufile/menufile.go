// Package menufile is menus as they are kept: one YAML file for each menu and
// locale. It knows nothing of what they link to, so that those packages can call it.
package menufile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/localized"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// Content is what a menu's file holds.
type Content struct {
	Label string `json:"label,omitzero"`
	Items []Item `json:"items,omitempty"`
}

// Item is one link. It leads to an Entry, a Term, a Collection or else a URL.
type Item struct {
	Label string `json:"label"`
	// Type is kept only where the link does not imply it.
	Type string `json:"type,omitzero"`
	URL  string `json:"url,omitzero"`
	// Entry is the path of an entry's file.
	Entry      string `json:"entry,omitzero"`
	Collection string `json:"collection,omitzero"`
	Taxonomy   string `json:"taxonomy,omitzero"`
	// Term is a slug in Taxonomy.
	Term     string `json:"term,omitzero"`
	Title    string `json:"title,omitzero"`
	Target   string `json:"target,omitzero"`
	Class    string `json:"class,omitzero"`
	Children []Item `json:"children,omitempty"`
}

// File is one menu in one locale. It never changes.
type File struct {
	Name, Locale string
	Revision     *history.Revision
	// Content is the last version that could be read, and Problem what ails the newest.
	Content
	Problem *snapshot.Problem
}

// Folder is where a site's menus are.
func Folder(s *snapshot.Snapshot) string { return s.Config.Folders.Data + "/menus" }

// Path is the file of a new menu. A locale that is not the default is a suffix, as for entries.
func Path(s *snapshot.Snapshot, name, locale string) string {
	if locale != s.Config.Locales.Default {
		name += "." + locale
	}
	return Folder(s) + "/" + name + ".yaml"
}

// All returns the menus by name and locale. The caller must not change them.
func All(s *snapshot.Snapshot) []*File {
	return snapshot.FromFolder(s, Folder(s), localized.IsItem, func(found []snapshot.DataFile[Content]) []*File {
		files := make([]*File, len(found))
		for i, data := range found {
			name, locale := split(data.Name)
			files[i] = &File{name, cmp.Or(locale, s.Config.Locales.Default), data.Revision, *cmp.Or(data.Value, &Content{}), data.Problem}
		}
		slices.SortStableFunc(files, func(a, b *File) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Locale, b.Locale)) })
		return files
	})
}

func split(filename string) (name, locale string) {
	stem := strings.TrimSuffix(filename, path.Ext(filename))
	name, locale, _ = strings.Cut(stem, ".")
	if schema.CheckLocale(locale) != nil {
		return stem, ""
	}
	return name, locale
}
