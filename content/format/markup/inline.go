package markup

import "strings"

// maxReach bounds the search for the end of a code span, a tag or an address, which keeps a scan linear.
const maxReach = 4 << 10

var significant = func() (set [256]bool) {
	for _, c := range []byte("\\`[]<{:") {
		set[c] = true
	}
	return set
}()

// inline reads running text up to the line end, or that of a later line if
// something spans lines, and returns where it stopped.
func (s *scanner) inline(at, end int) int {
	var opened []int // unclosed brackets
	for {
		for at < end && !significant[s.text[at]] {
			at++
		}
		if at > end {
			end = s.lineEnd(min(at, len(s.text)))
			at = min(at, end)
			continue
		} else if at == end {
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
			opened, at = append(opened, at), at+1
		case ']':
			form := Plain
			if last := len(opened) - 1; last >= 0 {
				if opened[last] > 0 && s.text[opened[last]-1] == '!' {
					form = Embedded
				}
				opened = opened[:last]
			}
			at = s.afterLabel(form, at+1, end)
		}
	}
}

// reach returns the text from at on, as far as one construct may go.
func (s *scanner) reach(at int) string { return s.text[at:min(at+maxReach, len(s.text))] }

func (s *scanner) codeSpan(at int) int {
	ticks := func(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }
	run := ticks(s.text[at:])
	rest := s.reach(at + run)
	for i := 0; i < len(rest); i++ {
		if rest[i] == '\n' {
			if next := strings.TrimLeft(rest[i+1:], spaces); strings.HasPrefix(next, "\n") || strings.HasPrefix(next, "```") || markerWidth(next) > 0 {
				break
			}
		} else if rest[i] == '`' {
			closing := ticks(rest[i:])
			if closing == run {
				s.mark(Code, at, at+run+i+run)
				return at + run + i + run
			}
			i += closing - 1
		}
	}
	return at + run
}

// afterLabel reads what follows a link's text: a destination, or a reference's label.
func (s *scanner) afterLabel(form Form, at, end int) int {
	rest := s.text[at:min(end, at+maxReach)]
	if strings.HasPrefix(rest, "(") {
		return s.destination(form, at+len(rest)-len(strings.TrimLeft(rest[1:], spaces)), end)
	}
	if length := strings.IndexByte(rest, ']'); length > 1 && rest[0] == '[' {
		s.mark(Address, at, at+length)
	}
	return at
}

// baseTags stand for the site's own address at the start of a link.
var baseTags = []string{"{{ site.baseurl }}", "{{site.baseurl}}", "{{ site.url }}", "{{site.url}}"}

// destination reads a link's target. One that a template computes is left to inline.
func (s *scanner) destination(form Form, at, end int) int {
	for i := 0; i < len(baseTags); i++ {
		if strings.HasPrefix(s.text[at:end], baseTags[i]) {
			s.mark(Tag, at, at+len(baseTags[i]))
			at, i = at+len(baseTags[i]), -1 // another may follow
		}
	}
	rest := s.text[at:min(end, at+maxReach)]
	bracketed := strings.HasPrefix(rest, "<")
	if bracketed {
		at, rest = at+1, rest[1:]
	}
	length, depth := 0, 0
	for ; length < len(rest); length++ {
		c := rest[length]
		if c == '{' {
			return at
		} else if bracketed && c == '>' || !bracketed && (c <= ' ' || c == ')' && depth == 0) {
			break
		}
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	if after := strings.TrimLeft(rest[length:], spaces); after == "" || strings.IndexByte(`)>"'(`, after[0]) >= 0 {
		s.link(form, at, at+length)
		return at + length
	}
	return at + max(0, length-1)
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
