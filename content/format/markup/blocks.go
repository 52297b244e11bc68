package markup

import (
	"regexp"
	"strings"
)

const (
	codeIndent = 4
	spaces     = " \t\r"
)

// blocks walks the lines, and hands those that are not code to inline.
func (s *scanner) blocks() {
	var items []int // the columns at which the text of the open list items starts
	paragraph, lastText := false, ""
	for at := 0; at < len(s.text); {
		end := s.lineEnd(at)
		start, column := margin(s.text, at, end)
		if start == end {
			at, paragraph = end+1, false
			continue
		}
		for len(items) > 0 && column < items[len(items)-1] && (!paragraph || markerWidth(s.text[start:end]) > 0) {
			items = items[:len(items)-1]
		}
		floor := 0
		if len(items) > 0 {
			floor = items[len(items)-1]
		}
		if s.indentIsCode && !paragraph && column >= floor+codeIndent {
			s.mark(Code, start, end)
			at = end + 1
			continue
		}
		for width := markerWidth(s.text[start:end]); width > 0; width = markerWidth(s.text[start:end]) {
			if s.text[start] == ':' && lastText != "" {
				s.Headings, lastText = append(s.Headings, lastText), ""
			}
			start, column = start+width, column+width
			items = append(items, column)
		}
		line := strings.TrimRight(s.text[start:end], spaces)
		at, paragraph = s.leaf(line, start, end, paragraph, lastText)
		lastText = ""
		if paragraph {
			lastText = line
		}
	}
}

var (
	moduleLine = regexp.MustCompile(`^(import|export)\s`)
	definition = regexp.MustCompile(`^\[[^\[\]^][^\[\]]*\]:\s*`)
)

// leaf reads what begins with a line. It returns where the next line starts, and whether a paragraph is open.
func (s *scanner) leaf(line string, start, end int, paragraph bool, lastText string) (int, bool) {
	if line == "" {
		return end + 1, false
	}
	run := len(line) - len(strings.TrimLeft(line, line[:1]))
	switch c := line[0]; {
	case run >= 3 && (c == '~' || c == '`' && !strings.Contains(line[run:], "`")):
		end = s.fenceEnd(start, end, line[:run])
		s.mark(Code, start, end)
		return end + 1, false
	case c == '#' && run <= 6 && run < len(line) && line[run] <= ' ':
		s.Headings = append(s.Headings, line[run+1:])
		return s.inline(start, end) + 1, false
	case (c == '=' || c == '-') && run == len(line):
		if paragraph {
			s.Headings = append(s.Headings, lastText)
		}
		return end + 1, false
	case s.isMDX && !paragraph && (c == 'i' || c == 'e') && moduleLine.MatchString(line):
		end = s.after(start, "\n\n") - 1
		if end < 0 {
			end = len(s.text)
		}
		s.mark(Tag, start, end)
		s.arguments(start, end)
		return end + 1, false
	case c == '[' && strings.Contains(line, "]:"):
		if label := definition.FindString(line); label != "" {
			s.mark(Address, start, start+len(label))
			return s.inline(s.destination(Plain, start+len(label), end), end) + 1, paragraph
		}
	}
	return s.inline(start, end) + 1, true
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

// markerWidth measures what opens a list item, a definition or a footnote, with the spaces after it.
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
		if inQuote := strings.Contains(s.text[at:first], ">"); quoted && !inQuote {
			return end
		} else if line := strings.TrimRight(s.text[first:next], spaces); quoted == inQuote && strings.HasPrefix(line, fence) &&
			strings.Trim(line, fence[:1]) == "" && (!s.indentIsCode || first-at < start-lineStart+codeIndent) {
			return next
		}
		end = next
	}
	return end
}
