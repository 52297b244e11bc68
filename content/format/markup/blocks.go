package markup

import (
	"regexp"
	"strings"
)

const (
	codeIndent = 4
	spaces     = " \t\r"
)

func (s *scanner) indentIsCode(at int) bool {
	return s.Syntax != MDX && !s.NoIndentedCode && at >= s.elementEnd
}

// blockReader walks the lines of a text, and hands those that are not code to inline.
type blockReader struct {
	*scanner
	// containers are the columns at which the text of the open list items, footnotes and admonitions starts.
	containers []int
	// paragraph is the one that is open, or empty. term is the last line of the last one.
	paragraph, term Span
	unwrapping      bool
}

func (s *scanner) blocks() {
	b := blockReader{scanner: s}
	for at := 0; at < len(s.text); {
		at = b.line(at) + 1
	}
}

func (b *blockReader) inParagraph() bool { return b.paragraph.End > 0 }

func (b *blockReader) endParagraph() { b.paragraph, b.brackets = Span{}, b.brackets[:0] }

func (b *blockReader) floor() int {
	if len(b.containers) == 0 {
		return 0
	}
	return b.containers[len(b.containers)-1]
}

// line reads what begins with the line at an offset, and returns the end of the last line that it took.
func (b *blockReader) line(at int) int {
	end := b.lineEnd(at)
	start, column := margin(b.text, at, end)
	if start == end {
		b.endParagraph()
		return end
	}
	for column < b.floor() && (!b.inParagraph() || b.interrupts(b.text[start:end])) {
		b.containers = b.containers[:len(b.containers)-1]
		b.endParagraph()
	}
	if !b.inParagraph() && column >= b.floor()+codeIndent && b.indentIsCode(start) {
		b.code(start, end)
		return end
	}
	start = b.openContainers(start, end, column)
	line := strings.TrimRight(b.text[start:end], spaces)
	if next, isLeaf := b.leaf(line, start, end); isLeaf {
		b.term = Span{}
		b.endParagraph()
		return next
	}
	if !b.inParagraph() {
		b.paragraph.Start = start
	}
	end = b.inline(start, end)
	b.paragraph.End, b.term = end, Span{start, start + len(line)}
	return end
}

// interrupts reports whether a line starts a block even where a paragraph is open.
func (b *blockReader) interrupts(line string) bool {
	return markerWidth(line) > 0 || line[0] == '#' || strings.HasPrefix(line, "---") || b.isAdmonition(line)
}

var admonition = regexp.MustCompile(`^(!!!|\?\?\?\+?) *\w|^===[!+]* +"`)

func (b *blockReader) isAdmonition(line string) bool {
	return b.Admonitions && line != "" && strings.IndexByte("!?=", line[0]) >= 0 && admonition.MatchString(line)
}

// openContainers passes over the markers at the start of a line, and returns where its text starts.
func (b *blockReader) openContainers(start, end, column int) int {
	if width := b.footnoteDefinition(start, end); width > 0 {
		b.containers = append(b.containers, column+codeIndent)
		b.endParagraph()
		return start + width
	}
	for width := markerWidth(b.text[start:end]); width > 0; width = markerWidth(b.text[start:end]) {
		if b.text[start] == ':' && b.TermAnchors && b.term.End > 0 {
			b.heading(0, b.term)
		}
		if b.Syntax == PythonMarkdown {
			column += codeIndent
		} else {
			column += width
		}
		start, b.term, b.containers = start+width, Span{}, append(b.containers, column)
		b.endParagraph()
	}
	if b.isAdmonition(b.text[start:end]) {
		b.containers = append(b.containers, column+codeIndent)
	}
	return start
}

// leaf reads a block that is no paragraph, if one begins with the line, and returns where that ends.
func (b *blockReader) leaf(line string, start, end int) (next int, isLeaf bool) {
	if line == "" {
		return end, true
	}
	run := len(line) - len(strings.TrimLeft(line, line[:1]))
	switch c := line[0]; {
	case run >= 3 && c == '`' && !b.unwrapping && strings.TrimSpace(line[run:]) == "mdx-code-block":
		return b.unwrap(start, end, line[:run]), true
	case run >= 3 && (c == '~' || c == '`' && !strings.Contains(line[run:], "`")):
		end = b.fenceEnd(start, end, line[:run])
		b.code(start, end)
		return end, true
	case c == '#' && run <= 6 && run < len(line) && (line[run] <= ' ' || b.Syntax == PythonMarkdown):
		b.heading(run, Span{start + run, start + len(line)})
		return b.inline(start, end), true
	case (c == '=' || c == '-') && run == len(line):
		if b.inParagraph() {
			b.heading(1+strings.IndexByte("=-", c), b.paragraph)
		}
		return end, true
	case (c == 'i' || c == 'e') && !b.inParagraph() && b.isModule(line):
		return b.module(start), true
	case b.isAdmonition(line):
		if c == '=' {
			b.Tabs = append(b.Tabs, line[run:])
		}
		return b.inline(start, end), true
	case b.Syntax == PythonMarkdown && strings.HasPrefix(line, "::: "): // mkdocstrings writes a reference here
		b.mark(Tag, start, end)
		b.Includes = true
		return end, true
	case b.Snippets && (c == '-' || c == '<') && snippetLine.MatchString(line):
		b.snippet(start, start+len(line))
		return end, true
	case c == '[':
		return b.definition(start, end)
	}
	return end, false
}

// unwrap reads what a fence holds as if there were none, as Docusaurus does, and returns where it ends.
func (b *blockReader) unwrap(start, end int, fence string) int {
	b.mark(Tag, start, end)
	last := b.fenceEnd(start, end, fence)
	closing := strings.LastIndexByte(b.text[:last], '\n')
	b.endParagraph()
	b.unwrapping = true
	for end < closing {
		end = b.line(end + 1)
	}
	b.unwrapping = false
	return max(end, last)
}

var (
	moduleLine = regexp.MustCompile(`^(import|export)\s`)
	importLine = regexp.MustCompile(`^import .* from ["'][^"']+["'];?$`)
)

// isModule also takes what can only be an import in plain Markdown, which a bundler may read as MDX.
func (b *blockReader) isModule(line string) bool {
	return b.Syntax == MDX && moduleLine.MatchString(line) || importLine.MatchString(line)
}

// module reads the imports and exports of MDX, which go on to a blank line or a fence.
func (b *blockReader) module(start int) int {
	end := b.lineEnd(start)
	for end < len(b.text) {
		next := b.lineEnd(end + 1)
		if line := strings.TrimSpace(b.text[end+1 : next]); line == "" || strings.HasPrefix(line, "```") {
			break
		}
		end = next
	}
	b.mark(Tag, start, end)
	b.arguments(tag{Span: Span{start, end}})
	return end
}

// snippetLine finds the file, if the line names one, in MkDocs's --8<-- "a.md" and VitePress's <<< ./a.js.
var snippetLine = regexp.MustCompile(`^(?:-+8<-+|<<<)(?:$| +["']?([^\s"':#{\[]*))`)

func (b *blockReader) snippet(start, end int) {
	b.mark(Tag, start, end)
	b.Includes = b.Includes || b.text[start] == '-'
	if at := snippetLine.FindStringSubmatchIndex(b.text[start:end]); at[2] >= 0 {
		b.link(Snippet, start+at[2], start+at[3])
	}
}

// margin passes over indentation and quote marks, and counts the columns since the last of those.
func margin(text string, at, end int) (start, column int) {
	for ; at < end; at++ {
		switch text[at] {
		case ' ':
			column++
		case '\t':
			column += codeIndent - column%codeIndent
		case '>':
			column = 0
			if at+1 < end && text[at+1] == ' ' {
				at++
			}
		case '\r':
		default:
			return at, column
		}
	}
	return at, column
}

// markerWidth measures what opens a list item or a definition, with the spaces after it.
func markerWidth(line string) int {
	rest := strings.TrimLeft(line, "0123456789")
	symbols := "-+*:"
	if len(rest) < len(line) {
		symbols = ".)"
	}
	if len(rest) < 2 || strings.IndexByte(symbols, rest[0]) < 0 || (rest[1] != ' ' && rest[1] != '\t') {
		return 0
	}
	return len(line) - len(strings.TrimLeft(rest[1:], " \t"))
}

// fenceEnd returns the end of the line that closes a fence. One that is opened in a quote ends with it.
func (s *scanner) fenceEnd(start, end int, fence string) int {
	lineStart := strings.LastIndexByte(s.text[:start], '\n') + 1
	quoted := strings.Contains(s.text[lineStart:start], ">")
	for end < len(s.text) {
		at, next := end+1, s.lineEnd(end+1)
		first, _ := margin(s.text, at, next)
		inQuote := strings.Contains(s.text[at:first], ">")
		if quoted && !inQuote {
			return end
		}
		line := strings.TrimRight(s.text[first:next], spaces)
		closes := quoted == inQuote && strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
		if closes && (!s.indentIsCode(start) || first-at < start-lineStart+codeIndent) {
			return next
		}
		end = next
	}
	return end
}
