// Package sorted has ordered collections that never change: an update returns a
// new one that shares all but the nodes it touched. The zero value of each is
// empty. Updates come in batches and nodes have no spare room, so a large
// collection is built in one pass and takes little more memory than its items.
package sorted

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// Ordered is a type whose values sort as by [cmp.Compare].
type Ordered[T any] interface{ Compare(T) int }

// Set holds items of which no two compare equal. They have positions from 0.
type Set[T Ordered[T]] struct{ root *node[T] }

// node is a leaf with items, or has children. All leaves lie equally deep, and none is empty.
type node[T Ordered[T]] struct {
	// first is the least of the items in and below it, and size their number.
	first    T
	size     int
	items    []T
	children []*node[T]
}

// top is the root, or a leaf without items.
func (s Set[T]) top() *node[T] { return cmp.Or(s.root, &node[T]{}) }

// Len counts the items.
func (s Set[T]) Len() int { return s.top().size }

// Find returns the item that compares equal to like.
func (s Set[T]) Find(like T) (item T, found bool) {
	n := s.top()
	for n.children != nil {
		n = n.children[sort.Search(len(n.children)-1, func(i int) bool { return n.children[i+1].first.Compare(like) > 0 })]
	}
	if at, found := slices.BinarySearchFunc(n.items, like, T.Compare); found {
		return n.items[at], true
	}
	return item, false
}

// Search returns the position from which on reached holds, as [sort.Search] does.
func (s Set[T]) Search(reached func(T) bool) (position int) {
	n := s.top()
	for n.children != nil {
		at := sort.Search(len(n.children)-1, func(i int) bool { return reached(n.children[i+1].first) })
		n, position = n.children[at], position+sizeOf(n.children[:at])
	}
	return position + sort.Search(len(n.items), func(i int) bool { return reached(n.items[i]) })
}

func sizeOf[T Ordered[T]](nodes []*node[T]) (size int) {
	for _, n := range nodes {
		size += n.size
	}
	return size
}

// Before counts the items that sort before pivot.
func (s Set[T]) Before(pivot T) int {
	return s.Search(func(item T) bool { return item.Compare(pivot) >= 0 })
}

// leaf returns the items around a position, and its place among them.
func (s Set[T]) leaf(position int) (items []T, at int) {
	n := s.root
	for n.children != nil {
		rest := n.children
		for ; position >= rest[0].size; rest = rest[1:] {
			position -= rest[0].size
		}
		n = rest[0]
	}
	return n.items, position
}

// At returns the item at a position, which must be less than Len.
func (s Set[T]) At(position int) T {
	items, at := s.leaf(position)
	return items[at]
}

// Range yields the items from one position up to another.
func (s Set[T]) Range(from, to int) iter.Seq[T] { return s.walk(from, to-from, 1) }

// Backward yields the items before a position, last first.
func (s Set[T]) Backward(before int) iter.Seq[T] { return s.walk(before-1, before, -1) }

// walk yields count items, from a position on, with a step of 1 or -1.
func (s Set[T]) walk(from, count, step int) iter.Seq[T] {
	return func(yield func(T) bool) {
		var items []T
		for done, at := 0, 0; done < count; done, at = done+1, at+step {
			if at < 0 || at == len(items) {
				items, at = s.leaf(from + done*step)
			}
			if !yield(items[at]) {
				return
			}
		}
	}
}

// All yields the items in order.
func (s Set[T]) All() iter.Seq[T] { return s.Range(0, s.Len()) }

// From yields the items that do not sort before pivot.
func (s Set[T]) From(pivot T) iter.Seq[T] { return s.Range(s.Before(pivot), s.Len()) }
