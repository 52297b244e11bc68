package value

import (
	"hash/maphash"
	"slices"
)

// scanLimit is the size up to which a search is quicker than a map.
const scanLimit = 16

// Index finds the members of an object in constant time, where Object.Get would
// make a loop over a large object quadratic.
type Index struct {
	small Object
	large map[string]any
}

// NewIndex indexes o.
func NewIndex(o Object) Index {
	if len(o) <= scanLimit {
		return Index{small: o}
	}
	large := make(map[string]any, len(o))
	for _, m := range o {
		large[m.Key] = m.Value
	}
	return Index{large: large}
}

// Get returns the value of key, and whether the key is there.
func (x Index) Get(key string) (any, bool) {
	if x.large == nil {
		return x.small.Get(key)
	}
	v, ok := x.large[key]
	return v, ok
}

// Has reports whether key is there.
func (x Index) Has(key string) bool {
	_, ok := x.Get(key)
	return ok
}

// Items finds the items of a list by their value, in constant time.
type Items struct {
	list []any
	// places is nil for a short list.
	places map[uint64][]int
}

// NewItems indexes a list.
func NewItems(list []any) Items {
	x := Items{list: list}
	if len(list) > scanLimit {
		x.places = make(map[uint64][]int, len(list))
		for i, item := range list {
			sum := hash(item)
			x.places[sum] = append(x.places[sum], i)
		}
	}
	return x
}

// Find returns the place of the first item that is [Equal] to v, or -1.
func (x Items) Find(v any) int {
	if x.places == nil {
		return slices.IndexFunc(x.list, func(item any) bool { return Equal(item, v) })
	}
	for _, i := range x.places[hash(v)] {
		if Equal(x.list[i], v) {
			return i
		}
	}
	return -1
}

var seed = maphash.MakeSeed()

// hash is the same for values that are Equal.
func hash(v any) (sum uint64) {
	switch v := v.(type) {
	case Object:
		for _, m := range v {
			sum += maphash.Comparable(seed, [2]uint64{hash(m.Key), hash(m.Value)})
		}
	case []any:
		sum = 1
		for _, item := range v {
			sum = maphash.Comparable(seed, [2]uint64{sum, hash(item)})
		}
	case Number:
		sum = maphash.Comparable(seed, v.decimal())
	default:
		sum = maphash.Comparable(seed, v)
	}
	return sum
}
