package check

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/schema"
)

// BrokenLinks finds links that lead nowhere: those in the entries in scope, and
// those of others that end in a name in scope. They are warnings, since a theme
// or a plugin can make pages and anchors that no file shows.
func BrokenLinks(s *snapshot.Snapshot, in Scope) []Finding {
	site, suspects, tails := links.Of(s), map[*snapshot.Entry][]links.Link{}, links.Tails{}
	in.Each(s, func(e *snapshot.Entry, _ bool) { suspects[e] = site.In(e) })
	if len(suspects) < s.Count() {
		others := map[*snapshot.Entry][]links.Link{}
		for _, file := range in.Paths {
			tails.AddPath(file)
		}
		in.Each(s, func(e *snapshot.Entry, _ bool) { tails.AddEntry(s, e) })
		site.Towards(tails, func(from *snapshot.Entry, link links.Link) { others[from] = append(others[from], link) })
		maps.Copy(others, suspects)
		suspects = others
	}
	return slices.Concat(parallel.Map(slices.Collect(maps.Keys(suspects)), func(e *snapshot.Entry) (found []Finding) {
		for _, link := range suspects[e] {
			if message := faultOf(site, e, link); message != "" {
				found = append(found, Finding{Warning: true, Path: e.Path, Line: link.Line, Subject: e.ID, Message: message})
			}
		}
		return found
	})...)
}

// faultOf names a page by its title, so that a finding stays the same when the page moves.
func faultOf(site *links.Site, from *snapshot.Entry, link links.Link) string {
	if link.Form == markup.Embedded || link.Form == markup.Guessed {
		return ""
	}
	switch to := site.Resolve(from, link.Form, link.Target); {
	case to.IsExternal:
	case !to.Found && (link.Form != markup.Plain || isKnowable(site, from, link.Target)):
		return fmt.Sprintf("The link to %.200q leads to no page or file. Correct it, or remove it.", link.Target)
	case to.Entry == nil || to.Entry.Working == nil:
	case to.Entry.Live() == nil && from.Live() != nil && !link.InDraft:
		return fmt.Sprintf("The link to %.200q leads to a page that is not published. Publish that, or remove the link.", link.Target)
	case !site.HasAnchor(to.Entry, to.Anchor):
		title := site.Collection(to.Entry.Collection).Title(to.Entry.Working.Fields)
		return fmt.Sprintf("The page %.100q has no heading or id for the link to #%.100s. Correct the anchor, or remove it.", title, to.Anchor)
	}
	return ""
}

// isKnowable reports whether the repository would show the target of a plain link, if there were one.
func isKnowable(site *links.Site, from *snapshot.Entry, target string) bool {
	target = media.PathIn(target)
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(target, "/"+from.Locale+"/"), "/"), "/")
	switch extension := path.Ext(target); {
	case schema.IsMarkdown(target):
		return true
	case !strings.ContainsAny(target, "/."): // a word that a link hook gives a meaning
		return false
	case extension == ".xml" || extension == ".json" || first == "" || first == "tags" || first == "categories": // made by the generator
		return false
	}
	return entries.URL(site.Snapshot, from) != "" && vocabulary.Of(site.Snapshot).Named(first) == nil
}
