package richtext

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark takes quadratic time over nesting and unmatched openers, and pads
// short table rows without limit. These bounds keep its work linear; they are
// checked from inside the parser so that code blocks are never mistaken.
const (
	maxDepth       = 16    // quotes, list items and definitions around a block
	maxOpeners     = 500   // runs of inline syntax in a paragraph, heading or table row
	maxCells       = 20000 // in a table
	maxDefinitions = 2000  // with no blank line among them
	maxTerms       = 50    // that share a definition
	maxTagLines    = 50    // of a template or JSX tag in running text

	// maxFootnoteMarks counts references and definitions in a text.
	maxFootnoteMarks = 2000

	// maxExpansion bounds the bytes that reference links may repeat, per byte of source.
	maxExpansion = 8
	// minExpansion is how many bytes they may repeat however short the source is.
	minExpansion = 1 << 20
)

var opensInline = byteSet("`*_~[]<{")

func countOpeners(line []byte) int {
	count := 0
	for i, c := range line {
		switch {
		case !opensInline[c], i > 0 && line[i-1] == '\\' && (i < 2 || line[i-2] != '\\'):
		case c == '[' || c == '<' || c == '{' || i == 0 || line[i-1] != c || i > 1 && (line[i-2] == c || line[i-2] == '\\'):
			count++
		}
	}
	return count
}

// hasCostlyText judges a paragraph that is about to be parsed as running text.
func hasCostlyText(lines *text.Segments, source []byte) bool {
	count := 0
	for i := range lines.Len() {
		count += countOpeners(lineAt(lines, i, source))
	}
	return count > maxOpeners
}

// hasCostlyLines judges a paragraph that may yet prove to be a table or definitions.
func hasCostlyLines(lines *text.Segments, source []byte) bool {
	var size, cells, labels int
	for i := range lines.Len() {
		line := bytes.TrimSpace(lineAt(lines, i, source))
		if countOpeners(line) > maxOpeners {
			return true
		}
		size += len(line) + 1
		labels += bytes.Count(line, []byte("]:"))
		if len(bytes.Trim(line, "|-: \t")) == 0 {
			columns := bytes.Count(bytes.Trim(line, "|"), []byte("|")) + 1
			cells = max(cells, columns*(lines.Len()-i))
		}
	}
	return cells > min(size, maxCells) || labels > maxDefinitions
}

// costlyLineParser takes the rest of a line that nests too deep, or a heading with too many openers.
type costlyLineParser struct{}

func (costlyLineParser) Trigger() []byte { return []byte(">-+*#0123456789") }

func (costlyLineParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if parent.Kind() == ast.KindList { // a list holds only items
		return nil, parser.NoChildren
	}
	line, segment := reader.PeekLine()
	rest := bytes.TrimLeft(line, " \t")
	markers := countMarkers(rest)
	tooDeep := markers > 0 && depthOf(parent)+markers > maxDepth
	if !tooDeep && (rest[0] != '#' || countOpeners(rest) <= maxOpeners) {
		return nil, parser.NoChildren
	}
	node := &sourceNode{}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (costlyLineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Close
}

func (costlyLineParser) Close(ast.Node, text.Reader, parser.Context) {}

func (costlyLineParser) CanInterruptParagraph() bool { return true }

func (costlyLineParser) CanAcceptIndentedLine() bool { return false }

func depthOf(node ast.Node) int {
	depth := 0
	for ; node != nil; node = node.Parent() {
		switch node.Kind() {
		case ast.KindBlockquote, ast.KindListItem, extended.KindDefinitionDescription:
			depth++
		}
	}
	return depth
}

// countMarkers counts the quote and list markers that begin a line, stopping once past maxDepth.
func countMarkers(line []byte) int {
	count := 0
	for ; count <= maxDepth && len(line) > 0; count++ {
		number := len(line) - len(bytes.TrimLeft(line, "0123456789"))
		symbols := "-+*"
		if number > 0 {
			symbols = ".)"
		}
		isItem := len(line) > number+1 && bytes.ContainsAny(line[number:number+1], symbols) && line[number+1] <= ' '
		if line[0] != '>' && !isItem {
			break
		}
		line = bytes.TrimLeft(line[number+1:], " \t")
	}
	return count
}
