package tree

import "github.com/galley-cms/galley/schema/value"

// New is the From of a step that has no old entry.
const New = -1

// Step is one entry of a list or object after an edit.
type Step struct {
	From  int  // the old entry that it comes from, or New
	Moved bool // out of order with the entries that stay put
	Key   string
	Value any
}

// Plan returns the entries that n must have to hold want, which is of n's kind.
// Members keep their order, and new ones go last.
func Plan(n *Node, want any) []Step {
	if list, ok := want.([]any); ok {
		return Align(List(n.Entries), list)
	}
	object, _ := want.(value.Object)
	old, _ := n.Value.(value.Object)
	wanted, had := value.NewIndex(object), value.NewIndex(old)
	steps := make([]Step, 0, len(object))
	written := make(map[string]bool)
	for i := range n.Entries {
		e := &n.Entries[i]
		v, stays := wanted.Get(e.Key)
		if e.Inherits || stays && e.Shadowed {
			steps = append(steps, Step{From: i, Key: e.Key, Value: e.Value})
		} else if stays {
			steps = append(steps, Step{From: i, Key: e.Key, Value: v})
			written[e.Key] = true
		}
	}
	for _, m := range object {
		if written[m.Key] {
			continue
		}
		if inherited, ok := had.Get(m.Key); !ok || !value.Equal(inherited, m.Value) {
			steps = append(steps, Step{From: New, Key: m.Key, Value: m.Value})
		}
	}
	return steps
}

// Kept reports, for each of count old entries, whether a step comes from it.
func Kept(steps []Step, count int) []bool {
	kept := make([]bool, count)
	for _, s := range steps {
		if s.From != New {
			kept[s.From] = true
		}
	}
	return kept
}

// Model returns the node whose style a new entry of n should copy: the last
// item of a list. It is nil for an object or an empty list.
func Model(n *Node) *Node {
	if _, isList := n.Value.([]any); !isList || len(n.Entries) == 0 {
		return nil
	}
	return &n.Entries[len(n.Entries)-1].Node
}

// Child returns the member or item of n with the given key or index, or nil.
func (n *Node) Child(key string, index int) *Entry {
	_, isList := n.Value.([]any)
	for i := range n.Entries {
		if e := &n.Entries[i]; isList && i == index || !isList && e.Key == key && !e.Shadowed {
			return e
		}
	}
	return nil
}
