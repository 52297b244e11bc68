package tomlfile

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Edit returns text with the least change that makes it hold want, whose
// scalars pass CheckScalar. Dates under the top-level keys in dates are written
// as TOML dates.
func Edit(text string, want value.Object, dates map[string]bool) (string, error) {
	unterminated := text != "" && !strings.HasSuffix(text, "\n")
	if unterminated {
		text += "\n"
	}
	r := reader{text: text}
	root, err := r.read()
	if err != nil {
		return "", err
	}
	root.finish()
	e := editor{text: text, root: root, dates: dates}
	if len(root.statements) == 0 {
		root.end, root.lastLine = len(text), span{len(text), len(text)}
	} else if first := root.statements[0]; first.isHeader {
		top := e.withComments(first.start)
		root.lastLine = span{top, top}
	}
	e.table(root, "", "", want)
	edited := e.apply(span{0, len(text)})
	if !strings.HasPrefix(text, "\n") {
		edited = strings.TrimLeft(edited, "\n")
	}
	if unterminated {
		edited = strings.TrimSuffix(edited, "\n")
	}
	return edited, nil
}

type editor struct {
	text    string
	root    *table
	dates   map[string]bool
	splices []splice
}

// table edits t to hold want. path is its name in a header, and prefix is what
// its keys start with if it is dotted.
func (e *editor) table(t *table, path, prefix string, want value.Object) {
	wanted := value.NewIndex(want)
	for _, m := range t.members {
		if !wanted.Has(m.Key) {
			e.remove(m)
		}
	}
	var lines, tables strings.Builder
	indent := tree.Indent(e.text[t.lastLine.start:t.lastLine.end])
	for _, w := range want {
		date := t == e.root && e.dates[w.Key]
		if m := t.byKey[w.Key]; m != nil {
			if value.Equal(m.Value, w.Value) || e.change(m, join(path, w.Key), join(prefix, w.Key), w.Value, date) {
				continue
			}
			e.remove(m)
		}
		if t.origin != dotted && needsHeader(w.Value) {
			writeTables(&tables, join(path, w.Key), w.Value)
		} else {
			lines.WriteString(indent + join(prefix, w.Key) + " = " + inline(w.Value, "", date) + "\n")
		}
	}
	switch {
	case lines.Len() == 0:
	case t.origin == implied:
		e.insertTables(t.end, "\n["+path+"]\n"+lines.String())
	case t == e.root && len(t.statements) > 0 && t.statements[0].isHeader:
		e.replace(span{t.lastLine.end, t.lastLine.end}, lines.String()+"\n")
	default:
		e.replace(span{t.lastLine.end, t.lastLine.end}, lines.String())
	}
	e.insertTables(t.end, tables.String())
}

// change edits m where it stands, and reports whether its form can hold want.
func (e *editor) change(m *member, path, prefix string, want any, date bool) bool {
	object, isObject := want.(value.Object)
	list, _ := want.([]any)
	switch {
	case m.tables == nil:
		if e.text[m.Start:m.End] == "[]" && isTableArray(want) && !strings.Contains(e.text[m.End:m.lines[len(m.lines)-1].end], "#") {
			return false
		}
		e.replace(span{m.Start, m.End}, e.rewrite(&m.Node, want, date))
	case m.isArray && isTableArray(want):
		e.tableArray(m, path, list)
	case !m.isArray && isObject && (len(object) > 0 || m.tables[0].origin == headed):
		if m.tables[0].origin != dotted {
			prefix = ""
		}
		e.table(m.tables[0], path, prefix, object)
	default:
		return false
	}
	return true
}

func (e *editor) tableArray(m *member, path string, want []any) {
	steps := tree.Plan(&m.Node, want)
	var pending strings.Builder // items that wait for one that stays put
	var previous *table
	for _, step := range steps {
		object, _ := step.Value.(value.Object)
		switch {
		case step.From == tree.New:
			writeTables(&pending, path, []any{object})
		case step.Moved:
			pending.WriteString("\n" + e.move(m.tables[step.From], path, object))
		default:
			item := m.tables[step.From]
			if previous != nil {
				e.insertTables(previous.end, pending.String())
			} else if pending.Len() > 0 {
				e.insertTables(e.withComments(item.start), pending.String()[1:]+"\n")
			}
			pending.Reset()
			e.table(item, path, "", object)
			previous = item
		}
	}
	previous = cmp.Or(previous, m.tables[len(m.tables)-1])
	e.insertTables(previous.end, pending.String())
	for i, kept := range tree.Kept(steps, len(m.tables)) {
		if !kept {
			e.removeTable(m.tables[i])
		}
	}
}

// move cuts an item out of its array of tables, with its comments, and returns it edited.
func (e *editor) move(item *table, path string, want value.Object) string {
	for i, s := range item.statements[1:] {
		if tree.SkipBlank(e.text, item.statements[i].end) < s.start { // another table stands within it
			var out strings.Builder
			writeTables(&out, path, []any{want})
			e.removeTable(item)
			return out.String()[1:]
		}
	}
	whole := span{e.withComments(item.start), item.end}
	e.replace(span{e.withBlankLines(whole.start), whole.end}, "")
	alone := editor{text: e.text}
	alone.table(item, path, "", want)
	return alone.apply(whole)
}

func (e *editor) remove(m *member) {
	for _, line := range m.lines {
		e.replace(line, "")
	}
	for _, t := range m.tables {
		e.removeTable(t)
	}
}

// removeTable takes the comments within each of t's sections along, and leaves those above.
func (e *editor) removeTable(t *table) {
	inSection := false
	for i, s := range t.statements {
		if s.isHeader {
			s.start, inSection = e.withBlankLines(s.start), true
		} else if inSection {
			s.start = t.statements[i-1].end
		}
		e.replace(s.span, "")
	}
}
