package tomlfile

import (
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// rewrite returns the new text of a value that follows "=".
func (e *editor) rewrite(n *tree.Node, want any, date bool) string {
	old := e.text[n.Start:n.End]
	if value.Equal(n.Value, want) {
		return old
	}
	if n.Style != tree.Bracketed || !tree.SameKind(n.Value, want) || old == "{}" {
		return inline(want, old, date)
	}
	object, isObject := want.(value.Object)
	written := *n
	if isObject {
		written.Value, want = nil, flatten(nil, "", object, dottedPrefixes(n))
	}
	return tree.Rebracket(e.text, n, tree.Plan(&written, want), " ", func(step tree.Step) string {
		if step.From != tree.New {
			entry := &n.Entries[step.From]
			return e.text[entry.Lead:entry.Start] + e.rewrite(&entry.Node, step.Value, date && !isObject)
		}
		if isObject {
			return step.Key + " = " + inline(step.Value, "", false)
		}
		like := ""
		if model := tree.Model(n); model != nil {
			like = e.text[model.Start:model.End]
		}
		return inline(step.Value, like, date)
	})
}

// dottedPrefixes returns a and a.b for the inline table {a.b.c = 1}.
func dottedPrefixes(n *tree.Node) map[string]bool {
	prefixes := map[string]bool{}
	for i := range n.Entries {
		key := n.Entries[i].Key
		for at, r := range key {
			if r == '.' { // a cut within quotes gives a prefix that no key has
				prefixes[key[:at]] = true
			}
		}
	}
	return prefixes
}

// flatten adds the members of object to flat under the keys that an inline
// table's entries have: spelled out, and dotted where they are dotted now.
func flatten(flat value.Object, prefix string, object value.Object, dotted map[string]bool) value.Object {
	for _, m := range object {
		key := join(prefix, m.Key)
		if inner, _ := m.Value.(value.Object); dotted[key] && len(inner) > 0 {
			flat = flatten(flat, key, inner, dotted)
		} else {
			flat = append(flat, value.Member{Key: key, Value: m.Value})
		}
	}
	return flat
}
