package markup

import (
	"sort"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
)

// BodyLine returns the line of a file on which its body starts.
func BodyLine(doc *codec.Document) int {
	return 1 + strings.Count(doc.Source(), "\n") - strings.Count(doc.Body(), "\n")
}

// Locator finds the lines of a file on which pieces of its texts stand. Asked
// for them in the order of the file, it reads that once.
type Locator struct {
	doc *codec.Document
	// The rest is set at the first question.
	source   string
	starts   []int // of the lines
	bodyLine int
	pathLine func(path string) int
	// after holds, by key, the offset of the last piece found.
	after  map[string]int
	misses int
}

// maxMisses bounds how often a file is searched to the end in vain.
const maxMisses = 100

// NewLocator returns the Locator of a document, at no cost.
func NewLocator(doc *codec.Document) *Locator { return &Locator{doc: doc} }

// PathLine is as [codec.Document.Lines].
func (l *Locator) PathLine(path string) int {
	if l.pathLine == nil {
		l.pathLine = l.doc.Lines()
	}
	return l.pathLine(path)
}

// Line returns the line on which a piece of a key's value stands, or that of
// the key if the file spells the piece with escapes. The key of the body is "".
func (l *Locator) Line(key, piece string) int {
	if l.after == nil {
		l.source, l.bodyLine, l.after, l.starts = l.doc.Source(), BodyLine(l.doc), map[string]int{}, []int{0}
		for line := range strings.Lines(l.source) {
			l.starts = append(l.starts, l.starts[len(l.starts)-1]+len(line))
		}
	}
	first, end := l.bodyLine, len(l.source)
	if key != "" {
		first, end = l.PathLine(key), l.starts[min(l.bodyLine, len(l.starts)-1)]
	}
	start := l.starts[min(first, len(l.starts))-1]
	for _, from := range [...]int{max(start, l.after[key]), start} {
		if l.misses >= maxMisses || from > end {
			break
		}
		if i := strings.Index(l.source[from:end], piece); i >= 0 {
			l.after[key] = from + i
			return sort.SearchInts(l.starts, from+i+1)
		}
		l.misses++
	}
	return first
}

// Lines finds the lines of the spans of one text. It counts from the last span that it was asked for.
type Lines struct {
	locator   *Locator
	key, text string
	line, at  int
}

// In returns the Lines of the text under a key, or with "" of the body.
func (l *Locator) In(key, text string) *Lines { return &Lines{locator: l, key: key, text: text} }

// Of returns the line of the file on which a span starts.
func (l *Lines) Of(span Span) int {
	if l.key != "" {
		return l.locator.Line(l.key, span.In(l.text))
	}
	if l.line == 0 || span.Start < l.at {
		l.line, l.at = BodyLine(l.locator.doc), 0
	}
	l.line, l.at = l.line+strings.Count(l.text[l.at:span.Start], "\n"), span.Start
	return l.line
}
