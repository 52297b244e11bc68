package entries

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
)

func inTrash(_ *core.View, e *snapshot.Entry) bool { return e != nil && e.Trashed != nil }

// Find returns the entry that target names, if the caller may read it and its files parse.
func Find(v *core.View, target Target) (*snapshot.Entry, error) {
	return find(v, target, (*core.View).Shows)
}

func find(v *core.View, target Target, accept func(*core.View, *snapshot.Entry) bool) (*snapshot.Entry, error) {
	if target.Collection != "" {
		if _, err := v.NeedCollection(target.Collection, fault.NotFound); err != nil {
			return nil, err
		}
	}
	matches := lookUp(v.Snapshot, target, func(e *snapshot.Entry) bool { return accept(v, e) })
	switch {
	case len(matches) == 0:
		return nil, notFound(target)
	case len(matches) > 1:
		return nil, fault.New(fault.Conflict, "%q could be %s or %s. Name the entry by its id or path.", target.ID, matches[0].Path, matches[1].Path)
	case !v.SeesDrafts():
		return matches[0], nil
	}
	return matches[0], matches[0].Problem.Fault()
}

func notFound(target Target) error {
	return fault.New(fault.NotFound, "No entry %q in %s. content_list shows what is there, and content_list_trashed the trash.",
		target.ID, cmp.Or(target.Collection, "the site"))
}

func byID(v *core.View, id string) (*snapshot.Entry, error) {
	e := v.Entry(id)
	if e == nil {
		return nil, fault.New(fault.NotFound, "The entry %s is gone.", id)
	}
	return e, e.Problem.Fault()
}

// lookUp returns the entries that fit target best: by id, slug, path, then former slug.
func lookUp(s *snapshot.Snapshot, target Target, accept func(*snapshot.Entry) bool) []*snapshot.Entry {
	if target.ID == "" { // which would match every entry without a slug
		return nil
	}
	if e := s.Entry(target.ID); e != nil && target.admits(e) && accept(e) {
		return []*snapshot.Entry{e}
	}
	for _, candidates := range target.candidates(s) {
		var found []*snapshot.Entry
		for e := range candidates {
			if target.admits(e) && accept(e) && (target.Locale == "" || strings.EqualFold(e.Locale, target.Locale)) {
				found = append(found, e)
			}
		}
		if len(found) == 0 {
			continue
		}
		found = prefer(found, func(e *snapshot.Entry) bool { return e.Slug == target.ID || e.Path == target.ID })
		found = prefer(found, func(e *snapshot.Entry) bool { return e.Locale == s.Config.Locales.Default })
		first := found[0].Locale
		found = prefer(found, func(e *snapshot.Entry) bool { return e.Locale == first })
		return prefer(found, func(e *snapshot.Entry) bool { return e.File != nil })
	}
	return nil
}

func (t Target) admits(e *snapshot.Entry) bool {
	return t.Collection == "" || e.Collection == t.Collection
}

// candidates returns the ways in which a name may fit, best first. Without a collection it is above all a path.
func (t Target) candidates(s *snapshot.Snapshot) [3]iter.Seq[*snapshot.Entry] {
	if t.Collection != "" {
		return [...]iter.Seq[*snapshot.Entry]{s.WithSlug(t.Collection, t.ID), s.WithPath(t.ID), s.WithFormerSlug(t.Collection, t.ID)}
	}
	inAny := func(lookUp func(collection, slug string) iter.Seq[*snapshot.Entry]) iter.Seq[*snapshot.Entry] {
		return func(yield func(*snapshot.Entry) bool) {
			for _, c := range s.Collections {
				for e := range lookUp(c.Slug, t.ID) {
					if !yield(e) {
						return
					}
				}
			}
		}
	}
	return [...]iter.Seq[*snapshot.Entry]{s.WithPath(strings.TrimPrefix(t.ID, "./")), inAny(s.WithSlug), inAny(s.WithFormerSlug)}
}

// prefer keeps the entries for which better holds, if there are any.
func prefer(found []*snapshot.Entry, better func(*snapshot.Entry) bool) []*snapshot.Entry {
	if len(found) == 1 || !slices.ContainsFunc(found, better) {
		return found
	}
	return slices.DeleteFunc(found, func(e *snapshot.Entry) bool { return !better(e) })
}

// ListedLocale returns a locale as the site spells it; "" is the default.
func ListedLocale(locales schema.Locales, locale string) (string, error) {
	if locale == "" {
		return locales.Default, nil
	}
	spelled, err := locales.Spell(locale)
	if err != nil {
		return "", fault.New(fault.Validation, "%v", err)
	}
	return spelled, nil
}
