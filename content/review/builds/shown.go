package builds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/generator"
)

// How much of each list a result holds.
const (
	maxPages       = 200
	maxFindings    = 50
	maxSharedEdits = 10
	maxSharedTexts = 8
)

// shown returns a record as far as the subject's caller may know it. A nil record means that no command is set.
func (s *Service) shown(subject Subject, r *record) Result {
	if r == nil {
		return Result{State: Unset}
	}
	if !seesSite(subject.View) {
		return Result{State: r.Result.State, Commit: r.Result.Commit}
	}
	result := r.Result
	result.Pages = result.Pages.shortened()
	result.Findings = slices.Clone(result.Findings[:min(len(result.Findings), maxFindings)])
	if more := len(r.Result.Findings) - maxFindings; more > 0 {
		result.Notice = joined(result.Notice, fmt.Sprintf("There are %d more findings.", more))
	}
	for i, f := range result.Findings {
		if result.State == Held && f.Path != "" && !subject.View.MayReadFile(f.Path) {
			result.Findings[i] = Finding{Path: core.Withheld, Message: "There is code in a file that you may not read."}
		}
	}
	result.PreviewURL = s.previewURL(r.Slot, After, r.After)
	return result
}

// seesSite reports whether a caller may read what a build shows, which is any entry.
func seesSite(v *core.View) bool { return v.ReadsEntries() && v.SeesDrafts() }

func (p Pages) shortened() Pages {
	cut := func(urls []string) []string {
		p.Unlisted += max(len(urls)-maxPages, 0)
		return urls[:min(len(urls), maxPages)]
	}
	added, removed, changed := cut(p.Added), cut(p.Removed), cut(p.Changed)
	p.Added, p.Removed, p.Changed = added, removed, changed
	p.Shared = slices.Clone(p.Shared[:min(len(p.Shared), maxSharedEdits)])
	for i := range p.Shared {
		p.Shared[i].Added, p.Shared[i].Removed = excerpts(p.Shared[i].Added), excerpts(p.Shared[i].Removed)
	}
	return p
}

func excerpts(texts []string) (short []string) {
	const maxLength = 120
	for _, text := range core.FirstOf(texts, maxSharedTexts) {
		short = append(short, inert.Line(text, maxLength))
	}
	return short
}

// PageKind says how a page differs.
type PageKind string

// The kinds.
const (
	PageAdded   PageKind = "added"
	PageChanged PageKind = "changed"
	PageRemoved PageKind = "removed"
)

// Links are all the pages of a result, and one page for each of the shared edits that it lists.
type Links struct{ Pages, Shared []PageLink }

// PageLink is a page that differs, with where it can be seen.
type PageLink struct {
	URL  string
	Kind PageKind
	// Source is the page's file, or "" if that is not known.
	Source string
	// Before and After are "" on the side that lacks the page, and if previews are not served.
	Before, After string
}

// Links returns the pages of the last build of a subject.
func (s *Service) Links(subject Subject) (links Links) {
	s.mu.Lock()
	var r *record
	if s.settings != nil {
		wanted := subject.request(s.settings)
		r = cmp.Or(s.results.answering(subject.slot(), wanted), s.results.newest(subject.slot(), wanted.sameEdits))
	}
	s.mu.Unlock()
	if r == nil || !seesSite(subject.View) {
		return links
	}
	before, after := s.previewURL(r.Slot, Before, r.Before), s.previewURL(r.Slot, After, r.After)
	link := func(url string, kind PageKind, before, after string) PageLink {
		return PageLink{URL: url, Kind: kind, Source: r.Sources[url], Before: Below(before, url), After: Below(after, url)}
	}
	for _, url := range r.Result.Pages.Added {
		links.Pages = append(links.Pages, link(url, PageAdded, "", after))
	}
	for _, url := range r.Result.Pages.Changed {
		links.Pages = append(links.Pages, link(url, PageChanged, before, after))
	}
	for _, url := range r.Result.Pages.Removed {
		links.Pages = append(links.Pages, link(url, PageRemoved, before, ""))
	}
	for _, edit := range r.Result.Pages.shortened().Shared {
		links.Shared = append(links.Shared, link(edit.URL, PageChanged, before, after))
	}
	return links
}

// Below returns the address of a page in a preview, or "" without one.
func Below(preview, url string) string {
	if preview == "" {
		return ""
	}
	return strings.TrimSuffix(preview, "/") + generator.Escaped(url)
}
