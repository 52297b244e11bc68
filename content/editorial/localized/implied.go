package localized

import (
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema"
)

// Implying returns s with an item in the default locale for each name that it
// cannot resolve, but for the one with the id except. Such an item has the id
// and path that a hand-written file would give it, and gets that file when it is saved.
func (s *Set[T]) Implying(names []string, except string, fields func(name string) T) *Set[T] {
	with := *s
	with.All, with.byID, with.bySlug, with.byGroup = slices.Clone(s.All), maps.Clone(s.byID), maps.Clone(s.bySlug), maps.Clone(s.byGroup)
	for _, name := range names {
		slug := schema.Slugify(name)
		id := access.DeriveID("item", s.dir, s.defaultLocale, slug)
		if id == except || with.byID[id] != nil || with.Resolve(name, s.defaultLocale) != nil {
			continue
		}
		item := &Item[T]{ID: id, Group: id, Slug: slug, Locale: s.defaultLocale, Path: s.dir + "/" + slug + ".yaml", Fields: fields(name)}
		with.All, with.byID[id] = append(with.All, item), item
		with.list(with.bySlug, schema.FoldName(slug), item)
		with.list(with.byGroup, id, item)
	}
	slices.SortFunc(with.All, listed)
	return &with
}
