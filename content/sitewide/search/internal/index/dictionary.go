package index

import (
	"slices"
	"sort"
	"strings"
)

// dictionary holds a string for each word of a segment, and finds words by it.
// It has no pointers but its three own, so the garbage collector passes over it.
type dictionary struct {
	text string
	// starts has one more item than there are words.
	starts []uint32
	// sorted lists the words in the order of their strings.
	sorted []uint32
}

func newDictionary(byWord []string) dictionary {
	d := dictionary{text: strings.Join(byWord, ""), starts: make([]uint32, len(byWord)+1), sorted: upTo(len(byWord))}
	for word, s := range byWord {
		d.starts[word+1] = d.starts[word] + uint32(len(s))
	}
	slices.SortFunc(d.sorted, func(a, b uint32) int { return strings.Compare(d.at(a), d.at(b)) })
	return d
}

func (d *dictionary) at(word uint32) string { return d.text[d.starts[word]:d.starts[word+1]] }

// equal returns the words whose string is s.
func (d *dictionary) equal(s string) []uint32 {
	return d.from(s, func(other string) bool { return other == s })
}

// startingWith returns the words whose string has the prefix.
func (d *dictionary) startingWith(prefix string) []uint32 {
	return d.from(prefix, func(other string) bool { return strings.HasPrefix(other, prefix) })
}

func (d *dictionary) from(first string, while func(string) bool) []uint32 {
	start := sort.Search(len(d.sorted), func(i int) bool { return d.at(d.sorted[i]) >= first })
	end := start
	for end < len(d.sorted) && while(d.at(d.sorted[end])) {
		end++
	}
	return d.sorted[start:end]
}

// upTo returns 0 to n-1.
func upTo(n int) []uint32 {
	all := make([]uint32, n)
	for i := range all {
		all[i] = uint32(i)
	}
	return all
}
