package markup

import (
	"regexp"
	"strings"
)

// container is a block that holds others: a quote, or else a list item, a footnote or an admonition.
type container struct {
	isQuote bool
	// indent is how far the lines in it are set in.
	indent int
}

// maxDepth bounds the containers that are matched for each line.
const maxDepth = 64

// cursor is a place in a line, after any spaces.
type cursor struct {
	at, column int
	// indent is the width of those spaces, less what containers have taken.
	indent int
}

// skip passes over some bytes that are no spaces, and then over the spaces after them.
func (c cursor) skip(text string, width, end int) cursor {
	from := c.column + width
	for c.at, c.column = c.at+width, from; c.at < end && strings.IndexByte(spaces, text[c.at]) >= 0; c.at++ {
		if text[c.at] == '\t' {
			c.column += codeIndent - c.column%codeIndent
		} else {
			c.column++
		}
	}
	c.indent = c.column - from
	return c
}

func (c cursor) skipQuoteMark(text string, end int) cursor {
	c = c.skip(text, 1, end)
	c.indent = max(0, c.indent-1)
	return c
}

// enter passes over the margin that the open containers give a line, and counts those that it stays in.
func (b *blockReader) enter(start, end int) (c cursor, depth int) {
	c = cursor{at: start}.skip(b.text, 0, end)
	for _, open := range b.containers {
		switch {
		case open.isQuote && c.at < end && b.text[c.at] == '>':
			c = c.skipQuoteMark(b.text, end)
		case !open.isQuote && (c.at == end || c.indent >= open.indent):
			c.indent = max(0, c.indent-open.indent)
		default:
			return c, depth
		}
		depth++
	}
	return c, depth
}

func (b *blockReader) open(c container) {
	if len(b.containers) < maxDepth {
		b.containers = append(b.containers, c)
	}
	b.endParagraph()
}

// openContainers passes over the marks that start some in a line.
func (b *blockReader) openContainers(c cursor, end int) cursor {
	for c.at < end && (c.indent < codeIndent || !b.indentIsCode(c.at)) {
		if b.text[c.at] == '>' {
			b.open(container{isQuote: true})
			c = c.skipQuoteMark(b.text, end)
			continue
		}
		width, indent := b.footnoteDefinition(c.at, end), codeIndent
		if width == 0 {
			width = markerWidth(b.text[c.at:end])
			if width == 0 {
				break
			}
			if b.text[c.at] == ':' && b.TermAnchors && b.term.End > 0 {
				b.heading(0, b.term)
			}
			if b.Syntax != PythonMarkdown {
				indent = width
			}
		}
		b.open(container{indent: c.indent + indent})
		c, b.term = c.skip(b.text, width, end), Span{}
	}
	return c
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

var admonition = regexp.MustCompile(`^(!!!|\?\?\?\+?) *\w|^===[!+]* +"`)

func (b *blockReader) isAdmonition(line string) bool {
	return b.Admonitions && strings.IndexByte("!?=", line[0]) >= 0 && admonition.MatchString(line)
}

// interrupts reports whether a line starts a block even where a paragraph is open.
func (b *blockReader) interrupts(line string) bool {
	for _, start := range [...]string{"#", ">", "---", "```", "~~~", "[^"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return markerWidth(line) > 0 || b.isAdmonition(line)
}

// fenceEnd returns the end of the line that closes a fence, or of the last line of the container that it is in.
func (b *blockReader) fenceEnd(opened cursor, end int, fence string) int {
	isStrict := b.Syntax == CommonMark || b.Syntax == MDX
	for end < len(b.text) {
		next := b.lineEnd(end + 1)
		c, depth := b.enter(end+1, next)
		if depth < len(b.containers) && (isStrict || b.containers[depth].isQuote) {
			return end
		}
		line := strings.TrimRight(b.text[c.at:next], spaces)
		closes := strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
		if closes && (c.indent < opened.indent+codeIndent || !b.indentIsCode(opened.at)) {
			return next
		}
		end = next
	}
	return end
}
