package yamlfile

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// place is where a value goes in a block list or mapping.
type place struct {
	manner
	column int  // of its key or dash
	isItem bool // it follows a dash
	// properties (anchor, tag) and comment are kept from the value it replaces,
	// each with the space before it.
	properties, comment string
}

func spaces(n int) string { return strings.Repeat(" ", n) }

// newEntry writes a member or an item, from its key or dash on.
func (e *editor) newEntry(key string, v any, p place) string {
	if p.isItem {
		return "-" + e.newValue(v, p)
	}
	return inlineString(key, manner{}) + ":" + e.newValue(v, p)
}

// newValue writes what follows a colon or a dash.
func (e *editor) newValue(v any, p place) string {
	if e.isInline(v, p.manner) {
		return p.properties + " " + inline(v, p.manner) + p.comment
	}
	if s, isString := v.(string); isString {
		e.wroteBlockScalar = true
		header, content := blockScalar(s, p.style(), spaces(e.contentColumn(p)))
		return p.properties + " " + header + p.comment + content
	}
	column := p.column + e.habits().mappingIndent
	if _, isList := v.([]any); p.isItem {
		column = p.column + len("- ")
	} else if isList {
		column = p.column + e.habits().listIndent
	}
	if p.isItem && p.properties == "" && p.comment == "" {
		return " " + e.newBlock(v, column, p.manner)
	}
	return p.properties + p.comment + "\n" + spaces(column) + e.newBlock(v, column, p.manner)
}

func (e *editor) isInline(v any, m manner) bool {
	if s, isString := v.(string); isString {
		return e.avoidBlockScalars || !suitsBlock(s, m)
	}
	if tree.Size(v) == 0 {
		return true
	}
	// Next to or in place of [a, b] or {a: b}, a value of that shape looks the same.
	return m.style() == tree.Bracketed && len(m.like.Entries) > 0 && tree.SameKind(m.like.Value, v)
}

// newBlock writes the entries of v, without the first one's indent.
func (e *editor) newBlock(v any, column int, m manner) string {
	p := place{manner: m.inner(v, nil), column: column}
	var entries []string
	switch v := v.(type) {
	case []any:
		p.isItem = true
		for _, item := range v {
			entries = append(entries, e.newEntry("", item, p))
		}
	case value.Object:
		for _, member := range v {
			p.like = nil
			if m.like != nil && len(m.like.Entries) <= maxModelEntries {
				if twin := m.like.Child(member.Key, tree.New); twin != nil {
					p.like = &twin.Node
				}
			}
			entries = append(entries, e.newEntry(member.Key, member.Value, p))
		}
	}
	return strings.Join(entries, "\n"+spaces(column))
}

// maxModelEntries bounds the search of a neighbouring item for styles to copy.
const maxModelEntries = 64

// contentColumn is the indent of a block scalar's lines.
func (e *editor) contentColumn(p place) int {
	if style := p.style(); style == tree.Literal || style == tree.Folded {
		content := strings.TrimLeft(e.text[tree.LineEnd(e.text, p.like.Start):p.like.End], "\n")
		if column := len(content) - len(strings.TrimLeft(content, " ")); column > p.column {
			return column
		}
	}
	if p.isItem {
		return p.column + len("- ")
	}
	return p.column + e.habits().mappingIndent
}

// habits are the indents that a text gives to what is under a key.
type habits struct{ mappingIndent, listIndent int }

func (e *editor) habits() habits {
	if e.known == nil {
		found := habits{-1, -1}
		e.observe(e.root, &found)
		if found.mappingIndent <= 0 {
			found.mappingIndent = max(found.listIndent, 2)
		}
		if found.listIndent < 0 {
			found.listIndent = found.mappingIndent
		}
		e.known = &found
	}
	return *e.known
}

func (e *editor) observe(n *tree.Node, found *habits) {
	_, isMapping := n.Value.(value.Object)
	for i := range n.Entries {
		entry := &n.Entries[i]
		if entry.Style != tree.Block {
			continue
		}
		indent := &found.mappingIndent
		if _, isList := entry.Value.([]any); isList {
			indent = &found.listIndent
		}
		if isMapping && *indent < 0 {
			*indent = e.column(entry.Start) - e.column(entry.Lead)
		}
		e.observe(&entry.Node, found)
	}
}

func (e *editor) column(at int) int { return at - tree.LineStart(e.text, at) }
