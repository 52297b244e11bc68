package entries

import (
	"math"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// walk finds the first entries of a listing that pass a filter.
type walk struct {
	listing
	site       *snapshot.Snapshot
	wanted     filter
	descending bool
	// after, unless nil, is the rank that they follow.
	after *rank
	size  int
}

// run also counts all that pass, before the page and after it.
func (w walk) run() (ranks []rank, total int) {
	short := w.wanted.shortlist(w.site)
	if short == nil {
		ranks, _ = w.inOrder(math.MaxInt)
		return ranks, w.count()
	}
	// Where many pass, the order soon brings enough of them. It is tried for as long as the shortlist would take.
	ranks, done := w.inOrder(short.size())
	allPass := short.conditions == len(w.wanted)
	if done && allPass && !short.mayRepeat() {
		return ranks, short.size()
	}
	if !done {
		ranks = ranks[:0]
	}
	c := w.site.Collection(w.collection)
	for e := range short.entries() {
		if !allPass && !w.wanted.passes(e) {
			continue
		}
		total++
		if !done {
			ranks = w.offer(ranks, w.rankOf(c, e))
		}
	}
	return ranks, total
}

// count is for a filter that gives no shortlist.
func (w walk) count() int {
	index := w.index(w.site)
	if excluded, known := w.wanted.excluded(w.site); known || w.wanted == nil {
		return index.Len() - excluded
	}
	total := 0
	for r := range index.All() {
		if w.wanted.passes(r.entry) {
			total++
		}
	}
	return total
}

func (w walk) precedes(a, b rank) bool {
	if w.descending {
		return b.Compare(a) < 0
	}
	return a.Compare(b) < 0
}

// inOrder gives up after looking at so many entries.
func (w walk) inOrder(patience int) (ranks []rank, done bool) {
	index := w.index(w.site)
	all := index.All()
	switch {
	case w.descending && w.after != nil:
		all = index.Backward(index.Before(*w.after))
	case w.descending:
		all = index.Backward(index.Len())
	case w.after != nil:
		all = index.From(*w.after)
	}
	ranks = make([]rank, 0, min(w.size, index.Len()))
	for r := range all {
		patience--
		if patience < 0 {
			return ranks, false
		}
		if w.wanted.passes(r.entry) && (w.after == nil || w.precedes(*w.after, r)) {
			ranks = append(ranks, r)
			if len(ranks) == w.size {
				break
			}
		}
	}
	return ranks, true
}

// offer puts r in its place among ranks, if that is on the page.
func (w walk) offer(ranks []rank, r rank) []rank {
	if (w.after != nil && !w.precedes(*w.after, r)) || (len(ranks) == w.size && !w.precedes(r, ranks[w.size-1])) {
		return ranks
	}
	at := len(ranks)
	for at > 0 && w.precedes(r, ranks[at-1]) {
		at--
	}
	return slices.Insert(ranks[:min(len(ranks), w.size-1)], at, r)
}
