// Package sorted has ordered collections that never change: an update returns a
// new one that shares all but the nodes it touched. The zero value of each is
// empty. Updates come in batches and nodes have no spare room, so a large
// collection is built in one pass and takes little more memory than its items.
package sorted

import (
	"iter"
	"slices"
	"sort"
)

// Ordered is a type whose values sort as by [cmp.Compare].
type Ordered[T any] interface{ Compare(T) int }

// Set holds items of which no two compare equal. They have positions from 0.
type Set[T Ordered[T]] struct{ root *node[T] }

// node is a leaf with items, or has branches. All leaves lie equally deep, and none is empty.
type node[T Ordered[T]] struct {
	items    []T
	branches []branch[T]
}

type branch[T Ordered[T]] struct {
	first T
	child *node[T]
	// end counts the items of this branch and of those before it.
	end int
}

func (n *node[T]) size() int {
	if n.branches == nil {
		return len(n.items)
	}
	return n.branches[len(n.branches)-1].end
}

func (n *node[T]) start(branch int) int {
	if branch == 0 {
		return 0
	}
	return n.branches[branch-1].end
}

// holder returns the branch in which an item is, or belongs.
func holder[T Ordered[T]](branches []branch[T], item T) int {
	low, high := 1, len(branches)
	for low < high {
		if middle := (low + high) / 2; branches[middle].first.Compare(item) > 0 {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low - 1
}

// Len counts the items.
func (s Set[T]) Len() int {
	if s.root == nil {
		return 0
	}
	return s.root.size()
}

// Find returns the item that compares equal to like.
func (s Set[T]) Find(like T) (item T, found bool) {
	n := s.root
	if n == nil {
		return item, false
	}
	for n.branches != nil {
		n = n.branches[holder(n.branches, like)].child
	}
	if at, found := slices.BinarySearchFunc(n.items, like, T.Compare); found {
		return n.items[at], true
	}
	return item, false
}

// Search returns the position from which on reached holds, as [sort.Search] does.
func (s Set[T]) Search(reached func(T) bool) (position int) {
	n := s.root
	if n == nil {
		return 0
	}
	for n.branches != nil {
		at := sort.Search(len(n.branches)-1, func(i int) bool { return reached(n.branches[i+1].first) })
		n, position = n.branches[at].child, position+n.start(at)
	}
	return position + sort.Search(len(n.items), func(i int) bool { return reached(n.items[i]) })
}

// Before counts the items that sort before pivot.
func (s Set[T]) Before(pivot T) int {
	return s.Search(func(item T) bool { return item.Compare(pivot) >= 0 })
}

// leaf returns the items around a position, and the position of the first of them.
func (s Set[T]) leaf(position int) (items []T, start int) {
	n := s.root
	for n.branches != nil {
		at := 0
		for n.branches[at].end <= position-start {
			at++
		}
		n, start = n.branches[at].child, start+n.start(at)
	}
	return n.items, start
}

// At returns the item at a position, which must be less than Len.
func (s Set[T]) At(position int) T {
	items, start := s.leaf(position)
	return items[position-start]
}

// Range yields the items from one position up to another.
func (s Set[T]) Range(from, to int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for at := from; at < to; {
			items, start := s.leaf(at)
			for ; at < min(to, start+len(items)); at++ {
				if !yield(items[at-start]) {
					return
				}
			}
		}
	}
}

// Backward yields the items before a position, last first.
func (s Set[T]) Backward(before int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for at := before - 1; at >= 0; {
			items, start := s.leaf(at)
			for ; at >= start; at-- {
				if !yield(items[at-start]) {
					return
				}
			}
		}
	}
}

// All yields the items in order.
func (s Set[T]) All() iter.Seq[T] { return s.Range(0, s.Len()) }

// From yields the items that do not sort before pivot.
func (s Set[T]) From(pivot T) iter.Seq[T] { return s.Range(s.Before(pivot), s.Len()) }
