// Package localized is a folder of things that entries name by slug and that
// exist once per locale, as bylines and terms do. Each is one YAML file:
// ada.yaml in the default locale, ada.fr.yaml in another.
package localized

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
)

// file is what an item's file holds. A person may leave both ids out.
type file[T any] struct {
	ID string `json:"id,omitzero"`
	// Group is left out if it is the item's own id.
	Group     string `json:"translationGroup,omitzero"`
	Fields    T      `json:",embed"`
	SortOrder uint   `json:"sortOrder,omitzero"`
}

// Item is one thing in one locale. Callers must not change one that a Set holds.
type Item[T any] struct {
	ID, Group, Slug, Locale, Path string
	CreatedAt, UpdatedAt          time.Time
	Fields                        T
	// SortOrder, unless it is 0, lists the item before those without one.
	SortOrder uint
	// Problem is set if the file cannot be read. Fields are then its last that could.
	Problem *snapshot.Problem
}

// Set is the items of one folder in one snapshot.
type Set[T any] struct {
	// All is by SortOrder, and then oldest first.
	All      []*Item[T]
	Problems []*snapshot.Problem

	dir, defaultLocale string
	byID               map[string]*Item[T]
	// bySlug, by folded slug, and byGroup have the default locale first.
	bySlug, byGroup map[string][]*Item[T]
}

// Read returns the items in dir.
func Read[T any](s *snapshot.Snapshot, dir string) *Set[T] {
	return snapshot.FromFolder(s, dir, IsItem, func(files []snapshot.DataFile[file[T]]) *Set[T] {
		return newSet(dir, s.Config.Locales, files)
	})
}

// IsItem reports whether a name below a folder is that of one of its own YAML files.
func IsItem(name string) bool {
	return name[0] != '.' && !strings.Contains(name, "/") && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml")
}

func newSet[T any](dir string, locales schema.Locales, files []snapshot.DataFile[file[T]]) *Set[T] {
	s := &Set[T]{dir: dir, defaultLocale: locales.Default, byID: map[string]*Item[T]{}, bySlug: map[string][]*Item[T]{}, byGroup: map[string][]*Item[T]{}}
	for _, f := range files {
		if f.Problem != nil {
			s.Problems = append(s.Problems, f.Problem)
		}
		if f.Value != nil {
			s.All = append(s.All, itemOf(f, locales))
		}
	}
	slices.SortStableFunc(s.All, older)
	for _, item := range s.All {
		if item.ID == "" || s.byID[item.ID] != nil { // a copy of a file is a new item
			item.ID = access.DeriveID("item", dir, item.Locale, item.Slug)
		} else {
			item.Group = cmp.Or(item.Group, item.ID)
		}
		s.byID[item.ID] = item
		s.list(s.bySlug, schema.FoldName(item.Slug), item)
	}
	for _, item := range s.All {
		if first := s.bySlug[schema.FoldName(item.Slug)][0]; item.Group == "" { // files pair by name unless they say otherwise
			item.Group = cmp.Or(first.Group, first.ID)
		}
		s.list(s.byGroup, item.Group, item)
	}
	slices.SortFunc(s.All, listed)
	return s
}

func itemOf[T any](f snapshot.DataFile[file[T]], locales schema.Locales) *Item[T] {
	item := &Item[T]{
		ID: f.Value.ID, Group: f.Value.Group, Slug: strings.TrimSuffix(f.Name, path.Ext(f.Name)), Locale: locales.Default, Path: f.Revision.Path,
		CreatedAt: snapshot.Born(f.Revision), UpdatedAt: f.Revision.Commit.Time, Fields: f.Value.Fields, Problem: f.Problem,
		SortOrder: f.Value.SortOrder,
	}
	if suffix := path.Ext(item.Slug); suffix != "" {
		if locale, err := locales.Spell(suffix[1:]); err == nil {
			item.Slug, item.Locale = strings.TrimSuffix(item.Slug, suffix), locale
		}
	}
	return item
}

// BySortOrder compares two items, of which one without a SortOrder comes last.
func BySortOrder[T any](a, b *Item[T]) int {
	return cmp.Compare(cmp.Or(a.SortOrder, math.MaxUint), cmp.Or(b.SortOrder, math.MaxUint))
}

func listed[T any](a, b *Item[T]) int { return cmp.Or(BySortOrder(a, b), older(a, b)) }

func older[T any](a, b *Item[T]) int {
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), strings.Compare(a.ID, b.ID))
}

func (s *Set[T]) list(index map[string][]*Item[T], key string, item *Item[T]) {
	at := len(index[key])
	if item.Locale == s.defaultLocale {
		at = 0
	}
	index[key] = slices.Insert(index[key], at, item)
}

// ByID returns the item with that id, or nil.
func (s *Set[T]) ByID(id string) *Item[T] { return s.byID[id] }

// WithSlug returns the item of a locale that has a slug, but for case and Unicode form, or nil.
func (s *Set[T]) WithSlug(slug, locale string) *Item[T] {
	return inLocale(s.bySlug[schema.FoldName(slug)], locale)
}

// Translations returns the items of a group, which an id of any of them also names.
func (s *Set[T]) Translations(idOrGroup string) []*Item[T] {
	if item := s.byID[idOrGroup]; item != nil {
		return s.byGroup[item.Group]
	}
	return s.byGroup[idOrGroup]
}

// Translation returns a group's item in a locale, or nil.
func (s *Set[T]) Translation(group, locale string) *Item[T] {
	return inLocale(s.byGroup[group], locale)
}

func inLocale[T any](items []*Item[T], locale string) *Item[T] {
	for _, item := range items {
		if item.Locale == locale {
			return item
		}
	}
	return nil
}

// Resolve returns the item that an id, a slug or a name such as "Moss Walls"
// stands for, or nil. It takes one of another locale if this has none.
func (s *Set[T]) Resolve(ref, locale string) *Item[T] {
	if item := s.byID[ref]; item != nil {
		return item
	}
	found := s.bySlug[schema.FoldName(ref)]
	if found == nil {
		found = s.byGroup[ref]
	}
	if found == nil {
		found = s.bySlug[schema.FoldName(schema.Slugify(ref))]
	}
	if found == nil {
		return nil
	}
	return cmp.Or(inLocale(found, locale), found[0])
}

// Spell returns how a file in a locale names a group: by a slug, unless only an
// id says which is meant. It returns "" if there is no such group.
func (s *Set[T]) Spell(group, locale string) string {
	if own := s.Translation(group, locale); own != nil {
		return own.Slug
	}
	for _, item := range s.byGroup[group] {
		if s.Resolve(item.Slug, locale).Group == group {
			return item.Slug
		}
	}
	if s.byGroup[group] == nil {
		return ""
	}
	return group
}

// Respelling returns what becomes of a reference in a locale's file when s
// turns into after; "" drops it.
func (s *Set[T]) Respelling(after *Set[T]) func(ref, locale string) string {
	return func(ref, locale string) string {
		was := s.Resolve(ref, locale)
		if was == nil {
			return ref
		}
		switch now := after.byID[was.ID]; {
		case now == nil && was.Locale == locale:
			return ""
		case now != nil && now.Slug == was.Slug && after.Resolve(ref, locale) == now:
			return ref
		}
		return after.Spell(was.Group, locale)
	}
}
