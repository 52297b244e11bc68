package buildcode

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A fence may follow a list's marker. Docusaurus unwraps an mdx-code-block, so that is no fence.
	fenceStart = regexp.MustCompile("^([ \t]*(?:(?:[-+*]|[0-9]{1,9}[.)]) {1,4})?)(```+|~~~+)([^`]*)$")
	itemMarker = regexp.MustCompile(`^[ \t]*(?:[-+*]|[0-9]{1,9}[.)]|\[\^[^\]]*\]:)([ \t]*)`)
)

// containers are the blocks that may be open around a line, and whose end would
// end a fence in them. To count one too many only makes for doubt.
type containers struct {
	// columns are where the content of list items may start.
	columns    []int
	inFootnote bool
	// inDirective holds from the first ::: on.
	inDirective bool
}

// columnAfter returns the width of the start of a line.
func columnAfter(start string) (column int) {
	for _, c := range []byte(start) {
		column++
		if c == '\t' {
			column += (4 - column%4) % 4
		}
	}
	return column
}

func indentOf(line string) int {
	return columnAfter(line[:len(line)-len(strings.TrimLeft(line, " \t"))])
}

// pass takes in a line that is not blank. Only after a blank one does its indent surely close anything.
func (c *containers) pass(line string, afterBlank bool) {
	if indent := indentOf(line); afterBlank {
		c.columns = slices.DeleteFunc(c.columns, func(column int) bool { return column > indent })
		c.inFootnote = c.inFootnote && indent > 0
	}
	c.inDirective = c.inDirective || strings.Contains(line, ":::")
	const maxColumns = 100
	for at := 0; len(c.columns) < maxColumns; {
		m := itemMarker.FindStringSubmatchIndex(line[at:])
		if m == nil {
			return
		}
		c.inFootnote = c.inFootnote || line[at+m[2]-1] == ':'
		if m[2] == m[3] && at+m[3] < len(line) { // emphasis, or a number
			return
		}
		c.columns = append(c.columns, columnAfter(line[:at+m[2]])+1, columnAfter(line[:at+m[3]]))
		at += m[3]
	}
	c.inFootnote = true // which holds every line of a fence to the fence's own indent
}

// floor returns the indent at which a line surely stays in a fence that starts at a column.
func (c *containers) floor(fence int) (floor int) {
	if c.inFootnote {
		return fence
	}
	for _, column := range c.columns {
		if column <= fence {
			floor = max(floor, column)
		}
	}
	return floor
}

// skipFence passes the lines of a fence, and its end. MDX has no indented code, so that may have any indent.
func (s *mdxScanner) skipFence(column int, marker string) {
	for floor := s.around.floor(column); s.at < len(s.text); {
		line := s.line()
		trimmed := strings.Trim(line, " \t")
		if trimmed != "" && (indentOf(line) < floor || s.around.inDirective && len(trimmed) >= 3 && strings.Trim(trimmed, ":") == "") { // what held it may have ended
			s.doubtsFences = true
			return
		}
		s.at += len(line) + 1
		if strings.HasPrefix(trimmed, marker) && strings.Trim(trimmed, marker[:1]) == "" {
			s.doubtsFences = s.vue && indentOf(line) > column // in plain Markdown, this may be a line of the sample
			return
		}
	}
}
