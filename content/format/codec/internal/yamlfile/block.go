package yamlfile

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// block returns what replaces text[from:to], which holds the block list or
// mapping n. from is the start of a line, or of a first entry that follows a
// dash; to is the end of a line.
func (e *editor) block(n *tree.Node, from, to int, want any, m manner) string {
	steps := tree.Plan(n, want)
	_, isList := want.([]any)
	column := e.column(n.Start)
	margins := e.margins(n, from, to, steps, isList)

	var out strings.Builder
	for i, step := range steps {
		p := place{manner: e.mannerOf(n, step, m), column: column, isItem: isList}
		out.WriteString(margins[i])
		out.WriteString(spaces(column))
		if step.From == tree.New {
			out.WriteString(e.newEntry(step.Key, step.Value, p))
		} else {
			out.WriteString(e.entry(&n.Entries[step.From], step.Value, p))
		}
		out.WriteByte('\n')
	}
	out.WriteString(margins[len(steps)])
	text := strings.TrimSuffix(out.String(), "\n")
	if e.column(from) > 0 {
		return strings.TrimLeft(text, " \n")
	}
	return text
}

// margins returns the blank and comment lines that go above each step, and
// lastly those below them all. Comments move with their entry and outlast it.
func (e *editor) margins(n *tree.Node, from, to int, steps []tree.Step, isList bool) []string {
	above := make([]string, len(n.Entries))
	for i := range n.Entries {
		above[i] = e.text[from:max(from, tree.LineStart(e.text, n.Entries[i].Lead))]
		from = tree.LineEnd(e.text, n.Entries[i].End) + 1
	}
	// The blank lines that part the items of a list belong to no item.
	blankLines := func(margin string) string { return margin[:len(margin)-len(strings.TrimLeft(margin, "\n"))] }
	top, parting := blankLines(above[0]), ""
	if isList && len(above) > 1 && !slices.ContainsFunc(above[1:], func(margin string) bool { return blankLines(margin) == "" }) {
		parting = blankLines(above[1])
	}

	var orphans strings.Builder
	for i, kept := range tree.Kept(steps, len(above)) {
		if kept {
			above[i] = orphans.String() + above[i]
			orphans.Reset()
		} else if !isList || strings.Contains(above[i], "#") {
			orphans.WriteString(above[i])
		}
	}
	if from <= to {
		orphans.WriteString(e.text[from:to] + "\n")
	}

	margins := make([]string, len(steps)+1)
	below := len(steps)
	for i, step := range steps {
		if step.From != tree.New {
			margins[i] = above[step.From]
		} else if !isList {
			below = min(below, i)
		}
		if isList && i == 0 {
			margins[i] = top + strings.TrimLeft(margins[i], "\n")
		} else if isList && step.From <= 0 {
			margins[i] = parting + strings.TrimLeft(margins[i], "\n")
		}
	}
	margins[below] = orphans.String()
	return margins
}

// entry returns the new text of old, from its key or dash to the end of its last line.
func (e *editor) entry(old *tree.Entry, want any, p place) string {
	end := tree.LineEnd(e.text, old.End)
	if value.Equal(old.Value, want) {
		return e.text[old.Lead:end]
	}
	if old.Mark == 0 {
		return e.newEntry(old.Key, want, p)
	}
	sameKind := tree.SameKind(old.Value, want)
	properties, typed := e.properties(old.Mark, old.Start)
	head, tail := e.text[old.Lead:old.Start], e.text[old.End:end]
	switch old.Style {
	case tree.Block:
		from, headEnd := old.Start, e.endOfProperties(old)
		if headLineEnd := tree.LineEnd(e.text, headEnd); headLineEnd < old.Start {
			from, tail = headLineEnd+1, e.text[headEnd:headLineEnd]
		} else {
			tail = ""
		}
		if sameKind && tree.Size(want) > 0 {
			return e.text[old.Lead:from] + e.block(&old.Node, from, end, want, p.manner)
		}
	case tree.Literal, tree.Folded:
		tail = strings.TrimLeft(e.text[old.Start:tree.LineEnd(e.text, old.Start)], "|>+-0123456789")
	default:
		if old.Style == tree.Bracketed && sameKind && (len(old.Entries) > 0 || fitsBrackets(want) || strings.Contains(e.text[old.Start:old.End], "#")) {
			return head + e.flow(&old.Node, want, p.manner) + tail
		}
		if old.Start < old.End && !typed && e.isInline(want, p.manner) {
			return head + inline(want, p.manner) + tail
		}
	}
	p.properties, p.comment = properties, strings.TrimRight(tail, " \t")
	return e.text[old.Lead:old.Mark] + e.newValue(want, p)
}

func (e *editor) endOfProperties(entry *tree.Entry) int {
	c := cursor{text: e.text[:entry.Start], at: entry.Mark}
	c.property()
	c.property()
	return c.at
}

// fitsBrackets reports whether v reads well in place of []: it is a list of one-line scalars.
func fitsBrackets(v any) bool {
	list, isList := v.([]any)
	return isList && !slices.ContainsFunc(list, func(item any) bool {
		s, _ := item.(string)
		return !tree.IsScalar(item) || strings.Contains(s, "\n")
	})
}
