package check

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/repo/parallel"
)

// BrokenLinks finds links that lead nowhere: those in the entries in scope, and
// those of others that end in a name in scope. They are warnings, since a theme
// or a plugin can make pages and anchors that no file shows.
func BrokenLinks(s *snapshot.Snapshot, in Scope) []Finding {
	c := linkCheck{links.Of(s), time.Now()}
	suspects := map[*snapshot.Entry][]links.Link{}
	in.Each(s, func(e *snapshot.Entry, _ bool) { suspects[e] = c.In(e) })
	if len(suspects) < s.Count() {
		others, tails := map[*snapshot.Entry][]links.Link{}, links.Tails{}
		for _, name := range slices.Concat(in.Paths, in.FormerURLs) {
			tails.AddPath(name)
		}
		in.Each(s, func(e *snapshot.Entry, _ bool) { tails.AddEntry(c.Site, e) })
		c.Towards(tails, func(from *snapshot.Entry, link links.Link) { others[from] = append(others[from], link) })
		maps.Copy(others, suspects)
		suspects = others
	}
	return slices.Concat(parallel.Map(slices.Collect(maps.Keys(suspects)), func(e *snapshot.Entry) (found []Finding) {
		labels := c.Undefined(e)
		if len(suspects[e])+len(labels) == 0 {
			return nil
		}
		// A text that is never built by itself is there to be included, and may count on the page that does so.
		isFragment := s.Generator.Standing(s.Page(e)).Never != ""
		c := linkCheck{c.From(e), c.now}
		for _, link := range suspects[e] {
			if !link.IsUnused && (!isFragment || strings.HasPrefix(link.Target, "/")) {
				found = c.appendFault(found, e, link)
			}
		}
		for _, label := range labels {
			if !isFragment {
				found = append(found, warning(e, label.Line, undefined(label.Target)))
			}
		}
		return found
	})...)
}

type linkCheck struct {
	*links.Site
	now time.Time
}

func undefined(label string) string {
	if strings.HasPrefix(label, "^") {
		return fmt.Sprintf("The footnote [%.100s] has no text. Add a line that starts with [%.100s]:, or remove it.",
			label, label)
	}
	return fmt.Sprintf("The label %.100q has no definition, so its link shows as plain text. Define it, or correct it.", label)
}

func warning(e *snapshot.Entry, line int, message string) Finding {
	return Finding{Warning: true, Path: e.Path, Line: line, Subject: e.ID, Message: message}
}

func (c linkCheck) appendFault(found []Finding, from *snapshot.Entry, link links.Link) []Finding {
	f := warning(from, link.Line, c.faultOf(from, link))
	if f.Message == "" {
		return found
	}
	if strings.Contains(link.Target, "#") {
		if to := c.Resolve(from, link.Form, link.Target).Entry; to != nil && to.Live() != nil {
			f.LeadsTo = to.Path
		}
	}
	return append(found, f)
}

// faultOf names a page by its title, so that a finding stays the same when the page moves.
func (c linkCheck) faultOf(from *snapshot.Entry, link links.Link) string {
	if link.Form == markup.Embedded || link.Form == markup.Guessed || link.Form == markup.Named || link.Form == markup.Snippet {
		return ""
	}
	to := c.Resolve(from, link.Form, link.Target)
	switch {
	case to.IsExternal:
	case !to.Found && c.IsKnowable(from, link):
		return fmt.Sprintf("The link to %.200q leads to no page or file. Correct it, or remove it.", link.Target)
	case to.Entry == nil || to.Entry.Working == nil:
	case to.Entry != from && !c.IsBuilt(to.Entry, c.now) && c.IsBuilt(from, c.now) && !link.InDraft:
		if reason := c.Withheld(to.Entry, c.now); reason != "" {
			return fmt.Sprintf("The link to %.200q leads to a page that is not built: %s. Change that, or remove the link.",
				link.Target, reason)
		}
		return fmt.Sprintf("The link to %.200q leads to a page that is not published. Publish that, or remove the link.",
			link.Target)
	case c.StaysAsWritten(from, link.Form, to):
		return fmt.Sprintf("The link to %.200q names a page by its path, and nothing on this site makes a URL of that. "+
			"Link to the page's URL instead.", link.Target)
	case !c.hasAnchor(from, link, to):
		title := cmp.Or(entries.Title(c.Collection(to.Entry.Collection), to.Entry.Path, to.Entry.Working), path.Base(to.Entry.Slug))
		return fmt.Sprintf("The page %.100q has no heading or id for the link to #%.100s. Correct the anchor, or remove it.",
			title, to.Anchor)
	}
	return ""
}

// hasAnchor lets a link that is not live yet lead to a heading that is not either.
func (c linkCheck) hasAnchor(from *snapshot.Entry, link links.Link, to links.Target) bool {
	if c.HasAnchor(to.Entry, false, link.Form, to.Anchor) {
		return true
	}
	return (link.InDraft || from.Live() == nil) && c.HasAnchor(to.Entry, true, link.Form, to.Anchor)
}

// sharedURL finds a page that the generator builds at the URL of another, so that one of the two is lost.
func sharedURL(e suspect) {
	url := entries.PlainURL(e.site, e.Entry)
	isBuilt := func(page *snapshot.Entry) bool { return e.links.IsBuilt(page, time.Now()) }
	if url == "" || e.site.Generator.Name == "" {
		return
	}
	for id := range e.links.AtURL(url, e.Locale) {
		if id == e.ID {
			continue
		}
		other := e.site.Entry(id)
		sharesSlug := other.Collection == e.Collection && other.Slug == e.Slug // which is a fault of its own
		if !sharesSlug && isBuilt(other) && isBuilt(e.Entry) && generator.SameURL(entries.PlainURL(e.site, other), url) {
			e.report(true,
				"Another page is also at %s, and the site can have only one. Give one of them another slug or URL.",
				generator.Escaped(url))
			return
		}
	}
}
