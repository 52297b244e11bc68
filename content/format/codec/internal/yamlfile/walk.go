package yamlfile

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Aliases share their values, but whoever encodes a document pays for every
// copy. A value weighs its text plus nodeWeight for each node.
const (
	nodeWeight     = 16
	maxAliasWeight = 8 << 20
)

// walker turns yaml.v3's nodes into values with places.
type walker struct {
	cursor
	file                tree.File
	anchors             map[*yaml.Node]anchored
	weight, aliasWeight int
	// deepest is the level of the deepest collection in the node being read, counting what aliases stand for.
	deepest int
}

type anchored struct {
	value  any
	weight int
	// height is how many levels of collections lie below the value.
	height int
}

func (w *walker) node(y *yaml.Node, depth int) (n tree.Node, err error) {
	if y.Anchor != "" {
		w.property()
	}
	if y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode && y.Value != "" && w.sees("!") {
		w.property()
	}
	n.Tag = spelledTag(y)
	weightBefore, deepestBefore := w.weight, w.deepest
	w.deepest = depth - 1
	w.weight += nodeWeight + len(y.Value)
	n.Start = w.next()
	switch {
	case y.Kind == yaml.ScalarNode:
		w.scalar(y, &n)
	case y.Kind == yaml.AliasNode:
		err = w.alias(y, &n, depth)
	case depth > tree.MaxDepth:
		err = &tree.Error{Line: y.Line, Reason: tree.TooDeep}
	default:
		w.deepest = depth
		err = w.collection(y, &n, depth)
	}
	n.End = w.at
	if w.lost {
		n.Start, n.Style = n.End, tree.Opaque
	}
	if y.Anchor != "" {
		if w.anchors == nil {
			w.anchors = map[*yaml.Node]anchored{}
		}
		w.anchors[y] = anchored{n.Value, w.weight - weightBefore, w.deepest - depth}
	}
	w.deepest = max(w.deepest, deepestBefore)
	return n, err
}

func spelledTag(y *yaml.Node) string {
	if y.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return y.Tag
}

func (w *walker) scalar(y *yaml.Node, n *tree.Node) {
	switch y.Style &^ yaml.TaggedStyle {
	case yaml.SingleQuotedStyle:
		n.Style = tree.SingleQuoted
		w.passQuoted("'")
	case yaml.DoubleQuotedStyle:
		n.Style = tree.DoubleQuoted
		w.passQuoted(`"`)
	case yaml.LiteralStyle:
		n.Style = tree.Literal
		w.passBlockScalar(y.Value)
	case yaml.FoldedStyle:
		n.Style = tree.Folded
		w.passBlockScalar(y.Value)
	default:
		if y.Value == "" {
			n.Start = w.at
		}
		w.at = n.Start
		w.passWords(y.Value)
	}
	s := y.Value
	if inner := strings.Trim(w.text[n.Start:max(w.at, n.Start)], `"'`); inner == s {
		s = inner // shares the memory of the text
	}
	typed := n.Style == tree.Bare
	if y.Style&yaml.TaggedStyle != 0 && strings.HasPrefix(y.Tag, "!!") {
		typed = y.Tag == "!!int" || y.Tag == "!!float" || y.Tag == "!!bool" || y.Tag == "!!null"
	}
	if typed {
		n.Value = resolve(s)
	} else {
		n.Value = s
	}
}

func (w *walker) alias(y *yaml.Node, n *tree.Node, depth int) error {
	w.expect("*" + y.Value)
	target, complete := w.anchors[y.Alias]
	if !complete {
		return &tree.Error{Line: y.Line, Reason: "the alias *" + y.Value + " is inside the value that it names"}
	}
	w.deepest = depth + target.height
	if w.deepest > tree.MaxDepth {
		return &tree.Error{Line: y.Line, Reason: tree.TooDeep}
	}
	w.weight += target.weight
	w.aliasWeight += target.weight
	if w.aliasWeight > maxAliasWeight {
		return &tree.Error{Line: y.Line, Reason: fmt.Sprintf("aliases expand to more than %d MiB", maxAliasWeight>>20)}
	}
	n.Value, n.Style = target.value, tree.Opaque
	return nil
}

func (w *walker) collection(y *yaml.Node, n *tree.Node, depth int) (err error) {
	isList := y.Kind == yaml.SequenceNode
	opener, closer, stride := "{", "}", 2
	if isList {
		opener, closer, stride = "[", "]", 1
	}
	switch {
	case y.Style&yaml.FlowStyle == 0:
		n.Style = tree.Block
	case w.accept(opener):
		n.Style = tree.Bracketed
	default:
		n.Style = tree.Opaque // the pair in [a: b]
	}
	n.Entries = make([]tree.Entry, len(y.Content)/stride)
	for i := range n.Entries {
		e := &n.Entries[i]
		e.Lead = w.next()
		if n.Style == tree.Block && i > 0 && !strings.Contains(w.text[w.at:e.Lead], "\n") {
			w.lost = true
		}
		if !isList {
			err = w.key(y.Content[2*i], e, depth)
		} else if n.Style == tree.Block {
			w.expect("-")
			e.Mark = w.at
		}
		if err == nil {
			e.Node, err = w.node(y.Content[(i+1)*stride-1], depth+1)
		}
		if err != nil {
			return err
		}
		if !isList {
			e.Tag += spelledTag(y.Content[2*i])
		}
		if n.Style == tree.Bracketed {
			w.accept(",")
		}
	}
	if n.Style == tree.Bracketed {
		w.expect(closer)
	}
	if isList {
		n.Value = tree.List(n.Entries)
		return nil
	}
	n.Value, err = inherit(w.file.Object(n.Entries), n.Entries, y)
	return err
}

func (w *walker) key(y *yaml.Node, e *tree.Entry, depth int) error {
	explicit := w.acceptIndicator("?")
	n, err := w.node(y, depth+1)
	if err != nil {
		return err
	}
	if !tree.IsScalar(n.Value) {
		return &tree.Error{Line: y.Line, Reason: "a list or mapping is used as a key; text that starts with { or [ needs quotes"}
	}
	if s, isString := n.Value.(string); isString {
		e.Key = s
	} else if y.Alias != nil {
		e.Key = y.Alias.Value
	} else {
		e.Key = y.Value
	}
	e.Inherits = y.Tag == "!!merge"
	if w.accept(":") && !explicit {
		e.Mark = w.at
	}
	return nil
}

// inherit adds to object the members of its merge keys that it lacks.
func inherit(object value.Object, entries []tree.Entry, y *yaml.Node) (value.Object, error) {
	var seen map[string]bool
	for i := range entries {
		if !entries[i].Inherits {
			continue
		}
		if seen == nil {
			seen = make(map[string]bool, len(object))
			for _, m := range object {
				seen[m.Key] = true
			}
		}
		parents, isList := entries[i].Value.([]any)
		if !isList {
			parents = []any{entries[i].Value}
		}
		for _, parent := range parents {
			members, ok := parent.(value.Object)
			if !ok {
				return nil, &tree.Error{Line: y.Content[2*i].Line, Reason: "<< needs a mapping or a list of mappings"}
			}
			for _, m := range members {
				if !seen[m.Key] {
					seen[m.Key], object = true, append(object, m)
				}
			}
		}
	}
	return object, nil
}
