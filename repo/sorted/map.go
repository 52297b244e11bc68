package sorted

import (
	"iter"
	"strings"
)

// Map holds values by key, in the order of the keys.
type Map[V any] struct{ Set[Item[V]] }

// Item is a key of a Map with its value.
type Item[V any] struct {
	Key   string
	Value V
}

// Compare goes by the key alone.
func (a Item[V]) Compare(b Item[V]) int { return strings.Compare(a.Key, b.Key) }

// Get returns the value of a key, or the zero value if the map lacks it.
func (m Map[V]) Get(key string) V {
	item, _ := m.Find(Item[V]{Key: key})
	return item.Value
}

// Under yields the keys that start with prefix, with their values.
func (m Map[V]) Under(prefix string) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		end := m.Search(func(item Item[V]) bool { return item.Key > prefix && !strings.HasPrefix(item.Key, prefix) })
		for item := range m.Range(m.Before(Item[V]{Key: prefix}), end) {
			if !yield(item.Key, item.Value) {
				return
			}
		}
	}
}

// Values is Under without the keys.
func (m Map[V]) Values(prefix string) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range m.Under(prefix) {
			if !yield(value) {
				return
			}
		}
	}
}

// Draft gathers the changes that make one Map of another. The zero value of V
// stands for absence. It is for one goroutine.
type Draft[V comparable] struct {
	base    Map[V]
	changes []Item[V]
	places  map[string]int // in changes, by key
}

// Edit starts a Draft with room for about so many changes.
func Edit[V comparable](base Map[V], room int) *Draft[V] {
	return &Draft[V]{base, make([]Item[V], 0, room), make(map[string]int, room)}
}

// Get returns the value of a key as the changes so far leave it.
func (d *Draft[V]) Get(key string) V {
	if at, changed := d.places[key]; changed {
		return d.changes[at].Value
	}
	return d.base.Get(key)
}

// Set gives a key a value.
func (d *Draft[V]) Set(key string, value V) {
	if at, changed := d.places[key]; changed {
		d.changes[at].Value = value
	} else {
		d.places[key], d.changes = len(d.changes), append(d.changes, Item[V]{key, value})
	}
}

// Delete removes a key.
func (d *Draft[V]) Delete(key string) { d.Set(key, *new(V)) }

// Done returns the new Map, and ends the Draft.
func (d *Draft[V]) Done() Map[V] { return With(d.base, d.changes) }

// With returns m with changes made, whose keys all differ. A zero value removes its key. It reuses the slice.
func With[V comparable](m Map[V], changes []Item[V]) Map[V] {
	var absent V
	var remove []Item[V]
	add := changes[:0]
	for _, item := range changes {
		if item.Value == absent {
			remove = append(remove, item)
		} else {
			add = append(add, item)
		}
	}
	return Map[V]{m.Changed(remove, add)}
}
