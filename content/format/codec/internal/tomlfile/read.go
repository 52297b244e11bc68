// Package tomlfile reads TOML and edits it in place.
package tomlfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// Read parses text. Dates, times, inf and nan are strings as written.
func Read(text string) (tree.File, error) {
	r := reader{text: text}
	root, err := r.read()
	if err != nil {
		return tree.File{}, err
	}
	r.file.Root = root.finish()
	return r.file, nil
}

type reader struct {
	text   string
	parser unstable.Parser
	file   tree.File
}

func (r *reader) read() (*table, error) {
	r.parser.Reset([]byte(r.text))
	root := &table{origin: headed}
	section := []*table{root} // the current table and all those around it
	for r.parser.NextExpression() {
		var err error
		if expression := r.parser.Expression(); expression.Kind == unstable.KeyValue {
			err = r.line(expression, section)
		} else {
			section, err = r.header(expression, root)
		}
		if err != nil {
			return nil, err
		}
	}
	if cause, failed := errors.AsType[*unstable.ParserError](r.parser.Error()); failed {
		at := len(r.text)
		if len(cause.Highlight) > 0 {
			at = int(r.parser.Range(cause.Highlight).Offset)
		}
		return nil, r.errorAt(at, cause.Message)
	}
	return root, r.parser.Error()
}

// path returns the parts of a dotted key, and where the key is written.
func (r *reader) path(n *unstable.Node) (path []string, at span) {
	for parts := n.Key(); parts.Next(); {
		raw := parts.Node().Raw
		if path == nil {
			at.start = int(raw.Offset)
		}
		at.end = int(raw.Offset + raw.Length)
		path = append(path, r.decoded(parts.Node()))
	}
	return path, at
}

func (r *reader) lines(start, end int) span {
	return span{tree.LineStart(r.text, start), min(tree.LineEnd(r.text, end)+1, len(r.text))}
}

// header opens the table of a [header] or [[header]], and returns it after those around it.
func (r *reader) header(n *unstable.Node, root *table) ([]*table, error) {
	path, key := r.path(n)
	if len(path) > tree.MaxDepth {
		return nil, r.errorAt(key.start, tree.TooDeep)
	}
	line := r.lines(key.start, key.end)
	section := []*table{root}
	for i, name := range path {
		parent, last := section[i], i == len(path)-1
		m, isNew := parent.member(name, key.start)
		switch {
		case last && n.Kind == unstable.ArrayTable && (isNew || m.isArray):
			m.isArray, m.tables = true, append(m.tables, &table{start: line.start})
		case isNew:
			m.tables = []*table{{start: line.start}}
		case m.tables == nil, last && (n.Kind == unstable.ArrayTable || m.isArray || m.tables[0].origin != implied):
			return nil, r.redefined(key)
		}
		section = append(section, m.tables[len(m.tables)-1])
	}
	opened := section[len(path)]
	opened.origin, opened.lastLine = headed, line
	for _, t := range section {
		t.statements, t.end = append(t.statements, statement{line, true}), line.end
	}
	return section, nil
}

// line adds a `key = value` line to the last table of section.
func (r *reader) line(n *unstable.Node, section []*table) error {
	home := section[len(section)-1]
	e, through, m, err := r.assign(n, home, len(section))
	if err != nil {
		return err
	}
	line := r.lines(e.Lead, e.End)
	m.lines = append(m.lines, line)
	home.lastLine = line
	for _, t := range through {
		t.lastLine = line
	}
	for _, t := range slices.Concat(section, through) {
		t.statements, t.end = append(t.statements, statement{span: line}), line.end
	}
	return nil
}

// assign puts a key and its value in t. It returns the entry as written, the
// tables that its dotted key goes through, and the member that it sets.
func (r *reader) assign(n *unstable.Node, t *table, depth int) (e tree.Entry, through []*table, m *member, err error) {
	path, key := r.path(n)
	depth += len(path) - 1
	if depth > tree.MaxDepth+1 {
		return e, nil, nil, r.errorAt(key.start, tree.TooDeep)
	}
	for _, name := range path[:len(path)-1] {
		m, isNew := t.member(name, key.start)
		if isNew {
			m.tables = []*table{{origin: dotted}}
		} else if m.tables == nil || m.tables[0].origin != dotted {
			return e, nil, nil, r.redefined(key)
		}
		t = m.tables[0]
		through = append(through, t)
	}
	m, isNew := t.member(path[len(path)-1], key.start)
	if m.tables != nil {
		return e, nil, nil, r.redefined(key)
	}
	if !isNew {
		r.file.Repeats = append(r.file.Repeats, tree.Repeat{Key: m.Key, Offset: key.start})
	}
	m.Lead = key.start
	m.Node, err = r.value(n.Value(), tree.SkipBlank(r.text, key.end)+len("="), depth)
	return tree.Entry{Key: spellPath(path), Lead: key.start, Node: m.Node}, through, m, err
}

func (r *reader) redefined(key span) error {
	return r.errorAt(key.start, fmt.Sprintf("%s clashes with a key or table above it", r.text[key.start:key.end]))
}

func (r *reader) errorAt(offset int, reason string) error {
	return &tree.Error{Line: tree.LineNumber(r.text, offset), Reason: reason}
}
