package yamlfile

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// readSimple reads the YAML that nearly all front matter is, several times faster
// than yaml.v3 does: block lists and mappings with word-like keys, whose values
// fit on a line and have no escapes. It gives the tree that readAny would, and
// declines every other text, so it never reports an error.
func readSimple(text string) (file tree.File, ok bool) {
	for _, r := range text {
		if (r < ' ' || r > '~') && r != '\n' && !tree.Printable(r) {
			return file, false
		}
	}
	s := scanner{text: text}
	s.nextLine()
	if s.column != 0 || s.keyLength() == 0 {
		return file, false
	}
	s.file.Root, ok = s.block(0)
	return s.file, ok && s.at == len(text)
}

type scanner struct {
	text   string
	at     int
	column int // of at, between entries; -1 at the end of the text
	file   tree.File
}

func (s *scanner) nextLine() {
	s.at, s.column = tree.SkipBlank(s.text, s.at), -1
	if s.at < len(s.text) {
		s.column = s.at - tree.LineStart(s.text, s.at)
	}
}

// peek returns the byte that is ahead by n; past the end, a newline.
func (s *scanner) peek(n int) byte {
	if s.at+n < len(s.text) {
		return s.text[s.at+n]
	}
	return '\n'
}

func (s *scanner) skipSpaces() {
	for s.peek(0) == ' ' {
		s.at++
	}
}

// lineIsDone reports whether at most a comment is left on the line.
func (s *scanner) lineIsDone() bool {
	s.skipSpaces()
	return s.peek(0) == '\n' || s.peek(0) == '#' && s.text[s.at-1] == ' '
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// keyLength returns the length of the key that is next, or 0.
func (s *scanner) keyLength() int {
	const longest = 128
	n := 0
	for n < longest && (isWordByte(s.peek(n)) || n > 0 && s.peek(n) == '-') {
		n++
	}
	if s.peek(n) != ':' || !isSpace(s.peek(n+1)) {
		return 0
	}
	return n
}

func (s *scanner) seesDash() bool { return s.peek(0) == '-' && s.peek(1) == ' ' }

func (s *scanner) block(depth int) (n tree.Node, ok bool) {
	isList, column := s.seesDash(), s.column
	n = tree.Node{Start: s.at, Style: tree.Block}
	if depth == 0 {
		n.Entries = make([]tree.Entry, 0, min(strings.Count(s.text, "\n"), 8))
	}
	for s.column == column && s.seesDash() == isList {
		e := tree.Entry{Lead: s.at}
		if !isList {
			e.Key = s.text[s.at : s.at+s.keyLength()]
		}
		if !isList && e.Key == "" || depth >= tree.MaxDepth {
			return n, false
		}
		s.at += len(e.Key) + 1
		e.Mark = s.at
		e.Node, ok = s.value(isList, depth)
		if !ok {
			return n, false
		}
		n.Entries, n.End = append(n.Entries, e), e.End
	}
	if isList {
		n.Value = tree.List(n.Entries)
	} else {
		n.Value = s.file.Object(n.Entries)
	}
	return n, s.column <= column
}

// value reads what follows a colon or a dash, and moves to the next entry.
func (s *scanner) value(afterDash bool, depth int) (n tree.Node, ok bool) {
	mark, column := s.at, s.column
	switch {
	case s.lineIsDone():
		s.nextLine()
		if s.column > column || s.column == column && !afterDash && s.seesDash() {
			return s.block(depth + 1)
		}
		return tree.Node{Start: mark, End: mark}, true
	case afterDash && s.keyLength() > 0:
		s.column += s.at - mark + len("-")
		return s.block(depth + 1)
	case s.peek(0) == '[':
		n, ok = s.flowList()
	default:
		n, ok = s.scalar(false)
	}
	ok = ok && s.lineIsDone()
	s.nextLine()
	return n, ok
}

func (s *scanner) flowList() (tree.Node, bool) {
	n := tree.Node{Start: s.at, Style: tree.Bracketed, Entries: []tree.Entry{}}
	s.at++
	for s.skipSpaces(); s.peek(0) != ']'; s.skipSpaces() {
		item, ok := s.scalar(true)
		s.skipSpaces()
		if !ok || s.peek(0) != ',' && s.peek(0) != ']' {
			return n, false
		}
		if s.peek(0) == ',' {
			s.at++
		}
		n.Entries = append(n.Entries, tree.Entry{Lead: item.Start, Node: item})
	}
	s.at++
	n.End, n.Value = s.at, tree.List(n.Entries)
	return n, true
}

func (s *scanner) scalar(inFlow bool) (n tree.Node, ok bool) {
	n.Start = s.at
	first := s.peek(0)
	if first == '"' || first == '\'' {
		return s.quoted(first)
	}
	if !isWordByte(first) && first != '/' && first != '.' && first < 0x80 {
		return n, false
	}
	for b := first; b != '\n'; b = s.peek(0) {
		if b == '#' && s.text[s.at-1] == ' ' || b == ':' && isSpace(s.peek(1)) || inFlow && strings.IndexByte(",[]{}?:", b) >= 0 {
			break
		}
		s.at++
		if b != ' ' {
			n.End = s.at
		}
	}
	n.Value = resolve(s.text[n.Start:n.End])
	return n, true
}

func (s *scanner) quoted(quote byte) (n tree.Node, ok bool) {
	content, _, closed := strings.Cut(s.text[s.at+1:], string(quote))
	if !closed || strings.Contains(content, "\n") || quote == '"' && strings.Contains(content, `\`) {
		return n, false
	}
	n = tree.Node{Value: content, Start: s.at, End: s.at + len(content) + 2, Style: tree.DoubleQuoted}
	if quote == '\'' {
		n.Style = tree.SingleQuoted
	}
	s.at = n.End
	return n, true
}
