package links

import (
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

// Link is a link as an entry has it.
type Link struct {
	Target string
	Form   markup.Form
	Line   int
	// InDraft is set for a link that only the entry's pending draft has.
	InDraft bool
	// IsUnused is set for the definition of a label that no link has.
	IsUnused bool
}

// page is what the index keeps of an entry. It does not depend on other entries.
type page struct {
	links []Link
	// undefined have a label as their Target.
	undefined []Link
	// anchors are those of the entry's file and of its draft. Few pages are asked for them.
	anchors [2]struct {
		sync.Once
		*anchors
	}
}

type pagesIndex struct{}

// BuildIndex does the work of the first look-up, so that a write need not.
func BuildIndex(s *snapshot.Snapshot) {
	site := Of(s)
	site.names()
	site.referrers()
}

// pages returns the index, by entry id.
func (s *Site) pages() sorted.Map[*page] {
	return snapshot.Derive(s.Snapshot, pagesIndex{}, func(from *snapshot.Snapshot, was sorted.Map[*page]) sorted.Map[*page] {
		changes := snapshot.EntriesToCompare(from, s.Snapshot)
		return sorted.With(was, parallel.Map(changes, func(change snapshot.EntryChange) sorted.Item[*page] {
			if change.New == nil {
				return sorted.Item[*page]{Key: change.Old.ID}
			}
			return sorted.Item[*page]{Key: change.New.ID, Value: s.read(change.New)}
		}))
	})
}

// In returns the links in an entry.
func (s *Site) In(e *snapshot.Entry) []Link { return s.pages().Get(e.ID).links }

// Undefined returns the labels in an entry that have no definition, each as a link's Target.
func (s *Site) Undefined(e *snapshot.Entry) []Link {
	labels, dialect := s.pages().Get(e.ID).undefined, s.Generator.Dialect(e.Path)
	return slices.DeleteFunc(slices.Clone(labels), func(label Link) bool {
		isSymbol := dialect.Syntax == markup.PythonMarkdown && strings.ContainsAny(label.Target, ".`") // for autorefs to look up
		return isSymbol || dialect.Snippets && s.snippetsDefine(label.Target)
	})
}

func (s *Site) read(e *snapshot.Entry) *page {
	p := &page{}
	if e.Trashed != nil {
		return p
	}
	if e.File != nil {
		p.links, p.undefined = s.readText(e, e.File)
	}
	if e.Working != nil && e.Working != e.File {
		links, undefined := s.readText(e, e.Working)
		p.links, p.undefined = withDrafted(p.links, links), withDrafted(p.undefined, undefined)
	}
	p.links = slices.Clip(p.links)
	return p
}

func withDrafted(inFile, inDraft []Link) []Link {
	known := targetsOf(inFile)
	for _, link := range inDraft {
		if !known[link.Target] {
			link.InDraft = true
			inFile = append(inFile, link)
		}
	}
	return inFile
}

func targetsOf(links []Link) map[string]bool {
	targets := make(map[string]bool, len(links))
	for _, link := range links {
		targets[link.Target] = true
	}
	return targets
}

func (s *Site) readText(e *snapshot.Entry, doc *codec.Document) (links, undefined []Link) {
	locator := markup.NewLocator(doc)
	markup.EachText(doc, func(key, text string) {
		outline := s.outline(e, key, text)
		lines, unused := locator.In(key, text), outline.Unused()
		for _, l := range outline.Links {
			// A clone, or the index would keep the whole text in memory.
			links = append(links, Link{Target: strings.Clone(l.In(text)), Form: l.Form, Line: lines.Of(l.Span), IsUnused: unused[l]})
		}
		if key != "" {
			return
		}
		for _, l := range outline.Undefined() {
			undefined = append(undefined, Link{Target: strings.Clone(l.In(text)), Line: lines.Of(l.Span)})
		}
	})
	return links, undefined
}

// documentKeys hold the id of another document in Docusaurus.
var documentKeys = []string{"pagination_next", "pagination_prev"}

// outline scans one text of an entry: the value under a key, or with "" its body.
func (s *Site) outline(e *snapshot.Entry, key, text string) *markup.Outline {
	holdsEntry := func(folder string) bool { return strings.HasPrefix(e.Path, folder+"/") }
	switch {
	case key == "":
		return markup.Scan(s.Generator.Dialect(e.Path), text)
	case key == "slug" || key == "permalink" || entries.IsOwnAddress(s.Snapshot, s.Collection(e.Collection), key):
		return &markup.Outline{}
	case s.Generator.Links.ByDocumentID && slices.Contains(documentKeys, key) && text != "":
		return &markup.Outline{Links: []markup.Link{{Span: markup.Span{End: len(text)}, Form: markup.DocumentID}}}
	case slices.ContainsFunc(s.Generator.Links.PathKeys[key], holdsEntry) && text != "" && !strings.Contains(text, ":"):
		return &markup.Outline{Links: []markup.Link{{Span: markup.Span{End: len(text)}, Form: markup.ContentPath}}}
	}
	return markup.ScanValue(s.Generator.Dialect(e.Path), text)
}
