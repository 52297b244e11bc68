package links

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
)

// outlined is a text with its anchors.
type outlined struct {
	*anchors
	text string
}

// section returns what stands between a heading and the next.
func (o outlined) section(i int) string {
	end := len(o.text)
	if i+1 < len(o.headings) {
		end = o.headings[i+1].Start
	}
	return o.text[o.headings[i].End:max(end, o.headings[i].End)]
}

// words returns those of a heading with its section, and of the section alone.
func (o outlined) words(i int) (all, below map[string]bool) {
	all, below = map[string]bool{}, map[string]bool{}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for word := range strings.FieldsFuncSeq(o.section(i), isGap) {
		all[word], below[word] = true, true
	}
	for word := range strings.FieldsFuncSeq(o.headings[i].Text, isGap) {
		all[word] = true
	}
	return all, below
}

// overlap is the share of their words that two texts have in common.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}

const (
	// enoughOverlap is the least that makes a section with a new heading the same section.
	enoughOverlap = 0.5
	// maxCompared bounds the pairs of sections whose words are compared.
	maxCompared = 40_000
)

// pairing is which heading of an edited text each heading of the earlier one has become.
type pairing struct {
	was, now outlined
	// became holds an index in now, or -1, for each heading of was.
	became []int
	taken  map[int]bool
}

// pairHeadings goes by evidence alone: the same words, or much the same text below, or the same place in the outline.
func pairHeadings(was, now outlined) []int {
	p := pairing{was, now, slices.Repeat([]int{-1}, len(was.headings)), map[int]bool{}}
	p.byText()
	p.bySection()
	p.byPlace()
	return p.became
}

// Rewordings returns a test of whether a link to an edited page, in going from one anchor to another,
// has only followed its heading. It reads the page's draft if nothing else has changed.
func Rewordings(before, after *Site, change snapshot.EntryChange) func(form markup.Form, from, to string) bool {
	oldText, newText := cmp.Or(change.Old.File, change.Old.Working), cmp.Or(change.New.File, change.New.Working)
	if oldText.Body() == newText.Body() {
		newText = cmp.Or(change.New.Working, newText)
	}
	was := outlined{before.anchorsIn(change.Old, oldText), oldText.Body()}
	now := outlined{after.anchorsIn(change.New, newText), newText.Body()}
	became := pairHeadings(was, now)
	return func(form markup.Form, from, to string) bool {
		old, next := was.place(form, from), now.place(form, to)
		if old < 0 || next < 0 || was.ids[old] == now.ids[next] {
			return false
		}
		if old < len(became) && became[old] >= 0 {
			return became[old] == next
		}
		// Its section has been rewritten too. Then the one anchor must be gone, and the other new.
		return now.place(form, from) < 0 && was.place(form, to) < 0
	}
}

func (p pairing) pair(old, next int) { p.became[old], p.taken[next] = next, true }

// byText pairs headings that read alike, in order, where there are as many as before.
func (p pairing) byText() {
	group := func(o outlined) map[string][]int {
		places := map[string][]int{}
		for i, h := range o.headings {
			places[h.Text] = append(places[h.Text], i)
		}
		return places
	}
	after := group(p.now)
	for text, places := range group(p.was) {
		if len(after[text]) == len(places) {
			for i, place := range places {
				p.pair(place, after[text][i])
			}
		}
	}
}

// bySection pairs the rest by their words, the most alike first.
func (p pairing) bySection() {
	type section struct {
		place      int
		all, below map[string]bool
	}
	unpaired := func(o outlined, isPaired func(int) bool) (sections []section) {
		for i := range o.headings {
			if !isPaired(i) {
				all, below := o.words(i)
				sections = append(sections, section{i, all, below})
			}
		}
		return sections
	}
	before := unpaired(p.was, func(i int) bool { return p.became[i] >= 0 })
	after := unpaired(p.now, func(i int) bool { return p.taken[i] })
	if len(before)*len(after) > maxCompared {
		return
	}
	type candidate struct {
		old, next int
		likeness  float64
	}
	var candidates []candidate
	for _, old := range before {
		for _, next := range after {
			whole, below := overlap(old.all, next.all), overlap(old.below, next.below)
			if max(whole, below) >= enoughOverlap || p.was.headings[old.place].Text == p.now.headings[next.place].Text {
				candidates = append(candidates, candidate{old.place, next.place, whole + below})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if p.became[c.old] < 0 && !p.taken[c.next] {
			p.pair(c.old, c.next)
		}
	}
}

// byPlace pairs a heading that has the level, the neighbour above and the very text below that one had.
func (p pairing) byPlace() {
	for old, h := range p.was.headings {
		next := 0
		if old > 0 {
			next = p.became[old-1] + 1
		}
		if p.became[old] >= 0 || old > 0 && next == 0 || next >= len(p.now.headings) || p.taken[next] {
			continue
		}
		if h.Level == p.now.headings[next].Level && strings.TrimSpace(p.was.section(old)) == strings.TrimSpace(p.now.section(next)) {
			p.pair(old, next)
		}
	}
}
