package entries

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// facet names an index of a listing's entries by the items that they have under
// one key, which lets a filter find and count its entries without a look at the others.
type facet struct {
	listing
	key    string
	aspect aspect
}

// aspect is what a facet takes from under its key.
type aspect int

const (
	itsValue aspect = iota
	// itsTerms is for a key that is a taxonomy's, and not one to list by.
	itsTerms
	// itsPresence is whether the value exists.
	itsPresence
)

func (f facet) valueIn(s *snapshot.Snapshot, c *schema.Collection, e *snapshot.Entry) any {
	switch f.aspect {
	case itsTerms:
		terms, _ := s.Generator.Terms(f.textOf(e).Fields, f.key)
		return terms
	case itsPresence:
		return exists(f.valueOf(c, e, f.key))
	default:
		return f.valueOf(c, e, f.key)
	}
}

// holding is an item that an entry has. One with a nil item, which sorts first,
// marks an entry that has several.
type holding struct {
	item  any
	entry *snapshot.Entry
}

// group orders holdings by all that a condition may depend on.
func (a holding) group(b holding) int {
	return cmp.Or(schema.Compare(a.item, b.item), strings.Compare(a.entry.Locale, b.entry.Locale))
}

func (a holding) Compare(b holding) int {
	if order := a.group(b); order != 0 {
		return order
	}
	return strings.Compare(a.entry.ID, b.entry.ID)
}

func (f facet) index(s *snapshot.Snapshot) holdings {
	c := s.Collection(f.collection)
	f.orderBy = ""
	return holdings{snapshot.Index(s, f, f.collection, func(keys []holding, e *snapshot.Entry) []holding {
		if !f.holds(e) {
			return keys
		}
		others := len(keys)
		for _, item := range value.AsList(f.valueIn(s, c, e)) {
			if item != nil {
				keys = append(keys, holding{item, e})
			}
		}
		if len(keys) > others+1 {
			keys = append(keys, holding{entry: e})
		}
		return keys
	})}
}

type holdings struct{ sorted.Set[holding] }

// span is the holdings from one position up to another.
type span struct{ from, to int }

// hasLists reports whether any entry has several items.
func (h holdings) hasLists() bool { return h.Len() > 0 && h.At(0).item == nil }

// within returns the span of the items for which side is 0. It must rise with their order.
func (h holdings) within(side func(item any) int) span {
	return span{h.Search(func(at holding) bool { return side(at.item) >= 0 }), h.Search(func(at holding) bool { return side(at.item) > 0 })}
}

// passing returns the spans of the items that pass a test. It gives up if they differ too much to try each.
func (h holdings) passing(test func(item any, locale string) bool) (spans []span, done bool) {
	const maxGroups = 1024
	from := h.Search(func(at holding) bool { return at.item != nil })
	for range maxGroups {
		if from == h.Len() {
			return spans, true
		}
		one := h.At(from)
		to := h.Search(func(at holding) bool { return at.group(one) > 0 })
		if test(one.item, one.entry.Locale) {
			spans = append(spans, span{from, to})
		}
		from = to
	}
	return nil, false
}

// shortlist is entries among which are all that pass a filter.
type shortlist struct {
	holdings
	spans []span
	// conditions counts those that each of the entries passes for being here.
	conditions int
}

func (s shortlist) size() (size int) {
	for _, at := range s.spans {
		size += at.to - at.from
	}
	return size
}

// mayRepeat reports whether an entry may be there for more than one item.
func (s shortlist) mayRepeat() bool {
	if !s.hasLists() || s.size() < 2 {
		return false
	}
	first, last := s.At(s.spans[0].from), s.At(s.spans[len(s.spans)-1].to-1)
	return schema.Compare(first.item, last.item) != 0
}

// entries yields each entry once.
func (s shortlist) entries() iter.Seq[*snapshot.Entry] {
	return func(yield func(*snapshot.Entry) bool) {
		seen, mayRepeat := map[*snapshot.Entry]bool{}, s.mayRepeat()
		for _, at := range s.spans {
			for h := range s.Range(at.from, at.to) {
				if !seen[h.entry] && !yield(h.entry) {
					return
				}
				if mayRepeat {
					seen[h.entry] = true
				}
			}
		}
	}
}

// shortlist returns the shortest that the filter's conditions give, or nil if none gives one.
func (f filter) shortlist(s *snapshot.Snapshot) (best *shortlist) {
	var last *shortlist
	for _, c := range f {
		if c.spans == nil || c.negated {
			continue
		}
		found := &shortlist{holdings: c.facet.index(s), conditions: 1}
		var done bool
		found.spans, done = c.spans(found.holdings)
		if !done {
			continue
		}
		if last != nil && last.holdings == found.holdings && !found.hasLists() && len(last.spans) == 1 && len(found.spans) == 1 { // the two ends of a range
			found.spans[0], found.conditions = span{max(found.spans[0].from, last.spans[0].from), min(found.spans[0].to, last.spans[0].to)}, last.conditions+1
		}
		found.spans = slices.DeleteFunc(found.spans, func(at span) bool { return at.from >= at.to })
		slices.SortFunc(found.spans, func(a, b span) int { return a.from - b.from })
		found.spans = slices.Compact(found.spans)
		last = found
		if best == nil || found.size() <= best.size() {
			best = found
		}
	}
	return best
}

// excluded counts the entries that fail a filter of one negated condition.
func (f filter) excluded(s *snapshot.Snapshot) (count int, known bool) {
	if len(f) != 1 || !f[0].negated {
		return 0, false
	}
	spans, _ := f[0].spans(f[0].facet.index(s)) // those of one value, which never gives up
	return shortlist{spans: spans}.size(), true
}
