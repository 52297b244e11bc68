package buildcode

import (
	"regexp"
	"strings"
)

// mdxScanner finds imports, exports and expressions. It passes over code
// fences and spans only while it is sure that MDX takes them for such.
type mdxScanner struct {
	text   string
	at     int
	pieces []piece
	// doubtsFences holds to the end, and doubtsSpans to the end of the paragraph.
	doubtsFences, doubtsSpans bool
	// mayBeTable is set in a paragraph where a bar may end a cell, and with it a span.
	mayBeTable bool
	around     containers
	// vue is set for a page of Markdown that becomes a Vue template, and inHTML while that is in a block of HTML.
	vue, inHTML bool
}

// The kinds of piece in MDX.
const (
	mdxModule     = "MDX import or export"
	mdxExpression = "MDX expression"
)

var (
	esmStart  = regexp.MustCompile(`^(?:import|export)\b`)
	headingID = regexp.MustCompile(`^\{#[\w-]+\}$`)
	tableRule = regexp.MustCompile(`(?m)^[ \t>|:]*-[ \t|:-]*$`)
	blankLine = regexp.MustCompile(`\n[ \t]*\n`)
	// countable has no comment or pattern, and no bracket in a string.
	countable = regexp.MustCompile(`^(?:[^'"/]|"[^"\\(){}\[\]]*"|'[^'\\(){}\[\]]*')*$`)
	tagStart  = regexp.MustCompile(`^<[\pL_$]`)
)

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

func mdxPieces(text string) []piece { return (&mdxScanner{text: toLF(text)}).scan() }

func (s *mdxScanner) scan() []piece {
	for afterBlank := true; s.at < len(s.text); {
		line := s.line()
		if strings.Trim(line, " \t") == "" {
			s.doubtsSpans, s.inHTML, afterBlank = false, false, true
			s.at += len(line) + 1
			continue
		}
		s.around.pass(line, afterBlank)
		if afterBlank {
			s.mayBeTable = tableRule.MatchString(s.text[s.at:s.paragraphEnd(s.at)])
		}
		fence, start := fenceStart.FindStringSubmatch(line), s.at
		if fence != nil && !afterBlank && strings.TrimSpace(fence[1]) != "" { // not every marker can interrupt a paragraph
			fence = nil
		}
		afterBlank = false
		switch {
		case s.vue:
			s.vueLine(line, fence)
		case esmStart.MatchString(line):
			s.esm()
		case fence != nil && !s.doubtsFences && !strings.Contains(fence[3], "mdx-code-block"):
			s.at += len(line) + 1
			s.skipFence(columnAfter(fence[1]), fence[2])
		default:
			s.doubtsFences = s.doubtsFences || strings.Contains(line, "```") || strings.Contains(line, "~~~")
			s.prose()
		}
		if passed := s.text[start:min(s.at, len(s.text))]; blankLine.MatchString(passed) { // this is another paragraph
			s.mayBeTable = true
		}
	}
	return s.pieces
}

func (s *mdxScanner) line() string {
	line, _, _ := strings.Cut(s.text[s.at:], "\n")
	return line
}

// paragraphEnd returns where the first blank line after from starts.
func (s *mdxScanner) paragraphEnd(from int) int {
	if blank := blankLine.FindStringIndex(s.text[from:]); blank != nil {
		return from + blank[0]
	}
	return len(s.text)
}

// span returns the length of the code span that starts rest, if that surely is one, or else 0.
func (s *mdxScanner) span(rest string) int {
	line, _, _ := strings.Cut(rest, "\n")
	opening := len(line) - len(strings.TrimLeft(line, "`"))
	for at := opening; at < len(line) && !s.doubtsSpans; {
		run := len(line[at:]) - len(strings.TrimLeft(line[at:], "`"))
		switch {
		case run == opening:
			return at + run
		case line[at] == '|' && s.mayBeTable && (line[at-1] != '\\' || line[at-2] == '\\'):
			return 0
		}
		at += max(run, 1)
	}
	return 0
}

// balancedEnd returns where, at or after least, the brackets opened since s.at are all closed.
func (s *mdxScanner) balancedEnd(least int) int {
	depth, inTemplate := 0, false
	for i := s.at; i < len(s.text); i++ {
		switch s.text[i] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		case '`':
			inTemplate = !inTemplate
		}
		if i+1 >= least && depth <= 0 && !inTemplate {
			return i + 1
		}
	}
	return len(s.text)
}

var simpleImport = regexp.MustCompile(`^import [\w\s,{}*]*['"][^'"\\]+['"];?$`)

// esm takes a block of imports and exports. Plain imports count one by one,
// so that a page may pick from those that the site has.
func (s *mdxScanner) esm() {
	end := s.paragraphEnd(s.balancedEnd(s.paragraphEnd(s.at)))
	block := strings.TrimSpace(s.text[s.at:end])
	for block != "" {
		line, rest, _ := strings.Cut(block, "\n")
		if !simpleImport.MatchString(line) {
			line, rest = block, ""
		}
		s.pieces, block = append(s.pieces, piece{mdxModule, line}), rest
	}
	s.at = end
}

// prose scans to the end of a line, or of a tag or expression that starts on it.
func (s *mdxScanner) prose() {
	for ; s.at < len(s.text) && s.text[s.at] != '\n'; s.at++ {
		rest := s.text[s.at:]
		switch {
		case rest[0] == '\\' && len(rest) > 1 && strings.ContainsRune("\\`{<", rune(rest[1])):
			s.at++
		case rest[0] == '`':
			length := s.span(rest)
			s.at, s.doubtsSpans = s.at+max(0, length-1), length == 0
		case strings.HasPrefix(rest, "]("): // a backtick in an address opens no span
			end := strings.IndexAny(rest[2:], ")`(\"'<\\\n")
			s.doubtsSpans = s.doubtsSpans || end < 0 || rest[2+end] != ')'
		case rest[0] == '{':
			s.expression()
		case rest[0] == '<' && tagStart.MatchString(rest):
			s.tag()
		}
	}
	s.at++
}

// expression leaves s.at on its last byte. One whose brackets cannot be counted
// runs at least to the paragraph's last brace.
func (s *mdxScanner) expression() {
	end := s.balancedEnd(s.at + 1)
	if !countable.MatchString(s.text[s.at:end]) {
		end += strings.LastIndexByte(s.text[end:s.paragraphEnd(end)], '}') + 1
	}
	if text := s.text[s.at:end]; !headingID.MatchString(text) {
		s.pieces = append(s.pieces, piece{mdxExpression, text})
	}
	s.at = end - 1
}

// tag leaves s.at on the end of a JSX tag, within which backticks mean nothing.
func (s *mdxScanner) tag() {
	for ; s.at < len(s.text) && s.text[s.at] != '>'; s.at++ {
		switch c := s.text[s.at]; c {
		case '{':
			s.expression()
		case '"', '\'':
			quoted, _, _ := strings.Cut(s.text[s.at+1:], string(c))
			if !strings.Contains(quoted, "{") { // which is code if this is no tag after all
				s.at += len(quoted) + 1
			} else {
				s.doubtsFences, s.doubtsSpans = true, true
			}
		}
	}
}
