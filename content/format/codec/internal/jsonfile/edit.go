package jsonfile

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Edit returns text with the least change that makes it hold want.
func Edit(text string, want value.Object) (string, error) {
	file, err := Read(text)
	if err != nil {
		return "", err
	}
	root := &file.Root
	e := editor{text: text, step: "  ", colon: ": ", space: " "}
	if root.End == 0 {
		return e.fresh(want, "\n") + "\n", nil
	}
	newline := "\n"
	if len(root.Entries) > 0 {
		first := &root.Entries[0]
		newline = e.newline(root)
		if newline != "" {
			e.step = newline[1:]
		}
		if first.Mark == first.Start {
			e.colon, e.space = ":", ""
		}
	}
	return text[:root.Start] + e.rewrite(root, want, newline) + text[root.End:], nil
}

// editor holds a text and the habits that new values copy from it.
type editor struct{ text, step, colon, space string }

// rewrite returns the new text of n. newline is the line break and indent of
// n's own entry, or "" if that shares its line with others.
func (e *editor) rewrite(n *tree.Node, want any, newline string) string {
	if value.Equal(n.Value, want) {
		return e.text[n.Start:n.End]
	}
	if len(n.Entries) == 0 || !tree.SameKind(n.Value, want) {
		return e.fresh(want, newline)
	}
	_, isObject := want.(value.Object)
	inner, model := e.newline(n), tree.Model(n)
	inRows := model != nil && len(model.Entries) > 0 && e.newline(model) == ""
	return tree.Rebracket(e.text, n, tree.Plan(n, want), e.space, func(s tree.Step) string {
		switch {
		case s.From != tree.New:
			old := &n.Entries[s.From]
			return e.text[old.Lead:old.Start] + e.rewrite(&old.Node, s.Value, inner)
		case isObject:
			return tree.Quote(s.Key) + e.colon + e.fresh(s.Value, inner)
		case inRows:
			return e.fresh(s.Value, "")
		default:
			return e.fresh(s.Value, inner)
		}
	})
}

// newline returns the line break and indent before the first entry of n, or "".
func (e *editor) newline(n *tree.Node) string {
	lead := e.text[n.Start:n.Entries[0].Lead]
	if i := strings.LastIndexByte(lead, '\n'); i >= 0 {
		return lead[i:]
	}
	return ""
}

func (e *editor) fresh(v any, newline string) string {
	inner := newline
	if newline != "" {
		inner += e.step
	}
	var entries []string
	switch v := v.(type) {
	case string:
		return tree.Quote(v)
	case value.Object:
		for _, m := range v {
			entries = append(entries, tree.Quote(m.Key)+e.colon+e.fresh(m.Value, inner))
		}
		return "{" + e.join(entries, newline, inner) + "}"
	case []any:
		for _, item := range v {
			entries = append(entries, e.fresh(item, inner))
		}
		return "[" + e.join(entries, newline, inner) + "]"
	default:
		return tree.Spell(v)
	}
}

func (e *editor) join(entries []string, newline, inner string) string {
	if newline == "" || len(entries) == 0 {
		return strings.Join(entries, ","+e.space)
	}
	return inner + strings.Join(entries, ","+inner) + newline
}
