package markup

import "strings"

// code marks code. Hugo and Liquid run their tags before Markdown is read, so a link tag in it still counts.
func (s *scanner) code(start, end int) {
	s.mark(Code, start, end)
	if s.Templates != Shortcodes && s.Templates != Liquid {
		return
	}
	for at := max(start, s.rawEnd); at < end; at = max(at+1, s.rawEnd) {
		i := strings.IndexByte(s.text[at:end], '{')
		if i < 0 {
			return
		}
		at += i
		t, found := s.templateTag(at)
		isLiquid := found && s.text[at+1] == '%'
		switch {
		case !found || isLiquid != (s.Templates == Liquid):
		case isLiquid && t.name == "raw":
			s.rawEnd = s.afterFirst(at, liquidEnd(t.name)...)
		default:
			s.linkTag(t, isLiquid)
		}
	}
}

// templateTag reads a tag in {{ }} or {% %}. Its span is that of its arguments, and ends at the closer.
func (s *scanner) templateTag(at int) (t tag, found bool) {
	rest, closer := s.reach(at), "}}"
	if strings.HasPrefix(rest, "{%") {
		closer = "%}"
	} else if !strings.HasPrefix(rest, "{{") {
		return t, false
	}
	length := strings.Index(rest, closer)
	if length < 2 {
		return t, false
	}
	inside := strings.TrimLeft(rest[2:length], "<%- \t\r\n")
	name := nameAt(inside)
	arguments := strings.TrimLeft(inside[len(name):], " \t\r\n")
	return tag{Span{at + length - len(arguments), at + length}, name, template}, true
}

func liquidEnd(name string) []string {
	return []string{"end" + name + " %}", "end" + name + "%}", "end" + name + " -%}"}
}

// braces reads a shortcode, a Liquid or Tera tag, an expression of MDX, or attributes such as {#id}.
func (s *scanner) braces(at int) int {
	t, found := s.templateTag(at)
	if !found {
		return s.singleBraces(at)
	}
	end, isLiquid := t.End+len("}}"), s.text[at+1] == '%'
	isShortcode := !isLiquid && (s.text[at+2] == '<' || s.text[at+2] == '%')
	s.mark(Tag, at, end)
	if t.name == "" && strings.HasPrefix(t.In(s.text), "/") { // an end tag, or an example of a tag
		return end
	}
	isLink := s.linkTag(t, isLiquid)
	if isLink {
		return s.anchorAfterTag(at, end)
	}
	if isLiquid || isShortcode || strings.HasPrefix(t.In(s.text), "(") {
		s.Calls = append(s.Calls, t.name)
	}
	s.Includes = s.Includes || strings.Contains(t.name, "include")
	s.arguments(t)
	if !isLiquid && !isShortcode {
		return s.pathAfterTag(s.anchorAfterTag(at, end))
	}
	if s.inArgument || strings.HasSuffix(t.In(s.text), "/>") {
		return end
	}
	return s.tagContent(t.name, isLiquid, end)
}

// anchorAfterTag stretches the link that a tag holds over an anchor that follows the tag.
func (s *scanner) anchorAfterTag(start, end int) int {
	rest := s.reach(end)
	if len(s.Links) == 0 || !strings.HasPrefix(rest, "#") {
		return end
	}
	link, length := &s.Links[len(s.Links)-1], strings.IndexAny(rest+" ", " \t\r\n\"')<>{")
	if link.Start < start || link.End > end || link.Form == Named || strings.ContainsAny(link.In(s.text), "#?") {
		return end
	}
	s.mark(Address, link.End, end+length)
	link.End = end + length
	return link.End
}

// pathAfterTag reads the rest of an address that starts with a variable.
func (s *scanner) pathAfterTag(at int) int {
	rest := s.reach(at)
	length := strings.IndexAny(rest+" ", " \t\r\n\"')<>{")
	if !strings.HasPrefix(rest, "/") || !isFileName(rest[:length]) {
		return at
	}
	s.link(Named, at, at+length)
	return at + length
}

// tagContent passes over what a pair of tags holds, if that is code.
func (s *scanner) tagContent(name string, isLiquid bool, start int) int {
	isUnread := isLiquid && (name == "raw" || name == "comment")
	if !isUnread && !strings.Contains(name, "code") && name != "highlight" {
		if s.Templates == Shortcodes && !isLiquid && start > s.elementEnd {
			s.elementEnd = max(s.elementEnd, s.afterFirst(start, "{{< /"+name+" ", "{{</"+name))
		}
		return start
	}
	closers := liquidEnd(name)
	if !isLiquid {
		closers = []string{"/" + name + " >}}", "/" + name + ">}}", "/" + name + " %}}", "/ " + name + " >}}"}
	}
	end := s.afterFirst(start, closers...)
	switch {
	case end < 0:
		return start
	case isUnread:
		s.mark(Code, start, end)
	default:
		s.code(start, end)
	}
	return end
}

// linkTag reads the target of a tag that stands for a page's address, and reports whether it is one.
func (s *scanner) linkTag(t tag, isLiquid bool) bool {
	switch {
	case !isLiquid && (t.name == "ref" || t.name == "relref"):
		s.firstArgument(HugoRef, t.Span)
	case isLiquid && t.name == "link":
		s.firstArgument(JekyllLink, t.Span)
	case isLiquid && t.name == "post_url":
		s.firstArgument(JekyllPost, t.Span)
	default:
		return false
	}
	return true
}

// firstArgument takes a tag's first argument, or the one named path, as a link.
func (s *scanner) firstArgument(form Form, arguments Span) {
	at := arguments.Start
	if i := strings.Index(arguments.In(s.text), "path="); i >= 0 {
		at += i + len("path=")
	}
	rest, stops := s.text[at:arguments.End], " \t\r\n>%"
	switch {
	case rest != "" && isQuote(rest[0]):
		at, rest, stops = at+1, rest[1:], rest[:1]
	case form != HugoRef: // Jekyll takes all up to the closer, spaces too
		rest, stops = strings.TrimRight(strings.TrimSuffix(rest, "-"), " \t\r\n"), "\n"
	}
	if length := strings.IndexAny(rest, stops); length >= 0 {
		rest = rest[:length]
	}
	if !strings.Contains(rest, "{") {
		s.link(form, at, at+len(rest))
	}
}

// singleBraces reads an expression or a comment of MDX, or a list of attributes.
func (s *scanner) singleBraces(at int) int {
	rest := s.reach(at)
	if strings.HasPrefix(rest, "{/*") {
		if end := s.after(at, "*/}"); end > 0 {
			s.mark(Tag, at, end)
			return end
		}
	}
	length := strings.IndexAny(rest[1:], "{}\n") + 1
	if length == 0 || rest[length] != '}' {
		return at + 1
	}
	end := at + length + 1
	switch id, areAttributes := attributesIn(rest[1:length]); {
	case areAttributes:
		s.attributeID(id, at)
	case s.Syntax == MDX:
		s.arguments(tag{Span: Span{at + 1, end - 1}})
	default:
		return at + 1
	}
	s.mark(Tag, at, end)
	return end
}
