package markup

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// codeElements hold code between their tags.
	codeElements = []string{"code", "pre", "script", "style", "kbd", "samp"}
	// blockElements hold HTML up to their end tag in Kramdown and Python-Markdown, blank lines or not.
	blockElements = strings.Fields("div p table figure details section center ul ol picture video aside blockquote")
)

// angle reads an HTML or JSX tag, or a comment.
func (s *scanner) angle(at int) int {
	if strings.HasPrefix(s.text[at:], "<!--") {
		if end := s.after(at, "-->"); end > 0 {
			s.comment(at, end)
			return end
		}
	}
	rest := s.reach(at)
	inside := strings.TrimPrefix(rest[1:], "/")
	name := nameAt(inside)
	if name == "" || !isLetter(name[0]) || len(inside) == len(name) || strings.IndexByte(" \t\r\n/>", inside[len(name)]) < 0 {
		return at + 1
	}
	length := s.tagLength(rest)
	if length < 0 {
		return at + 1
	}
	end := at + length
	s.mark(Tag, at, end)
	if rest[1] == '/' {
		return end
	}
	if isComponent := name[0] <= 'Z' && name != strings.ToUpper(name); isComponent {
		s.Calls = append(s.Calls, name)
	} else {
		name = strings.ToLower(name)
	}
	s.arguments(tag{Span{at + 1 + len(name), end - 1}, name, element})
	if rest[length-2] == '/' {
		return end
	}
	return s.elementContent(name, end)
}

// elementContent passes over what an element holds, if that is not prose.
func (s *scanner) elementContent(name string, start int) int {
	isCode := slices.Contains(codeElements, name)
	holdsHTML := (s.Syntax == Kramdown || s.Syntax == PythonMarkdown) && slices.Contains(blockElements, name)
	if !isCode && !holdsHTML {
		return start
	}
	end := s.after(start, "</"+name+">")
	switch {
	case end < 0:
		return start
	case holdsHTML:
		s.elementEnd = max(s.elementEnd, end)
		return start
	case name == "style":
		s.styles(start, end)
	case name == "script":
		s.arguments(tag{Span: Span{start, end}})
	}
	s.code(start, end)
	return end
}

func nameAt(text string) string {
	length := 0
	for length < len(text) && (isWordByte(text[length]) || strings.IndexByte("-_.", text[length]) >= 0) {
		length++
	}
	return text[:length]
}

// tagLength measures a tag, whose quoted values and JSX expressions may hold a ">". It returns -1 for none.
func (s *scanner) tagLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case depth > 0:
		case (c == '"' || c == '\'') && text[i-1] == '=':
			i += 1 + quotedLength(text[i+1:], c)
		case c == '>':
			return i + 1
		case c == '<', c == '`', c == '\n' && s.Syntax != HTML && s.Syntax != MDX && endsParagraph(text[i+1:]):
			return -1
		}
	}
	return -1
}

// blockComments hold, as JSON, the rich text that Markdown cannot say.
var blockComments = []string{"<!--galley ", "<!--ec:block "}

// directive is a comment that is meant for a hook of MkDocs, as <!-- md:setting a.b --> is.
var directive = regexp.MustCompile(`(?s)^[a-z]+:([a-z]\S*)\s*(.*?)\s*-->$`)

func (s *scanner) comment(start, end int) {
	text := s.text[start:end]
	inside := strings.TrimLeft(text[len("<!--"):], " ")
	switch file, includes := strings.CutPrefix(inside, "@include:"); {
	case includes && s.Snippets:
		file = strings.TrimLeft(file, " ")
		at, length := end-len(file), strings.IndexAny(strings.TrimSuffix(file, "-->")+" ", " {#")
		s.link(Snippet, at, at+length)
		s.Includes = true
	case slices.ContainsFunc(blockComments, func(opener string) bool { return strings.HasPrefix(text, opener) }):
		s.blockJSON(start, end)
	case s.Syntax == PythonMarkdown && directive.MatchString(inside):
		parts := directive.FindStringSubmatch(inside)
		s.Includes = s.Includes || strings.Contains(parts[1], "include")
		if parts[2] != "" {
			s.Hooked = append(s.Hooked, parts[2])
		}
	}
	s.code(start, end)
}
