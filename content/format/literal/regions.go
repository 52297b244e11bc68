package literal

import (
	"path"
	"slices"
	"strings"
)

// Region is a part of a file, such as a sidebar.
type Region struct {
	// Keys lead to it. Lists on the way have none.
	Keys []string
	// Pattern is the index of the pattern that found it.
	Pattern int
	Node    *Node
}

// Regions are parts of a file, with the declarations that only they use.
type Regions struct {
	All  []Region
	file *File
	// tops are the regions' nodes, and the results of those declarations.
	tops         map[*Node]bool
	declarations map[string]*Node
}

// Regions finds the values at dotted keys, in which * stands for any one. In a script the
// keys may start anywhere. The pattern "" is the whole of a data file, and what a script exports.
func (f *File) Regions(patterns []string) *Regions {
	r := &Regions{file: f, declarations: map[string]*Node{}}
	if f.syntax == script {
		for _, statement := range f.Root.Items {
			if statement.result != nil && statement.Key != exportedName {
				r.declarations[statement.Key] = statement
			}
		}
	}
	r.find(f.Root, nil, patterns)
	for !r.settle() {
		continue
	}
	r.All = slices.DeleteFunc(r.All, func(region Region) bool { return r.isStatement(region.Node) && r.Resolve(region.Node) == region.Node })
	return r
}

func (r *Regions) isStatement(n *Node) bool {
	return r.file.syntax == script && n.Parent == r.file.Root
}

func (r *Regions) find(n *Node, keys, patterns []string) {
	if n.Key != "" {
		keys = append(slices.Clip(keys), n.Key)
	}
	for i, pattern := range patterns {
		if r.isAt(n, keys, pattern) {
			r.All = append(r.All, Region{keys, i, n})
			return
		}
	}
	for _, item := range n.Items {
		r.find(item, keys, patterns)
	}
}

func (r *Regions) isAt(n *Node, keys []string, pattern string) bool {
	isScript := r.file.syntax == script
	if pattern == "" {
		return n.exported && (n.result != nil || n.refers != "") || !isScript && n.Parent == nil
	}
	wanted := strings.Split(pattern, ".")
	if isScript && len(keys) > len(wanted) {
		keys = keys[len(keys)-len(wanted):]
	}
	return n.Key != "" && !r.isStatement(n) && slices.EqualFunc(wanted, keys, func(glob, key string) bool {
		matches, _ := path.Match(strings.ToLower(glob), strings.ToLower(key)) // a bad pattern matches nothing
		return matches
	})
}

// settle works out tops. It reports false if it had to give up a declaration that other code uses too.
func (r *Regions) settle() bool {
	r.tops = map[*Node]bool{}
	references := map[string]int{}
	var walk func(n *Node, isTop bool)
	walk = func(n *Node, isTop bool) {
		if r.tops[n] {
			return
		}
		if isTop && !r.isStatement(n) {
			r.tops[n] = true
		}
		references[n.refers]++
		if target := r.Resolve(n); target != n {
			walk(target, true)
		} else if n.Kind != Code {
			for _, item := range n.Items {
				walk(item, false)
			}
		}
	}
	for _, region := range r.All {
		walk(region.Node, true)
	}
	for name, statement := range r.declarations {
		if r.tops[statement.result] && r.file.uses[name] != 1+references[name] {
			delete(r.declarations, name)
			return false
		}
	}
	return true
}

// Resolve returns the literal that code in a region stands for, or else n itself.
func (r *Regions) Resolve(n *Node) *Node {
	switch {
	case n.result != nil && (n.Key == exportedName || r.declarations[n.Key] == n):
		return n.result
	case r.declarations[n.refers] != nil:
		return r.declarations[n.refers].result
	}
	return n
}

// IsTop reports whether a node is the outermost of a region, or of a declaration that one uses.
func (r *Regions) IsTop(n *Node) bool { return r.tops[n] }
