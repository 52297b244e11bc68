package tomlfile

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// value reads n, which is the first token from at on.
func (r *reader) value(n *unstable.Node, at, depth int) (tree.Node, error) {
	start := tree.SkipBlank(r.text, at)
	if n.Kind == unstable.Array || n.Kind == unstable.InlineTable {
		return r.bracketed(n, start, depth)
	}
	node := tree.Node{Start: start, End: start + int(n.Raw.Length)}
	raw := r.text[node.Start:node.End]
	switch n.Kind {
	case unstable.String:
		node.Value, node.Style = r.decoded(n), tree.DoubleQuoted
		if raw[0] == '\'' {
			node.Style = tree.SingleQuoted
		}
	case unstable.Bool:
		node.Value = raw == "true"
	case unstable.Integer, unstable.Float:
		node.Value = number(raw)
	default:
		node.Value = raw
	}
	return node, nil
}

// bracketed reads an array or an inline table. The parser gives no places for
// them, so those are counted on from the entries.
func (r *reader) bracketed(n *unstable.Node, start, depth int) (node tree.Node, err error) {
	if depth > tree.MaxDepth {
		return node, r.errorAt(start, tree.TooDeep)
	}
	var members table
	at := start + 1
	for children := n.Children(); children.Next(); {
		var e tree.Entry
		if n.Kind == unstable.Array {
			e.Node, err = r.value(children.Node(), at, depth+1)
			e.Lead = e.Start
		} else {
			e, _, _, err = r.assign(children.Node(), &members, depth+1)
		}
		if err != nil {
			return node, err
		}
		node.Entries = append(node.Entries, e)
		at = tree.SkipBlank(r.text, e.End)
		if r.text[at] == ',' {
			at++
		}
	}
	node.Start, node.End, node.Style = start, tree.SkipBlank(r.text, at)+1, tree.Bracketed
	if n.Kind == unstable.Array {
		node.Value = tree.List(node.Entries)
	} else {
		node.Value = members.finish().Value
	}
	return node, nil
}

// decoded returns a string or a key, sharing the memory of the text if it has no escapes.
func (r *reader) decoded(n *unstable.Node) string {
	if inner := strings.Trim(r.text[n.Raw.Offset:n.Raw.Offset+n.Raw.Length], `"'`); inner == string(n.Data) {
		return inner
	}
	return string(n.Data)
}

// number returns raw in JSON syntax, or as a string if JSON cannot hold it.
func number(raw string) any {
	digits := strings.TrimPrefix(strings.ReplaceAll(raw, "_", ""), "+")
	if !strings.ContainsAny(digits, "xobn") {
		return value.Number(digits)
	}
	if n, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return value.Number(strconv.FormatUint(n, 10))
	}
	return raw
}
