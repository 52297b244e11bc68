// Package markup says where things are in a page's source: its code, its
// addresses, its template tags, its links and its anchors. It reads in one pass
// and gives byte offsets, which a Markdown syntax tree does not keep, so that
// callers can change a word or a link and nothing around it.
package markup

import (
	"cmp"
	"path"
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

// Form is how a link names its target.
type Form int

// The forms of a link.
const (
	// Plain is a URL or a relative path, in Markdown or in href.
	Plain Form = iota
	// Embedded is that of an image or other src.
	Embedded
	// Guessed is a quoted path in a tag or import, which may mean something else.
	Guessed
	// HugoRef is the argument of ref or relref.
	HugoRef
	// JekyllLink is the argument of link.
	JekyllLink
	// JekyllPost is the argument of post_url.
	JekyllPost
)

// Link is the place of a target as written, with its query and fragment.
type Link struct {
	Span
	Form Form
}

// Outline is what Scan finds.
type Outline struct {
	Regions []Region
	Links   []Link
	// Headings holds the source of each heading and defined term, and IDs the ids that are spelled out.
	Headings, IDs []string
	// Includes is set if the text pulls in another, whose headings are not known.
	Includes bool
}

// Scan reads a text of the file at that path, whose extension tells the dialect.
func Scan(file, text string) *Outline {
	extension := strings.ToLower(path.Ext(file))
	s := &scanner{text: text, isMDX: extension == ".mdx", sought: map[string]Span{}}
	s.indentIsCode = !s.isMDX && extension != ".html" && extension != ".htm"
	s.blocks()
	return &s.Outline
}

type scanner struct {
	Outline
	text                string
	isMDX, indentIsCode bool
	// sought holds, for each closer, the last stretch of text in which none starts, so that none is read twice.
	sought map[string]Span
	// inArgument is set while a tag is read that stands in another's argument.
	inArgument bool
}

func (s *scanner) mark(kind Kind, start, end int) {
	s.Regions = append(s.Regions, Region{Span{start, end}, kind})
}

func (s *scanner) link(form Form, start, end int) {
	if start < end {
		s.Links = append(s.Links, Link{Span{start, end}, form})
		s.mark(Address, start, end)
	}
}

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
		s.sought[closer] = without
	}
	if without.End == len(s.text) {
		return -1
	}
	return without.End + len(closer)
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
