package markup

import (
	"regexp"
	"strings"
)

// tag is the arguments of an element or a template's tag, or a piece of script.
type tag struct {
	Span
	name     string
	language language
}

// language decides what a value without quotes is.
type language int

const (
	// script has only variables.
	script language = iota
	// element has text.
	element
	// template has either.
	template
)

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// quotedLength measures a value up to its closing quote, which no template tag in it holds. It returns -1 for none.
func quotedLength(text string, quote byte) int {
	for i := 0; i < len(text); i++ {
		closer := ""
		switch rest := text[i:]; {
		case text[i] == quote:
			return i
		case strings.HasPrefix(rest, "{{"):
			closer = "}}"
		case strings.HasPrefix(rest, "{%"):
			closer = "%}"
		default:
			continue
		}
		i += max(0, strings.Index(text[i:min(len(text), i+maxName)], closer))
	}
	return -1
}

// arguments reads the values in a tag.
func (s *scanner) arguments(t tag) {
	const punctuation = "{}()[],|<>"
	word, key := "", ""
	for at := t.Start; at < t.End; {
		switch c := s.text[at]; {
		case isQuote(c):
			length := quotedLength(s.text[at+1:min(t.End, at+maxReach)], c)
			if length > 0 {
				s.argument(t, key, Span{at + 1, at + 1 + length})
			}
			at, key = at+length+2, ""
		case c == '=':
			at, key = at+1, strings.ToLower(word)
		case c <= ' ':
			at++
		case strings.IndexByte(punctuation, c) >= 0:
			at, key = at+1, ""
		default:
			stops := " \t\r\n\"'`=" + punctuation
			if key != "" && t.language == element {
				stops = " \t\r\n"
			}
			word = s.text[at:t.End]
			if length := strings.IndexAny(word, stops); length >= 0 {
				word = word[:length]
			}
			if t.language == template {
				s.guess(Span{at, at + len(word)})
			} else if t.language == element && key != "" {
				s.argument(t, key, Span{at, at + len(word)})
			}
			at, key = at+len(word), ""
		}
	}
}

// argument reads one value, which key names unless it is "".
func (s *scanner) argument(t tag, key string, value Span) {
	if t.language == script {
		key = ""
	}
	switch key {
	case "id", "name":
		s.IDs = append(s.IDs, value.In(s.text))
		s.guess(value)
	case "href":
		s.address(Plain, value)
	case "src", "poster":
		s.address(Embedded, value)
	case "srcset", "imagesrcset", "data-srcset":
		s.candidates(value)
	case "style":
		s.styles(value.Start, value.End)
	default:
		if key == "data" && t.name == "object" {
			s.address(Embedded, value)
		} else {
			s.guess(value)
		}
	}
}

// address takes a whole value as a link, unless a template computes it.
func (s *scanner) address(form Form, value Span) {
	value.Start = s.pastBaseTags(value.Start)
	if value.Start >= value.End {
		return
	}
	value = trimmed(s.text, value)
	if strings.Contains(value.In(s.text), "{") {
		s.nested(value)
	} else {
		s.link(form, value.Start, value.End)
	}
}

func trimmed(text string, span Span) Span {
	span.Start = span.End - len(strings.TrimLeft(span.In(text), spaces+"\n"))
	span.End = span.Start + len(strings.TrimRight(span.In(text), spaces+"\n"))
	return span
}

// guess reads a value of unknown meaning.
func (s *scanner) guess(value Span) {
	switch text := value.In(s.text); {
	case strings.Contains(text, "{") || strings.Contains(text, "]("):
		s.nested(value)
	case IsPath(text), strings.Contains(text, "://") && !strings.ContainsAny(text, " \n"):
		s.link(Guessed, value.Start, value.End)
		s.Includes = s.Includes || s.Syntax == MDX && strings.Contains(text, ".md")
	case isFileName(text):
		s.link(Named, value.Start, value.End)
	}
}

// nested reads the template tags and Markdown links in a value, one level deep.
func (s *scanner) nested(value Span) {
	if s.inArgument {
		return
	}
	s.inArgument = true
	for at := value.Start; at < value.End; {
		switch rest := s.text[at:value.End]; {
		case rest[0] == '{':
			at = s.braces(at)
		case strings.HasPrefix(rest, "]("):
			at, _ = s.destination(Guessed, at+2, true)
		default:
			at++
		}
	}
	s.inArgument = false
}

// candidate is an address in a srcset. It ends at a space, or at a comma that a space follows.
var candidate = regexp.MustCompile(`((?:\{\{.*?\}\}|[^\s,])(?:\{\{.*?\}\}|\S)*?)(?:,(?:\s|$)|\s[^,]*|$)`)

func (s *scanner) candidates(value Span) {
	for _, at := range candidate.FindAllStringSubmatchIndex(value.In(s.text), -1) {
		s.address(Embedded, Span{value.Start + at[2], value.Start + at[3]})
	}
}

var styleURL = regexp.MustCompile(`(?i)\burl\(\s*(?:"([^"\n]*)"|'([^'\n]*)'|&quot;([^)\n]*)&quot;|([^()\n]*))\s*\)`)

// styles reads the addresses in CSS.
func (s *scanner) styles(start, end int) {
	for _, at := range styleURL.FindAllStringSubmatchIndex(s.text[start:end], -1) {
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 && s.text[start+at[group]] != '#' {
				s.address(Embedded, Span{start + at[group], start + at[group+1]})
			}
		}
	}
}

var jsonMember = regexp.MustCompile(`"(\w+)":\s*"((?:[^"\\]|\\.)*)"`)

// blockJSON goes by the names of members, so that it covers block types that it does not know.
func (s *scanner) blockJSON(start, end int) {
	for _, at := range jsonMember.FindAllStringSubmatchIndex(s.text[start:end], -1) {
		key, value := s.text[start+at[2]:start+at[3]], Span{start + at[4], start + at[5]}
		switch {
		case key == "href" || key == "link":
			s.link(Plain, value.Start, value.End)
		case key == "src" || key == "url" && isFileName(value.In(s.text)):
			s.link(Embedded, value.Start, value.End)
		case key == "url":
			s.link(Guessed, value.Start, value.End)
		case key == "_ref":
			s.link(Named, value.Start, value.End)
		case key == "html" || key == "markdown":
			for name := range FileNames(value.In(s.text)) {
				s.link(Named, value.Start+name.Start, value.Start+name.End)
			}
		}
	}
}
