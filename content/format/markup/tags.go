package markup

import (
	"slices"
	"strings"
)

// codeElements hold code between their tags.
var codeElements = []string{"code", "pre", "script", "style", "kbd", "samp"}

// angle reads an HTML or JSX tag, or a comment.
func (s *scanner) angle(at int) int {
	if strings.HasPrefix(s.text[at:], "<!--") {
		if end := s.after(at, "-->"); end > 0 {
			s.mark(Code, at, end)
			return end
		}
	}
	rest := s.reach(at)
	inside := strings.TrimPrefix(rest[1:], "/")
	name := nameAt(inside)
	if name == "" || !isLetter(name[0]) || len(inside) == len(name) || strings.IndexByte(" \t\r\n/>", inside[len(name)]) < 0 {
		return at + 1
	}
	length := tagLength(rest)
	if length < 0 {
		return at + 1
	}
	end := at + length
	s.mark(Tag, at, end)
	s.arguments(at, end)
	if rest[1] != '/' && rest[length-2] != '/' && slices.Contains(codeElements, name) {
		return s.codeUntil(end, "</"+name+">")
	}
	return end
}

func nameAt(text string) string {
	length := 0
	for length < len(text) && (isLetter(text[length]) || strings.IndexByte("0123456789-_.", text[length]) >= 0) {
		length++
	}
	return text[:length]
}

// tagLength measures a tag, whose quoted values and JSX expressions may hold a ">". It returns -1 for none.
func tagLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case depth > 0:
		case (c == '"' || c == '\'') && text[i-1] == '=':
			i += 1 + strings.IndexByte(text[i+1:], c)
		case c == '>':
			return i + 1
		case c == '<', c == '`', strings.HasPrefix(text[i:], "\n\n"):
			return -1
		}
	}
	return -1
}

// codeUntil marks all up to the first of the closers that the text has as code.
func (s *scanner) codeUntil(at int, closers ...string) int {
	first := -1
	for _, closer := range closers {
		if end := s.after(at, closer); end > 0 && (first < 0 || end < first) {
			first = end
		}
	}
	if first < 0 {
		return at
	}
	s.mark(Code, at, first)
	return first
}

var closersOfBraces = map[string]string{"{{": "}}", "{%": "%}", "{#": "}", "{:": "}", "{/": "*/}"}

// braces reads a shortcode, a Liquid or Tera tag, an MDX comment, or attributes such as {#id}.
func (s *scanner) braces(at int) int {
	rest := s.reach(at)
	closer := closersOfBraces[rest[:min(2, len(rest))]]
	length := strings.Index(rest, closer)
	if closer == "" || length < 2 {
		return at + 1
	}
	end, inside := at+length+len(closer), strings.TrimLeft(rest[2:length], "<%- \t\r\n")
	s.mark(Tag, at, end)
	if closer == "}" {
		if _, id, found := strings.Cut(rest[:length], "#"); found {
			id, _, _ = strings.Cut(id, " ")
			s.IDs = append(s.IDs, id)
		}
		return end
	}
	name := nameAt(inside)
	argument := at + length - len(strings.TrimLeft(inside[len(name):], " \t\r\n"))
	switch {
	case strings.HasPrefix(inside, "/*"), rest[1] == '/': // an example of a shortcode, or a comment
	case name == "ref" || name == "relref":
		s.firstArgument(HugoRef, argument, at+length)
	case name == "link" && rest[1] == '%':
		s.firstArgument(JekyllLink, argument, at+length)
	case name == "post_url":
		s.firstArgument(JekyllPost, argument, at+length)
	default:
		s.Includes = s.Includes || strings.Contains(name, "include")
		s.arguments(at, end)
		if isCode := strings.Contains(name, "code") || name == "highlight" || name == "raw"; isCode && !strings.HasSuffix(rest[:length], "/>") {
			return s.codeUntil(end, "/"+name+" >}}", "/"+name+">}}", "/ "+name+" >}}", "/"+name+" %}}", "end"+name+" %}", "end"+name+"%}")
		}
	}
	return end
}

// firstArgument takes a tag's first argument, or the one named path, as a link.
func (s *scanner) firstArgument(form Form, at, end int) {
	if i := strings.Index(s.text[at:end], "path="); i >= 0 {
		at += i + len("path=")
	}
	rest, stops := s.text[at:end], " \t\r\n>"
	if rest != "" && strings.IndexByte("\"'`", rest[0]) >= 0 {
		at, rest, stops = at+1, rest[1:], rest[:1]
	}
	if length := strings.IndexAny(rest, stops); length >= 0 {
		rest = rest[:length]
	}
	if !strings.Contains(rest, "{") {
		s.link(form, at, at+len(rest))
	}
}

// arguments reads the quoted values in a tag.
func (s *scanner) arguments(at, end int) {
	for {
		i := strings.IndexAny(s.text[at:end], `"'`)
		if i < 0 {
			return
		}
		start := at + i + 1
		length := strings.IndexByte(s.text[start:end], s.text[start-1])
		if length < 0 {
			return
		}
		before, value := s.text[at:start-1], s.text[start:start+length]
		name := before[strings.LastIndexAny(before, " \t\n(,")+1:]
		switch {
		case !s.inArgument && (strings.HasPrefix(value, "{{<") || strings.HasPrefix(value, "{%")):
			s.inArgument = true
			at = max(start, min(end, s.braces(start)))
			s.inArgument = false
			at += 1 + strings.IndexByte(s.text[at:end], s.text[start-1])
			continue
		case name == "id=" || name == "name=":
			s.IDs = append(s.IDs, value)
		case name == "href=":
			s.destination(Plain, start, start+length)
		case name == "src=" || name == "poster=":
			s.destination(Embedded, start, start+length)
		case IsPath(value):
			s.link(Guessed, start, start+length)
			s.Includes = s.Includes || s.isMDX && strings.Contains(value, ".md")
		}
		at = start + length + 1
	}
}

// IsPath reports whether a value of unknown meaning has the looks of a path on the site.
func IsPath(value string) bool {
	rest := strings.TrimLeft(value, ".@")
	return len(rest) > 1 && rest[0] == '/' && !strings.ContainsAny(rest, " \t\r\n{")
}
