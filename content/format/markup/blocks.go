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
	// containers are those that are open, outermost first.
	containers []container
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

// line reads what begins with the line at an offset, and returns the end of the last line that it took.
func (b *blockReader) line(at int) int {
	end := b.lineEnd(at)
	c, depth := b.enter(at, end)
	goesOn := b.inParagraph() && c.at < end && !b.interrupts(b.text[c.at:end])
	if depth < len(b.containers) && !goesOn {
		b.containers = b.containers[:depth]
		b.endParagraph()
	}
	c = b.openContainers(c, end)
	line := strings.TrimRight(b.text[c.at:end], spaces)
	switch {
	case line == "":
		b.endParagraph()
		return end
	case !b.inParagraph() && c.indent >= codeIndent && b.indentIsCode(c.at):
		b.code(c.at, end)
		return end
	}
	if next, isLeaf := b.leaf(line, c, end); isLeaf {
		b.term = Span{}
		b.endParagraph()
		return next
	}
	if !b.inParagraph() {
		b.paragraph.Start = c.at
	}
	end = b.inline(c.at, end)
	b.paragraph.End, b.term = end, Span{c.at, c.at + len(line)}
	return end
}

// leaf reads a block that is no paragraph, if one begins with the line, and returns where that ends.
func (b *blockReader) leaf(line string, place cursor, end int) (next int, isLeaf bool) {
	start := place.at
	run := len(line) - len(strings.TrimLeft(line, line[:1]))
	switch c := line[0]; {
	case run >= 3 && c == '`' && !b.unwrapping && strings.TrimSpace(line[run:]) == "mdx-code-block":
		return b.unwrap(place, end, line[:run]), true
	case run >= 3 && (c == '~' || c == '`' && !strings.Contains(line[run:], "`")):
		end = b.fenceEnd(place, end, line[:run])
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
		b.open(container{indent: place.indent + codeIndent})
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
func (b *blockReader) unwrap(place cursor, end int, fence string) int {
	b.mark(Tag, place.at, end)
	last := b.fenceEnd(place, end, fence)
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
