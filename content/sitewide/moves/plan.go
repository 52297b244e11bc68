package moves

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema"
)

// maxEntries bounds how long one move holds the commit queue.
const maxEntries = 5000

// plan is what goes where. A stem is a path without extension, index or
// locale suffix: it stands for a page, and for the folder of its children.
type plan struct {
	from, to string
	steps    []step
}

// step moves one entry.
type step struct {
	entry *snapshot.Entry
	// model is the path that the entry would have in the locale of the plan's stems, and wanted where that goes.
	model, wanted string
}

func newPlan(v *core.View, in Input) (*plan, error) {
	if e := v.Entry(in.From); e != nil {
		in.From = e.Path
	}
	p := &plan{from: stemOf(v.Snapshot, in.From), to: stemOf(v.Snapshot, in.To)}
	if err := schema.CheckFolder(p.to); err != nil {
		return nil, fault.New(fault.Validation, "to: %v. Give a path in the repository, such as content/docs/new-name.", err)
	}
	if snapshot.Inside(p.from, p.to) {
		return nil, fault.New(fault.Validation, "%s cannot move into itself. Move it to another name first, and from there.",
			p.from)
	}
	all := entries.ByPath(v.Snapshot)
	at := slices.IndexFunc(all, func(e *snapshot.Entry) bool { return e.Trashed == nil && p.renamed(e.Path) != "" })
	if at < 0 {
		return nil, fault.New(fault.NotFound,
			"No entry is at or below %.200q. Give an entry's path, as content_list shows it, or a folder of entries.",
			in.From)
	}
	for _, e := range all {
		model := e.Path
		if place := e.Place(); e.Locale != all[at].Locale && p.renamed(model) == "" {
			place.Locale = all[at].Locale
			model, _ = v.Router.Path(e.Collection, place) // "" if it has no such path, and so stays
		}
		if wanted := p.renamed(model); wanted != "" && e.Trashed == nil && p.from != p.to {
			p.steps = append(p.steps, step{e, model, wanted})
		}
	}
	p.addTranslations(v)
	if len(p.steps) > maxEntries {
		return nil, fault.New(fault.TooLarge, "That is %d entries, and one move takes %d. Move its subfolders one by one.",
			len(p.steps), maxEntries)
	}
	return p, nil
}

func stemOf(s *snapshot.Snapshot, given string) string {
	stem := strings.Trim(path.Clean("/"+given), "/")
	c, place := s.Router.Route(stem)
	if c == nil && !schema.IsMarkdown(stem) {
		return stem
	}
	stem = strings.TrimSuffix(strings.TrimSuffix(stem, path.Ext(stem)), "."+place.Locale)
	return strings.TrimSuffix(strings.TrimSuffix(stem, "/index"), "/_index")
}

// renamed returns where a page goes, or "" if it stays.
func (p *plan) renamed(file string) string {
	rest, found := strings.CutPrefix(file, p.from)
	if found && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, ".") && isEnding(rest)) {
		return p.to + rest
	}
	return ""
}

// isEnding tells .md and .fr.md from the rest of a longer name, such as .1.md after v1.
func isEnding(rest string) bool {
	locale := strings.TrimPrefix(strings.TrimSuffix(rest, path.Ext(rest)), ".")
	return !strings.Contains(rest, "/") && (locale == "" || schema.CheckLocale(locale) == nil)
}

// addTranslations takes along those that have a name of their own, if they share the page's folder.
func (p *plan) addTranslations(v *core.View) {
	moving := map[string]bool{}
	for _, s := range p.steps {
		moving[s.entry.ID] = true
	}
	for _, s := range p.steps {
		for _, t := range v.Translations(s.entry.Group) {
			if moving[t.ID] || t.Trashed != nil || path.Dir(t.Slug) != path.Dir(s.entry.Slug) {
				continue
			}
			if c, place := v.Router.Route(s.wanted); c != nil {
				place.Slug = path.Join(path.Dir(place.Slug), path.Base(t.Slug))
				if wanted, err := v.Router.Path(c.Slug, place); err == nil && (c.Slug != t.Collection || place.Slug != t.Slug) {
					moving[t.ID], p.steps = true, append(p.steps, step{entry: t, wanted: wanted})
				}
			}
		}
	}
}

// folders returns the plan's folder in each locale, with where it has gone in after.
func (p *plan) folders(after *snapshot.Snapshot) map[string]string {
	moved := map[string]string{p.from: p.to}
	for _, s := range p.steps {
		if !snapshot.Inside(p.from, s.model) {
			continue
		}
		was, now := s.entry.Path, after.Entry(s.entry.ID).Path
		for range strings.Count(s.model[len(p.from):], "/") {
			was, now = path.Dir(was), path.Dir(now)
		}
		moved[was] = now
	}
	return moved
}
