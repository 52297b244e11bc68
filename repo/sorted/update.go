package sorted

import (
	"cmp"
	"slices"
)

const (
	// width bounds a node's items or branches. Each write copies a node of every level, so it is small.
	width = 16
	// sparse is the width below which a changed node joins its neighbour.
	sparse = width / 4
)

// Changed returns the set without the items in remove, and then with those in
// add, which replace their equals. It reorders both slices.
func (s Set[T]) Changed(remove, add []T) Set[T] {
	if len(remove)+len(add) == 0 {
		return s
	}
	slices.SortFunc(remove, T.Compare)
	slices.SortFunc(add, T.Compare)
	if s.root == nil {
		s.root = &node[T]{}
	}
	top := s.root.changed(nil, remove, add)
	for len(top) > 1 {
		top = over(nil, top)
	}
	if len(top) == 0 {
		return Set[T]{}
	}
	root := top[0].child
	for len(root.branches) == 1 {
		root = root.branches[0].child
	}
	return Set[T]{root}
}

// changed appends to out the nodes that take the place of n. Until over has
// gathered a branch, its end counts only its own items.
func (n *node[T]) changed(out []branch[T], remove, add []T) []branch[T] {
	if n.branches == nil {
		return leaves(out, merged(n.items, remove, add))
	}
	children := make([]branch[T], 0, len(n.branches))
	done := 0
	keepUpTo := func(end int) {
		for ; done < end; done++ {
			children = append(children, branch[T]{n.branches[done].first, n.branches[done].child, n.branches[done].end - n.start(done)})
		}
	}
	for len(remove)+len(add) > 0 {
		at, removed, added := len(n.branches)-1, len(remove), len(add)
		for _, items := range [...][]T{remove, add} {
			if len(items) > 0 {
				at = min(at, holder(n.branches, items[0]))
			}
		}
		if at+1 < len(n.branches) {
			removed, _ = slices.BinarySearchFunc(remove, n.branches[at+1].first, T.Compare)
			added, _ = slices.BinarySearchFunc(add, n.branches[at+1].first, T.Compare)
		}
		keepUpTo(at)
		children = joinedIfSparse(n.branches[at].child.changed(children, remove[:removed], add[:added]))
		remove, add, done = remove[removed:], add[added:], at+1
	}
	keepUpTo(len(n.branches))
	return over(out, children)
}

// merged is Changed for a sorted slice, which it leaves as it is.
func merged[T Ordered[T]](items, remove, add []T) []T {
	out := make([]T, 0, len(items)+len(add))
	put := func(item T) {
		if len(out) > 0 && out[len(out)-1].Compare(item) == 0 {
			out = out[:len(out)-1]
		}
		out = append(out, item)
	}
	if len(remove) > 0 {
		items = slices.DeleteFunc(slices.Clone(items), func(item T) bool {
			_, removed := slices.BinarySearchFunc(remove, item, T.Compare)
			return removed
		})
	}
	for _, item := range add {
		before, replaces := slices.BinarySearchFunc(items, item, T.Compare)
		out, items = append(out, items[:before]...), items[before:]
		if replaces {
			items = items[1:]
		}
		put(item)
	}
	return append(out, items...)
}

// joinedIfSparse makes one of the last two branches, or two of like size, if the last has little left.
func joinedIfSparse[T Ordered[T]](branches []branch[T]) []branch[T] {
	if len(branches) < 2 {
		return branches
	}
	out, left, right := branches[:len(branches)-2], branches[len(branches)-2].child, branches[len(branches)-1].child
	switch {
	case len(right.items)+len(right.branches) >= sparse:
		return branches
	case right.branches == nil:
		return leaves(out, slices.Concat(left.items, right.items))
	}
	both := slices.Concat(left.branches, right.branches)
	for i := range both {
		both[i].end = both[i].child.size()
	}
	return over(out, both)
}

// leaves appends to out the leaves for items, which it may keep.
func leaves[T Ordered[T]](out []branch[T], items []T) []branch[T] {
	inEvenParts(items, func(part []T) { out = append(out, branch[T]{part[0], &node[T]{items: part}, len(part)}) })
	return out
}

// over appends to out the nodes that gather children, which it may keep.
func over[T Ordered[T]](out, children []branch[T]) []branch[T] {
	inEvenParts(children, func(part []branch[T]) {
		for i := range part[1:] {
			part[i+1].end += part[i].end
		}
		out = append(out, branch[T]{part[0].first, &node[T]{branches: part}, part[len(part)-1].end})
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
