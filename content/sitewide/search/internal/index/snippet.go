package index

import (
	"html"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

const (
	// snippetWords is the length of a snippet, of which leadWords come before the match.
	snippetWords, leadWords = 32, 6
	// maxRunBytes bounds one word, or what stands between two, in a snippet.
	maxRunBytes = 80
)

// mark is where a doc has a term, in words.
type mark struct {
	start, end int
	term       query.TermSet
}

// Snippet returns HTML: the words around the match, which is in <mark>. It shows
// the place with most of the terms, and the title only if that has more than any other.
func (h Hit) Snippet() string {
	c := h.in.contentsOf(h.doc)
	all := c.words.appendTo(make([]uint32, 0, 1024))
	var marks []mark
	for i := range h.in.terms {
		t := &h.in.terms[i]
		for start := range t.places(all) {
			if !h.in.request.Query.Terms[i].Excluded && (!h.in.request.TitlesOnly || start < int(h.doc.title)) {
				marks = append(marks, mark{start, start + len(t.head) + 1, 1 << i})
			}
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.start - b.start })
	isBreak := func(at int) bool { return at < 0 || at == len(all) || h.in.words.at(all[at]) == words.Break }
	from := bestPlace(marks, int(h.doc.title))
	to := from + 1
	for lead := 0; lead < leadWords && !isBreak(from-1); lead++ {
		from--
	}
	for to-from < snippetWords && !isBreak(to) {
		to++
	}
	text, first := c.textAround(h.doc.source, from, to)
	return excerpt(text, first, from, to, marks, !isBreak(from-1), !isBreak(to))
}

// bestPlace returns the start of the first mark that has most terms close after it.
func bestPlace(marks []mark, title int) (place int) {
	best := 0
	for i, first := range marks {
		var near query.TermSet
		for _, m := range marks[i:] {
			if m.start >= first.start+snippetWords-leadWords || first.start < title && m.start >= title {
				break
			}
			near |= m.term
		}
		worth := 2 * bits.OnesCount32(uint32(near))
		if first.start < title {
			worth--
		}
		if worth > best {
			best, place = worth, first.start
		}
	}
	return place
}

// excerpt renders the words between two places of one field, with an ellipsis where the field goes on.
// at is the place of the first word of text.
func excerpt(text string, at, from, to int, marks []mark, cutBefore, cutAfter bool) string {
	var out strings.Builder
	out.Grow(len(text) + 64)
	if cutBefore {
		out.WriteString("…")
	}
	done, markedTo := 0, 0
	for start, end := range words.Split(text) {
		gap := text[done:start]
		done = end
		if at < from {
			at++
			continue
		}
		if at == to {
			text, done = gap, 0
			break
		}
		if at > from || !cutBefore {
			writeRun(&out, gap)
		}
		open := markedTo > at
		for ; len(marks) > 0 && marks[0].start <= at; marks = marks[1:] {
			markedTo = max(markedTo, min(marks[0].end, to))
		}
		if !open && markedTo > at {
			out.WriteString("<mark>")
		}
		writeRun(&out, text[start:end])
		at++
		if markedTo == at {
			out.WriteString("</mark>")
		}
	}
	if cutAfter {
		out.WriteString("…")
	} else {
		writeRun(&out, text[done:])
	}
	return strings.TrimSpace(out.String())
}

// textAround returns text that holds the words between two places and one more
// on each side, and the place of its first word.
func (c contents) textAround(source File, from, to int) (text string, first int) {
	start, end, offset := 0, math.MaxInt32, 0
	for at, strides := 0, c.strides; len(strides) > 0; at += stride {
		offset += strides.next()
		if at < from {
			start, first = offset, at
		} else if at > to {
			end = offset
			break
		}
	}
	return packedText{source, c.pieces}.slice(start, end), first
}

func writeRun(out *strings.Builder, run string) {
	if len(run) > maxRunBytes {
		run = strings.ToValidUTF8(run[:maxRunBytes], "") + "…"
	}
	for i := range len(run) {
		switch c := run[i]; c {
		case '<', '>', '&', '\'', '"':
			out.WriteString(html.EscapeString(run[i : i+1]))
		default:
			out.WriteByte(max(c, ' ')) // line ends and other controls become spaces
		}
	}
}
