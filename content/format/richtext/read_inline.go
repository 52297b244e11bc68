package richtext

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/galley-cms/galley/schema/value"
)

// inlineReader flattens inline nodes into spans, joining neighbours with equal marks.
type inlineReader struct {
	*reader
	parent   ast.Node
	children []any
	markDefs []any

	// The span being gathered.
	texts []string
	marks []any
}

// readInline reads the children of parent from one up to another, or to the last if until is nil.
func (r *reader) readInline(parent, from, until ast.Node) *inlineReader {
	in := &inlineReader{reader: r, parent: parent}
	for node := from; node != until; node = node.NextSibling() {
		in.readNode(node, nil)
	}
	in.endSpan()
	return in
}

func (in *inlineReader) readNode(node ast.Node, marks []any) {
	switch node := node.(type) {
	case *ast.Text:
		in.readText(node, marks)
	case *ast.CodeSpan:
		in.readCode(node, withMark(marks, markCode))
	case *ast.Emphasis:
		in.readMarked(node, withMark(marks, []string{markEm, markStrong}[node.Level-1]))
	case *gfm.Strikethrough:
		in.readMarked(node, withMark(marks, markStrike))
	case *ast.Link:
		in.readMarked(node, withMark(marks, in.addLink(in.target(node.Destination, node.Title))))
	case *ast.AutoLink:
		address := string(node.Label(in.bytes))
		target := linkTarget{href: address}
		if node.AutoLinkType == ast.AutoLinkEmail {
			target.href = "mailto:" + address
		}
		in.addText(address, withMark(marks, in.addLink(target)))
	case *ast.Image:
		in.addObject(in.image(node), marks)
	case *ast.RawHTML:
		in.addObject(newSource(in.text(node.Segments)), marks)
	}
}

func (in *inlineReader) readMarked(parent ast.Node, marks []any) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		in.readNode(node, marks)
	}
}

// readCode unescapes the pipes in a cell itself: goldmark's pass for that is quadratic in their number.
func (in *inlineReader) readCode(span *ast.CodeSpan, marks []any) {
	for line := span.FirstChild(); line != nil; line = line.NextSibling() {
		code := strings.ReplaceAll(in.line(line.(*ast.Text).Segment), "\n", " ")
		if in.parent.Kind() == gfm.KindTableCell {
			code = strings.ReplaceAll(code, `\|`, "|")
		}
		in.addText(code, marks)
	}
}

func withMark(marks []any, mark string) []any {
	if slices.Contains(marks, any(mark)) {
		return marks
	}
	return append(slices.Clip(marks), mark)
}

func (in *inlineReader) readText(node *ast.Text, marks []any) {
	in.addText(unescape(in.line(node.Segment)), marks)
	switch {
	case node.HardLineBreak():
		in.addText("\n", marks)
	case node.SoftLineBreak() && in.isBreakNeeded(node.Segment.Stop):
		in.addObject(newSource("\n"), marks)
	case node.SoftLineBreak():
		in.addText(" ", marks)
	}
}

// isBreakNeeded reports whether the line break after an offset borders foreign syntax.
func (in *inlineReader) isBreakNeeded(offset int) bool {
	if in.parent.Type() != ast.TypeBlock {
		return false
	}
	lines := in.parent.Lines()
	next := sort.Search(lines.Len(), func(i int) bool { return lines.At(i).Start > offset })
	return next > 0 && next < lines.Len() && (needsOwnLine(in.line(lines.At(next-1))) || needsOwnLine(in.line(lines.At(next))))
}

// addLink defines a link and returns its mark.
func (in *inlineReader) addLink(target linkTarget) string {
	key := markDefKey(len(in.markDefs))
	def := value.Object{member("_type", typeLink), member("_key", key), member("href", target.href)}
	in.markDefs = append(in.markDefs, withText(def, "title", target.title))
	return key
}

func (in *inlineReader) addText(text string, marks []any) {
	if text == "" {
		return
	}
	if !slices.Equal(marks, in.marks) {
		in.endSpan()
	}
	in.texts, in.marks = append(in.texts, text), marks
}

func (in *inlineReader) addObject(object value.Object, marks []any) {
	in.endSpan()
	if len(marks) > 0 {
		object = append(object, member("marks", marks))
	}
	in.children = append(in.children, object)
}

func (in *inlineReader) endSpan() {
	if len(in.texts) > 0 {
		in.children = append(in.children, newSpan(strings.Join(in.texts, ""), in.marks))
		in.texts = in.texts[:0]
	}
}

// trimEdge trims the white space off one end of an unmarked span, and returns it.
func (in *inlineReader) trimEdge(index int, trim func(text, cutset string) string) string {
	if len(in.children) == 0 {
		return ""
	}
	span := in.children[index].(value.Object)
	if typeOf(span) != typeSpan || len(span.List("marks")) > 0 {
		return ""
	}
	text := span.String("text")
	rest := trim(text, " \n")
	if rest == "" {
		in.children = slices.Delete(in.children, index, index+1)
		return text
	}
	in.children[index] = newSpan(rest, nil)
	return strings.Replace(text, rest, "", 1)
}
