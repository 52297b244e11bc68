package links

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
)

// anchors are the places in one text that a link can lead to.
type anchors struct {
	headings []markup.Heading
	// ids has the id of each heading, and then the others that the text spells out.
	ids []string
	// isLoose is set if the generator's rule is not known, so that ids are compared by letters and digits alone.
	isLoose bool
	// isOpen is set if the built page may have more, from a text that it includes or a heading that is computed.
	isOpen bool
	// calls are the shortcodes and components that the text uses.
	calls []string
	// tabs are the letters and digits of each tab's title.
	tabs []string
	// hooked are likewise those of the ids that a hook may make: its arguments, and the headings that call it.
	hooked []string
	// places gives the index in ids by [anchors.key].
	places map[string]int
}

func (s *Site) anchorsIn(e *snapshot.Entry, doc *codec.Document) *anchors {
	body := doc.Body()
	outline := markup.Scan(s.Generator.Dialect(e.Path), body)
	a := &anchors{headings: outline.Headings(), isOpen: outline.Includes, calls: outline.Calls, places: map[string]int{}}
	a.ids = s.Generator.Anchors(snapshot.WithText(s.Page(e), doc), a.headings)
	if a.ids == nil && len(a.headings) > 0 {
		a.ids, a.isLoose = usualIDs(a.headings), true
	}
	a.ids = append(a.ids, outline.IDs...)
	for _, title := range outline.Tabs {
		a.tabs = append(a.tabs, keepLetters(title, ""))
	}
	for _, argument := range outline.Hooked {
		a.hooked = append(a.hooked, keepLetters(argument, ""))
	}
	for _, h := range a.headings {
		if strings.Contains(h.In(body), "<!--") && h.ID == "" {
			a.hooked = append(a.hooked, keepLetters(h.Text, ""))
		}
	}
	for i, id := range slices.Backward(a.ids) {
		a.places[a.key(id)] = i
	}
	a.isOpen = a.isOpen || slices.ContainsFunc(a.headings, func(h markup.Heading) bool { return h.Computed && h.ID == "" })
	return a
}

// usualIDs spells headings much as GitHub does, and numbers those that repeat.
func usualIDs(headings []markup.Heading) []string {
	ids, seen := make([]string, len(headings)), map[string]int{}
	for i, h := range headings {
		ids[i] = cmp.Or(h.ID, keepLetters(strings.ReplaceAll(h.Text, " ", "-"), "-_"))
		seen[ids[i]]++
		if n := seen[ids[i]]; n > 1 {
			ids[i] += "-" + strconv.Itoa(n-1)
		}
	}
	return ids
}

// keepLetters drops all but letters, digits and some marks, and makes the letters small.
func keepLetters(text, marks string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(marks, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (a *anchors) key(id string) string {
	if a.isLoose {
		return keepLetters(id, "")
	}
	return id
}

// place returns the index in ids of what an anchor leads to, or -1. A wiki link names a heading by its words.
func (a *anchors) place(form markup.Form, anchor string) int {
	if i, found := a.places[a.key(anchor)]; found && anchor != "" {
		return i
	}
	if form != markup.Wiki {
		return -1
	}
	return slices.IndexFunc(a.headings, func(h markup.Heading) bool { return strings.EqualFold(h.Text, anchor) })
}

// implied are the anchors that browsers, themes and footnotes bring, and those that are meant for a script.
var implied = regexp.MustCompile(`^(_?top$|$|:~:|(user-content-)?fn(ref)?[-:\d]|footnote|__|[/!]|.*=)`)

// HasAnchor reports whether a link to an entry's file, or to its draft, finds its anchor there, or may.
func (s *Site) HasAnchor(e *snapshot.Entry, inDraft bool, form markup.Form, anchor string) bool {
	doc, slot := cmp.Or(e.File, e.Working), &s.pages().Get(e.ID).anchors[0]
	if inDraft && e.Working != doc {
		doc, slot = e.Working, &s.pages().Get(e.ID).anchors[1]
	}
	if doc == nil || e.Problem != nil || anchor == "" {
		return true
	}
	slot.Do(func() { slot.anchors = s.anchorsIn(e, doc).detached() })
	if slot.place(form, anchor) >= 0 || slot.isOpen || implied.MatchString(anchor) {
		return true
	}
	letters := keepLetters(anchor, "")
	namesTab := func(title string) bool { return strings.Contains(letters, title) }
	return slices.Contains(slot.hooked, letters) || slices.ContainsFunc(slot.tabs, namesTab) ||
		s.templatesMayGive(anchor, slot.calls)
}

// detached returns anchors that keep no part of their text in memory.
func (a *anchors) detached() *anchors {
	kept := &anchors{isLoose: a.isLoose, isOpen: a.isOpen, tabs: a.tabs, places: make(map[string]int, len(a.places))}
	for _, letters := range a.hooked {
		kept.hooked = append(kept.hooked, strings.Clone(letters))
	}
	for key, i := range a.places {
		kept.places[strings.Clone(key)] = i
	}
	for _, h := range a.headings {
		kept.headings = append(kept.headings, markup.Heading{Text: strings.Clone(h.Text)})
	}
	for _, call := range slices.Compact(slices.Sorted(slices.Values(a.calls))) {
		kept.calls = append(kept.calls, strings.Clone(call))
	}
	return kept
}

// HeadingIDs returns the id of each of an entry's headings, by its generator's rule or else by the usual one.
func (s *Site) HeadingIDs(e *snapshot.Entry, headings []markup.Heading) []string {
	if ids := s.Generator.Anchors(s.Page(e), headings); ids != nil {
		return ids
	}
	return usualIDs(headings)
}
