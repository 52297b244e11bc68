package index

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// fanIn is how many parts of like size are merged at once. Each further part costs every search a little.
const fanIn = 8

// merge makes one part of several, on a goroutine of its own so that no search
// waits for it. An index goes on using those until an update finds it done.
type merge struct {
	from   []part
	result part
	done   chan struct{}
}

// startMerge notes the merge in each of the parts.
func startMerge(locale string, parts []part) {
	m := &merge{from: slices.Clone(parts), done: make(chan struct{})}
	docs, remaining := 0, make([][]filledDoc, len(parts))
	for i, p := range parts { // this may load a text, whose failure is for the caller
		docs, remaining[i], parts[i].merge = docs+p.count, p.remaining(), m
	}
	go func() {
		b := newBuilder(locale, docs)
		for i, p := range m.from {
			b.absorb(p, remaining[i])
		}
		m.result = b.finish()
		close(m.done)
	}()
}

func (m *merge) isDone() bool {
	select {
	case <-m.done:
		return true
	default:
		return false
	}
}

// takeOver returns parts with the result in place of its sources, less what those have lost since the merge began.
func (m *merge) takeOver(parts []part) []part {
	var lost []string
	for _, was := range m.from {
		now := parts[slices.IndexFunc(parts, func(p part) bool { return p.segment == was.segment })]
		for _, at := range roaring.AndNot(now.removed, was.removed).ToArray() {
			lost = append(lost, was.docs[at].id)
		}
	}
	return append(slices.DeleteFunc(parts, func(p part) bool { return p.merge == m }), m.result.without(lost))
}

// compact takes in the merges that are done and starts those that are due. It leaves few parts
// to search, and copies a document only as often as its segment can grow by fanIn. It reuses the slice.
func compact(locale string, parts []part) []part {
	for _, p := range slices.Clone(parts) {
		if p.merge != nil && p.segment == p.merge.from[0].segment && p.merge.isDone() {
			parts = p.merge.takeOver(parts)
		}
	}
	var idle, merging []part
	for _, p := range parts {
		if p.merge != nil {
			merging = append(merging, p)
		} else if p.count > 0 {
			idle = append(idle, p)
		}
	}
	slices.SortFunc(idle, func(a, b part) int { return a.bulk - b.bulk })
	for first := 0; first < len(idle); {
		due := dueForMerge(idle[first:])
		if len(due) > 0 {
			startMerge(locale, due)
		}
		first += max(len(due), 1)
	}
	return append(idle, merging...)
}

// dueForMerge returns those at the start of parts, which go up in size, that are to become one.
func dueForMerge(parts []part) []part {
	end, size := 0, 0
	for end < len(parts) && parts[end].bulk < fanIn*parts[0].bulk && size+parts[end].bulk <= maxBulk {
		end, size = end+1, size+parts[end].bulk
	}
	switch {
	case end >= fanIn, end > 1 && size > maxBulk*3/4:
		return parts[:end]
	case parts[0].count < len(parts[0].docs)*3/4: // removed docs still take memory and time
		return parts[:1]
	}
	return nil
}

// Settled returns the index once no merge is under way or due.
func (x Index) Settled() Index {
	for {
		at := slices.IndexFunc(x.parts, func(p part) bool { return p.merge != nil })
		if at < 0 {
			return x
		}
		<-x.parts[at].merge.done
		x.parts = compact(x.Locale, slices.Clone(x.parts))
	}
}
