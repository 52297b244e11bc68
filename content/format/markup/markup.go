// Package markup is the one scanner of references. Given a file's dialect, it
// says where a text has code, template tags, links, labels and headings. It reads
// in one pass and gives byte offsets, which a Markdown syntax tree does not keep,
// so that callers can change a word or a link and nothing around it.
package markup

import (
	"cmp"
	"slices"
	"strings"
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Kind is what a region of a text is, if not prose.
type Kind string

// The kinds of region.
const (
	Code Kind = "code"
	// Address is a link's target, a bare URL or a reference's label.
	Address Kind = "urls"
	// Tag is a shortcode, a Liquid, HTML or JSX tag, or an MDX import.
	Tag Kind = "shortcodes"
)

// Region is a part of a text that is not prose. Regions may lie inside each other.
type Region struct {
	Span
	Kind Kind
}

// Outline is what Scan finds.
type Outline struct {
	Regions []Region
	// Links and Labels are in the order of the text. No two links overlap.
	Links  []Link
	Labels []Label
	// IDs are the ids that are spelled out anywhere but on a heading.
	IDs []string
	// Calls are the names of the shortcodes, template tags and components that the text uses.
	Calls []string
	// Tabs are the titles of MkDocs's tabs, from which a setting may make ids.
	Tabs []string
	// Hooked are the arguments of comments that are meant for a hook of MkDocs, which may make ids and labels of them.
	Hooked []string
	// Includes is set if the text pulls in another or calls on a plugin, whose headings and labels are not known.
	Includes bool

	text string
	// lastCounts is set if a label means the last of its definitions, and not the first.
	lastCounts bool
	headings   []Heading // without their Text
	// definedLabels is worked out when a heading needs it.
	definedLabels map[string]bool
}

// Scan reads a text.
func Scan(d Dialect, text string) *Outline {
	s := &scanner{Outline: Outline{text: text}, Dialect: d}
	s.lastCounts = d.Syntax == Kramdown || d.Syntax == PythonMarkdown
	if d.Syntax == HTML {
		s.inline(0, len(text))
	} else {
		s.blocks()
		s.markDefinedImages()
	}
	return &s.Outline
}

type scanner struct {
	Outline
	Dialect
	// sought holds, for each closer, the last stretch of text in which none starts, so that none is read twice.
	sought map[string]Span
	// brackets are those that are open in the paragraph.
	brackets []int
	// elementEnd is where the element or shortcode ends inside which indentation makes no code.
	elementEnd int
	// rawEnd is where a {% raw %} that began inside code ends.
	rawEnd int
	// inArgument is set while a tag is read that stands in another's argument.
	inArgument bool
}

func (s *scanner) mark(kind Kind, start, end int) {
	s.Regions = append(s.Regions, Region{Span{start, end}, kind})
}

func (s *scanner) link(form Form, start, end int) {
	if start < end && (len(s.Links) == 0 || start >= s.Links[len(s.Links)-1].End) {
		s.Links = append(s.Links, Link{Span{start, end}, form})
		s.mark(Address, start, end)
	}
}

// maxReach bounds the search for the end of a code span, a tag or an address, which keeps a scan linear.
const maxReach = 4 << 10

// reach returns the text from at on, as far as one construct may go.
func (s *scanner) reach(at int) string { return s.text[at:min(at+maxReach, len(s.text))] }

// maxClosers bounds how often a text is read to its end, however many kinds of tag it leaves open.
const maxClosers = 256

// after returns the offset just past the next closer, or -1.
func (s *scanner) after(from int, closer string) int {
	without, known := s.sought[closer]
	if !known && len(s.sought) == maxClosers {
		return -1
	}
	if !known || from < without.Start || from > without.End {
		without = Span{from, len(s.text)}
		if i := strings.Index(s.text[from:], closer); i >= 0 {
			without.End = from + i
		}
		if s.sought == nil {
			s.sought = map[string]Span{}
		}
		s.sought[closer] = without
	}
	if without.End == len(s.text) {
		return -1
	}
	return without.End + len(closer)
}

// afterFirst is after for whichever of the closers comes first.
func (s *scanner) afterFirst(from int, closers ...string) int {
	first := -1
	for _, closer := range closers {
		if end := s.after(from, closer); end > 0 && (first < 0 || end < first) {
			first = end
		}
	}
	return first
}

func (s *scanner) lineEnd(from int) int {
	if i := strings.IndexByte(s.text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(s.text)
}

// Mask tells for each byte of a text of that length whether it lies in a region of one of the kinds.
func (o *Outline) Mask(length int, kinds []Kind) []bool {
	regions := slices.DeleteFunc(slices.Clone(o.Regions), func(r Region) bool { return !slices.Contains(kinds, r.Kind) })
	slices.SortFunc(regions, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	mask, at := make([]bool, length), 0
	for _, r := range regions {
		for at = max(at, r.Start); at < r.End; at++ {
			mask[at] = true
		}
	}
	return mask
}
