package markup

import "strings"

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

// These are the bytes with which something other than words may start.
var inMarkdown, inHTML = byteSet("\\`[]<{:"), byteSet("<{:")

// inline reads running text up to the line end, or that of a later line if
// something spans lines, and returns where it stopped.
func (s *scanner) inline(at, end int) int {
	significant := &inMarkdown
	if s.Syntax == HTML {
		significant = &inHTML
	}
	for {
		if at > end {
			end = s.lineEnd(at)
		}
		for at < end && !significant[s.text[at]] {
			at++
		}
		if at == end {
			return end
		}
		switch s.text[at] {
		case '\\':
			at = min(at+2, end)
		case '`':
			at = s.codeSpan(at)
		case '{':
			at = s.braces(at)
		case '<':
			at = s.angle(at)
		case ':':
			at = s.bareURL(at, end)
		case '[':
			at = s.openBracket(at, end)
		case ']':
			at = s.closeBracket(at)
		}
	}
}

func (s *scanner) codeSpan(at int) int {
	ticks := func(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }
	run := ticks(s.text[at:])
	rest := s.reach(at + run)
	for i := 0; i < len(rest); i++ {
		if rest[i] == '\n' && endsParagraph(rest[i+1:]) {
			break
		}
		if rest[i] != '`' {
			continue
		}
		closing := ticks(rest[i:])
		if closing == run {
			s.code(at, at+run+i+run)
			return at + run + i + run
		}
		i += closing - 1
	}
	return at + run
}

// endsParagraph reports whether the line that a text starts with cannot go on from the one above.
func endsParagraph(text string) bool {
	line := strings.TrimLeft(text, spaces+">")
	return strings.HasPrefix(line, "\n") || strings.HasPrefix(line, "```") || markerWidth(line) > 0
}

func (s *scanner) isImage(bracket int) bool { return bracket > 0 && s.text[bracket-1] == '!' }

// openBracket reads a wiki link, or notes where a link's text may start.
func (s *scanner) openBracket(at, end int) int {
	if rest := s.text[at:min(end, at+maxName)]; s.WikiLinks && strings.HasPrefix(rest, "[[") {
		inside, after, closed := strings.Cut(rest[2:], "]]")
		name, _, _ := strings.Cut(inside, "|")
		name = strings.TrimSuffix(name, `\`) // in a table
		isLinkText := strings.HasPrefix(after, "(") || strings.HasPrefix(after, "[")
		if closed && !isLinkText && name == strings.TrimSpace(name) && !strings.ContainsAny(inside, "[]`") {
			s.link(Wiki, at+2, at+2+len(name))
			return at + len("[[]]") + len(inside)
		}
	}
	s.brackets = append(s.brackets, at)
	return at + 1
}

// closeBracket reads what follows a link's text: a destination, a label, or nothing.
func (s *scanner) closeBracket(at int) int {
	opened := -1
	if last := len(s.brackets) - 1; last >= 0 {
		opened, s.brackets = s.brackets[last], s.brackets[:last]
	}
	if strings.HasPrefix(s.text[at+1:], "(") {
		form := Plain
		if s.isImage(opened) {
			form = Embedded
		}
		next, _ := s.destination(form, s.pastSpace(at+2), true)
		return next
	}
	if opened < 0 {
		return at + 1
	}
	return s.reference(opened, at)
}

// pastSpace passes over spaces and at most one line end, with the margin after that.
func (s *scanner) pastSpace(at int) int {
	rest := s.reach(at)
	at += len(rest) - len(strings.TrimLeft(rest, spaces))
	if !strings.HasPrefix(s.text[at:], "\n") || endsParagraph(s.reach(at+1)) {
		return at
	}
	rest = s.reach(at + 1)
	return at + 1 + len(rest) - len(strings.TrimLeft(rest, spaces+">"))
}

// baseTags stand for the site's own address at the start of a link.
var baseTags = []string{"{{ site.baseurl }}", "{{site.baseurl}}", "{{ site.url }}", "{{site.url}}"}

func (s *scanner) pastBaseTags(at int) int {
	for i := 0; i < len(baseTags); i++ {
		if strings.HasPrefix(s.text[at:], baseTags[i]) {
			s.mark(Tag, at, at+len(baseTags[i]))
			at, i = at+len(baseTags[i]), -1 // another may follow
		}
	}
	return at
}

// destination reads the target of a link in parentheses, or of a definition, and
// reports whether there is one. One that a template computes is left to inline.
func (s *scanner) destination(form Form, at int, inParentheses bool) (next int, found bool) {
	at = s.pastBaseTags(at)
	rest := s.reach(at)
	bracketed := strings.HasPrefix(rest, "<")
	if bracketed {
		at, rest = at+1, rest[1:]
	}
	takesSpaces := inParentheses && (s.Syntax == Kramdown || s.Syntax == PythonMarkdown)
	length := targetLength(rest, bracketed, takesSpaces)
	after := strings.TrimLeft(rest[length:], spaces)
	switch {
	case strings.HasPrefix(rest[length:], "{"):
		return at, true
	case after == "" || strings.IndexByte(")>\"'(\n", after[0]) >= 0:
		s.link(form, at, at+length)
		return at + length, length > 0 || bracketed
	}
	return at + max(0, length-1), false
}

// targetLength measures the target that a text starts with, up to any template tag in it.
func targetLength(text string, bracketed, takesSpaces bool) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{' || c == '\n':
			return len(strings.TrimRight(text[:i], "\r"))
		case c == '\\' && i+1 < len(text) && text[i+1] > ' ':
			i++
		case bracketed:
			if c == '>' {
				return i
			}
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')', c <= ' ' && (!takesSpaces || i+1 == len(text) || strings.IndexByte(`"') `, text[i+1]) >= 0):
			return i
		}
	}
	return len(text)
}

func (s *scanner) bareURL(colon, end int) int {
	if !strings.HasPrefix(s.text[colon:], "://") {
		return colon + 1
	}
	start, stop := colon, colon
	for start > 0 && isLetter(s.text[start-1]) {
		start--
	}
	for stop < end && s.text[stop] > ' ' && strings.IndexByte("<>\"`])", s.text[stop]) < 0 {
		stop++
	}
	s.link(Guessed, start, start+len(strings.TrimRight(s.text[start:stop], ".,;:!?*'")))
	return stop
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isWordByte(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }
