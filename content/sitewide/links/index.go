// Package links knows what links to what: it resolves each link in an entry as
// the site's generator would, and respells it when either end moves.
package links

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// Link is a link as an entry has it.
type Link struct {
	Target string
	Form   markup.Form
	Line   int
	// InDraft is set for a link that only the entry's pending draft has.
	InDraft bool
	// tail is the last name in Target, by which links to a page are found without resolving them all.
	tail string
}

// page is what the index keeps of an entry. It does not depend on other entries.
type page struct {
	links []Link
	// anchors are folded, and sorted.
	anchors  []string
	includes bool
}

type pagesName struct{}

// BuildIndex does the work of the first look-up, so that a write need not.
func BuildIndex(s *snapshot.Snapshot) { Of(s).pages() }

// pages returns the index, by entry id.
func (s *Site) pages() sorted.Map[*page] {
	return snapshot.Derive(s.Snapshot, pagesName{}, func(from *snapshot.Snapshot, was sorted.Map[*page]) sorted.Map[*page] {
		return sorted.With(was, parallel.Map(snapshot.EntriesToCompare(from, s.Snapshot), func(change snapshot.EntryChange) sorted.Item[*page] {
			if change.New == nil {
				return sorted.Item[*page]{Key: change.Old.ID}
			}
			return sorted.Item[*page]{Key: change.New.ID, Value: s.read(change.New)}
		}))
	})
}

func (s *Site) read(e *snapshot.Entry) *page {
	p, inFile := &page{}, map[string]bool{}
	for i, doc := range slices.Compact([]*codec.Document{e.File, e.Working}) {
		if doc == nil || e.Trashed != nil {
			continue
		}
		locator := markup.NewLocator(doc)
		markup.EachText(doc, func(key, text string) {
			outline, line, counted := s.outline(e, key, text), 0, 0
			if key == "" {
				line, p.includes = markup.BodyLine(doc), p.includes || outline.Includes
				p.anchors = append(p.anchors, anchorsIn(outline)...)
			}
			for _, l := range outline.Links {
				target := strings.Clone(l.In(text)) // or the index would keep the whole text in memory
				if key != "" {
					line = locator.Line(key, target)
				} else {
					line, counted = line+strings.Count(text[counted:l.Start], "\n"), l.Start
				}
				if i == 0 && e.Working != e.File {
					inFile[target] = true
				} else if inFile[target] {
					continue
				}
				p.links = append(p.links, Link{target, l.Form, line, i > 0, tailOf(target)})
			}
		})
	}
	slices.Sort(p.anchors)
	return p
}

// ownAddressKeys say where the page itself is, or was.
var ownAddressKeys = []string{"url", "permalink", "path", "slug", "aliases", "redirect_from"}

// outline takes a value in front matter that looks like a path as a link.
func (s *Site) outline(e *snapshot.Entry, key, text string) *markup.Outline {
	switch {
	case key == "":
	case slices.Contains(ownAddressKeys, key) || key == address.RedirectKey(&s.Config, s.Collection(e.Collection)):
		return &markup.Outline{}
	case markup.IsPath(text):
		return &markup.Outline{Links: []markup.Link{{Span: markup.Span{End: len(text)}, Form: markup.Guessed}}}
	case !strings.ContainsAny(text, "[<{:"):
		return &markup.Outline{}
	}
	return markup.Scan(e.Path, text)
}

// tailOf returns the last name of a path, less its extensions, or "" if that tells nothing.
func tailOf(target string) string {
	folder, name := path.Split(strings.TrimRight(media.PathIn(target), "/"))
	name, _, _ = strings.Cut(name, ".")
	if isIndex(name) {
		name, _, _ = strings.Cut(path.Base("/"+folder), ".")
	}
	if strings.HasSuffix(folder, "//") { // a host
		return ""
	}
	return schema.FoldName(strings.Trim(name, "/@"))
}

func isIndex(name string) bool { return name == "index" || name == "_index" }

// Tails is a set of last names.
type Tails map[string]bool

// AddPath adds the last name of a file, a folder or a URL.
func (t Tails) AddPath(file string) { t[tailOf(file)] = true }

// AddEntry adds all that a link to an entry may end in.
func (t Tails) AddEntry(s *snapshot.Snapshot, e *snapshot.Entry) {
	for _, name := range append(entries.Redirects(s, e), entries.URL(s, e), e.Path) {
		t.AddPath(name)
	}
}

// Towards visits the links that may lead to one of the names, by entry id.
func (s *Site) Towards(tails Tails, visit func(from *snapshot.Entry, link Link)) {
	for id, p := range s.pages().Under("") {
		for _, link := range p.links {
			if link.Target[0] != '#' && (link.tail == "" || tails[link.tail]) {
				visit(s.Entry(id), link)
			}
		}
	}
}

// In returns the links in an entry.
func (s *Site) In(e *snapshot.Entry) []Link { return s.pages().Get(e.ID).links }
