package sorted

import (
	"cmp"
	"slices"
)

// width bounds a node's items or children. Each write copies a node of every level, so it is small.
// Nodes that removals have thinned are not joined: depth still grows only with the logarithm of all that was added.
const width = 16

// Changed returns the set without the items in remove, and then with those in
// add, which replace their equals. It overwrites both slices.
func (s Set[T]) Changed(remove, add []T) Set[T] {
	if len(remove)+len(add) == 0 {
		return s
	}
	slices.SortFunc(remove, T.Compare)
	slices.SortFunc(add, T.Compare)
	add = slices.CompactFunc(add, func(a, b T) bool { return a.Compare(b) == 0 })
	top := s.top().changed(nil, remove, add)
	for len(top) > 1 {
		top = appendParents(nil, top)
	}
	if len(top) == 0 {
		return Set[T]{}
	}
	return Set[T]{top[0]}
}

// changed appends to out the nodes that take the place of n.
func (n *node[T]) changed(out []*node[T], remove, add []T) []*node[T] {
	if len(remove)+len(add) == 0 {
		return append(out, n)
	}
	if n.children == nil {
		inEvenParts(merged(n.items, remove, add), func(part []T) {
			out = append(out, &node[T]{first: part[0], size: len(part), items: part})
		})
		return out
	}
	children, last := make([]*node[T], 0, len(n.children)), len(n.children)-1
	for i, child := range n.children[:last] {
		removed, _ := slices.BinarySearchFunc(remove, n.children[i+1].first, T.Compare)
		added, _ := slices.BinarySearchFunc(add, n.children[i+1].first, T.Compare)
		children = child.changed(children, remove[:removed], add[:added])
		remove, add = remove[removed:], add[added:]
	}
	return appendParents(out, n.children[last].changed(children, remove, add))
}

// merged is Changed for a sorted slice, which it leaves as it is.
func merged[T Ordered[T]](items, remove, add []T) []T {
	out := make([]T, 0, len(items)+len(add))
	for _, item := range items {
		_, isRemoved := slices.BinarySearchFunc(remove, item, T.Compare)
		before, isReplaced := slices.BinarySearchFunc(add, item, T.Compare)
		out, add = append(out, add[:before]...), add[before:]
		if !isRemoved && !isReplaced {
			out = append(out, item)
		}
	}
	return append(out, add...)
}

// appendParents appends to out the nodes that gather children, which it may keep.
func appendParents[T Ordered[T]](out, children []*node[T]) []*node[T] {
	inEvenParts(children, func(part []*node[T]) {
		out = append(out, &node[T]{first: part[0].first, size: sizeOf(part), children: part})
	})
	return out
}

// inEvenParts cuts all into the fewest parts that fit a node. None shares
// memory with another, or a replaced node would keep its items alive.
func inEvenParts[E any](all []E, take func([]E)) {
	parts := (len(all) + width - 1) / width
	if parts == 1 && cap(all) <= len(all)+1 {
		take(all)
		return
	}
	for i := range parts {
		take(slices.Clone(all[i*len(all)/parts : (i+1)*len(all)/parts]))
	}
}

// Distinct sorts a slice in place and drops its repeats.
func Distinct[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
