package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Heading is a heading, or a defined term where those get anchors.
type Heading struct {
	// Span is its source, without the marks that make it a heading and without its attributes.
	Span
	// Level is 1 to 6, or 0 for a defined term.
	Level int
	// Text is what a reader sees: no emphasis marks, tags or addresses, with
	// escapes and entities resolved, and code spans without their ticks.
	Text string
	// Code is where the code spans lie in Text.
	Code []Span
	// ID is the id that is spelled out, or "".
	ID string
	// Computed is set if a template tag adds to the text, so that only the build knows all of it.
	Computed bool
}

// CutFrom returns the text that a heading of level 1 to 6 is in, with an empty line in its place.
func (h Heading) CutFrom(text string) string {
	start := strings.LastIndexByte(text[:h.Start], '\n') + 1
	_, rest, _ := strings.Cut(text[h.End:], "\n")
	if isUnderlined := !strings.Contains(text[start:h.Start], "#"); isUnderlined {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:start] + "\n" + rest
}

var (
	closingMarks = regexp.MustCompile(`(^|\s)#+$`)
	// attribute is one in a list such as {#id .class key="value"}.
	attribute = regexp.MustCompile(`^\s*(?:#([^\s}]+)|\.[\w-]+|([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+)))`)
)

// attributesIn reads what stands between braces, and returns the id that it gives, if any.
func attributesIn(list string) (id string, areAttributes bool) {
	list, areAttributes = strings.CutPrefix(strings.TrimSpace(list), ":")
	if !areAttributes && !strings.ContainsAny(list, "#.=") {
		return "", false
	}
	for match := attribute.FindStringSubmatch(list); match != nil; match = attribute.FindStringSubmatch(list) {
		if match[1] != "" || match[2] == "id" {
			id = match[1] + match[3] + match[4] + match[5]
		}
		list = list[len(match[0]):]
	}
	return id, areAttributes || strings.TrimSpace(list) == ""
}

func (s *scanner) heading(level int, source Span) {
	h := Heading{Span: trimmed(s.text, source), Level: level}
	s.dropClosingMarks(&h)
	line := h.In(s.text)
	if strings.HasSuffix(line, "}%") && strings.Contains(line, "%{") { // as sites set the braces apart from Vue's
		line = line[:len(line)-1]
	}
	if open := strings.LastIndexByte(line, '{'); s.Attributes && open >= 0 && strings.HasSuffix(line, "}") {
		list := line[open+1 : len(line)-1]
		if s.Syntax == MDX { // where it may stand in a comment, or have its braces escaped
			list = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(list, "/*"), "*/"), `\`)
			open = len(strings.TrimSuffix(line[:open], `\`))
		}
		if id, areAttributes := attributesIn(list); areAttributes {
			h.ID, h.Span = id, trimmed(s.text, Span{h.Start, h.Start + len(strings.TrimSuffix(line[:open], "%"))})
			s.dropClosingMarks(&h)
		}
	}
	s.headings = append(s.headings, h)
}

func (s *scanner) dropClosingMarks(h *Heading) {
	if line := h.In(s.text); strings.HasSuffix(line, "#") {
		h.Span = trimmed(s.text, Span{h.Start, h.Start + len(closingMarks.ReplaceAllString(line, ""))})
	}
}

// attributeID takes an id from a list of attributes. In Kramdown, one on the line under a heading is the heading's.
func (s *scanner) attributeID(id string, at int) {
	if id == "" || !s.Attributes {
		return
	}
	if len(s.headings) > 0 {
		last := &s.headings[len(s.headings)-1]
		isNear := last.End <= at && at-last.End < maxName
		if isNear && last.ID == id {
			return
		}
		if isNear && s.Syntax == Kramdown && s.lineEnd(last.End)+1 == at {
			last.ID = id
			return
		}
	}
	s.IDs = append(s.IDs, id)
}

// KeepsAnchorsOf reports whether a text surely has the anchors of an earlier one, on the same headings.
func (o *Outline) KeepsAnchorsOf(before *Outline) bool {
	same := func(a, b Heading) bool { return a.ID == b.ID && a.In(o.text) == b.In(before.text) }
	return len(o.headings) >= len(before.headings) && slices.EqualFunc(o.headings[:len(before.headings)], before.headings, same) &&
		len(o.IDs) >= len(before.IDs) && slices.Equal(o.IDs[:len(before.IDs)], before.IDs)
}

// templateTags finds those in a heading, and the code spans in which they are only text.
var templateTags = regexp.MustCompile("(`[^`]*`)|\\{\\{.*?\\}\\}|\\{%.*?%\\}")

// Headings returns the headings of the text, in order.
func (o *Outline) Headings() []Heading {
	headings := slices.Clone(o.headings)
	for i, h := range headings {
		source := h.In(o.text)
		if strings.Contains(source, "{") {
			untagged := templateTags.ReplaceAllString(source, "$1")
			headings[i].Computed, source = untagged != source, untagged
		}
		if strings.ContainsAny(source, "\\`*_~[<&\n") && len(source) <= maxLabel {
			source, headings[i].Code = o.shownText(source)
		}
		headings[i].Text = source
	}
	return headings
}

var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewStrikethroughParser(), 500))...),
)

// definitions lets a parser of one heading see the labels that its page defines.
type definitions struct {
	parser.Context
	page *Outline
}

func (d definitions) Reference(label string) (parser.Reference, bool) {
	if d.page.definedLabels == nil {
		d.page.definedLabels = d.page.defined()
	}
	return parser.NewReference([]byte(label), nil, nil), d.page.definedLabels[LabelKey(label)]
}

func (o *Outline) shownText(markdown string) (_ string, code []Span) {
	source := []byte(markdown)
	document := inlineParser.Parse(text.NewReader(source), parser.WithContext(definitions{parser.NewContext(), o}))
	var shown, prose strings.Builder
	flush := func() {
		shown.WriteString(Unescape(prose.String()))
		prose.Reset()
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this walker cannot fail
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			prose.Write(node.Label(source))
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				flush()
				code = append(code, Span{shown.Len(), shown.Len() + node.Segment.Len()})
				shown.Write(node.Value(source))
			} else {
				prose.Write(node.Value(source))
			}
			if node.SoftLineBreak() {
				prose.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	flush()
	return shown.String(), code
}
