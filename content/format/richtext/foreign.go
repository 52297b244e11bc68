package richtext

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Foreign syntax is what generators add to Markdown: template tags, MDX,
// footnotes, directives and maths. It is recognised only so as to be left alone.
var (
	footnoteLabel   = regexp.MustCompile(`^\[\^[^\s\[\]]+\]`)
	moduleStatement = regexp.MustCompile(`^(import\s+(['"{*]|\w+\s*,\s*\{|type\s+\{|\w+\s+from\s+['"])|export\s+(\{|default\s|(const|let|var)\s+\w+\s*[=:]|(async\s+)?function\s))`)
	foreignBlock    = regexp.MustCompile(`^(\[\^[^\s\[\]]+\]:|\$\$|\{/\*|\{[{%].*[}%]\}$|\{[{%][^}]*$|</?[A-Z][\w.]*(\s[^>]*|.*>)?$)`)
	foreignLine     = regexp.MustCompile(`^(:::|: |\$\$|\[!\w+\]|\{|</?[A-Z])`)
)

func isModuleStatement(line string) bool {
	return (strings.HasPrefix(line, "import") || strings.HasPrefix(line, "export")) && moduleStatement.MatchString(line)
}

// isForeignParagraph reports whether the first line of a paragraph puts all of it outside Markdown.
func isForeignParagraph(lines *text.Segments, source []byte) bool {
	line := bytes.Trim(lineAt(lines, 0, source), " \t\r\n")
	if len(line) == 0 {
		return false
	}
	switch line[0] {
	case 'i', 'e':
		return moduleStatement.Match(line)
	case '[', '$', '{', '<':
		return foreignBlock.Match(line)
	default:
		return false
	}
}

// needsOwnLine reports whether joining a line to its neighbours would change what a generator makes of it.
func needsOwnLine(line string) bool {
	return line != "" && !isLetter(line[0]) && foreignLine.MatchString(line)
}

// foreignParser reads a footnote reference, template tag or JSX tag as raw text.
// Its value is the bytes that trigger it.
type foreignParser string

func (p foreignParser) Trigger() []byte { return []byte(p) }

func (foreignParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	name := bytes.TrimPrefix(line[1:], []byte("/"))
	switch {
	case bytes.HasPrefix(line, []byte("[^")):
		if label := footnoteLabel.Find(line); label != nil && !bytes.HasPrefix(line[len(label):], []byte("(")) {
			return readRaw(block, through("]"))
		}
	case bytes.HasPrefix(line, []byte("{{")):
		return readRaw(block, through("}}"))
	case bytes.HasPrefix(line, []byte("{%")):
		return readRaw(block, through("%}"))
	case bytes.HasPrefix(line, []byte("{/*")):
		return readRaw(block, through("*/}"))
	case line[0] == '<' && len(name) > 0 && isLetter(name[0]):
		return readRaw(block, throughTag())
	}
	return nil
}

// An endFinder is given line after line. It returns the length up to the end of a construct, or -1.
type endFinder func(line []byte) int

func through(closer string) endFinder {
	return func(line []byte) int {
		if i := bytes.Index(line, []byte(closer)); i >= 0 {
			return i + len(closer)
		}
		return -1
	}
}

// throughTag finds the end of a tag that holds an expression in braces.
func throughTag() endFinder {
	depth, isJSX, isOver := 0, false, false
	return func(line []byte) int {
		for i := 0; i < len(line) && !isOver; i++ {
			switch c := line[i]; {
			case c == '{':
				depth, isJSX = depth+1, true
			case c == '}':
				depth--
			case c == '>' && depth <= 0 && isJSX:
				return i + 1
			case c == '>' && depth <= 0:
				isOver = true
			}
		}
		return -1
	}
}

func readRaw(block text.Reader, findEnd endFinder) ast.Node {
	node := ast.NewRawHTML()
	for line, segment := block.PeekLine(); line != nil && node.Segments.Len() < maxTagLines; line, segment = block.PeekLine() {
		if end := findEnd(line); end >= 0 {
			node.Segments.Append(segment.WithStop(segment.Start + end - segment.Padding))
			block.Advance(end)
			return node
		}
		node.Segments.Append(segment)
		block.AdvanceLine()
	}
	return nil
}
