package index

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/galley-cms/galley/repo/sorted"
)

// segment indexes some documents of one locale, and never changes. Words are
// numbered from the commonest, which makes the usual number one byte long.
type segment struct {
	name string
	// docs are in the order that breaks ties: the shorter first, then by id.
	docs []doc
	// lengths repeats those of docs, where scoring finds them in the cache.
	lengths []int32
	// byID lists the positions of docs in the order of their ids.
	byID         []uint32
	words, stems dictionary
	// holders counts the docs that have each word.
	holders []uint16
	// postings has, from postingsAt[word] to postingsAt[word+1], a group for
	// each tally that the word has in some doc, highest first: the tally, the
	// group's size in bytes, and the gaps between its docs. Within a group,
	// scores can only fall, so a search leaves it at the first doc that fails to rank.
	postings   numbers
	postingsAt []uint32
	shelf      *shelf
}

// doc is a Document as a segment keeps it.
type doc struct {
	id, collection string
	source         File
	read           Reader
	stamp          Stamp
	// length counts the words, and title those of the title, which come first.
	length, title, bulk int32
	extent
}

// bulk measures the work of indexing a file. It is at least 1.
func bulk(source File) int { return 1 + source.Size()/4096 }

// maxBulk bounds a segment, and so the pause and the memory that building one takes.
const maxBulk = 8192

// tally is how often a doc has a term, above a bit that is set if its title does.
type tally uint8

const (
	inTitle tally = 1
	// titleWeight is how many times a word of the title counts.
	titleWeight = 5
	maxCount    = 127
)

func (t tally) count() int { return int(t >> 1) }

// plus adds an occurrence.
func (t tally) plus(title bool) tally {
	weight := 1
	if title {
		weight, t = titleWeight, t|inTitle
	}
	return tally(min(t.count()+weight, maxCount))<<1 | t&inTitle
}

// part is a segment less the docs that one index has removed from it.
type part struct {
	*segment
	removed *roaring.Bitmap
	// holders, count, length and bulk are of the docs that remain.
	holders             []uint16
	count, length, bulk int
	// merge, unless nil, is making a part that will replace this one.
	merge *merge
}

// whole completes a new segment.
func (s *segment) whole() part {
	s.lengths = make([]int32, len(s.docs))
	p := part{segment: s, removed: roaring.New(), holders: s.holders, count: len(s.docs)}
	for i := range s.docs {
		s.lengths[i] = s.docs[i].length
		p.length += int(s.docs[i].length)
		p.bulk += int(s.docs[i].bulk)
	}
	return p
}

// without returns the part less the docs with these ids, of which it need have none.
func (p part) without(ids []string) part {
	shared := true
	var words []uint32
	for _, id := range ids {
		i, found := slices.BinarySearchFunc(p.byID, id, func(at uint32, id string) int { return strings.Compare(p.docs[at].id, id) })
		if !found || p.removed.Contains(p.byID[i]) {
			continue
		}
		if shared {
			p.removed, p.holders, shared = p.removed.Clone(), slices.Clone(p.holders), false
		}
		p.removed.Add(p.byID[i])
		d := &p.docs[p.byID[i]]
		p.count, p.length, p.bulk = p.count-1, p.length-int(d.length), p.bulk-int(d.bulk)
		words = p.appendDistinctWords(words[:0], int(p.byID[i]))
		for _, word := range words {
			p.holders[word]--
		}
	}
	return p
}

// appendDistinctWords takes an empty slice. It needs no source, which a doc that is being removed may lack.
func (s *segment) appendDistinctWords(words []uint32, at int) []uint32 {
	d := &s.docs[at]
	if data, ok := s.shelf.read(d.at, d.size, d.sum); ok {
		return sorted.Distinct(d.cut(data).words.appendTo(words))
	}
	for word := range uint32(len(s.holders)) {
		s.eachHolder(word, func(holder int, _ tally) bool {
			if holder == at {
				words = append(words, word)
			}
			return holder < at
		})
	}
	return words
}

// eachHolder visits the docs that have a word, removed ones among them. If
// visit returns false, the docs that would score no better for that tally are skipped.
func (s *segment) eachHolder(word uint32, visit func(at int, t tally) bool) {
	for groups := s.postings[s.postingsAt[word]:s.postingsAt[word+1]]; len(groups) > 0; {
		t := tally(groups.next())
		for at, gaps := 0, groups.bytes(groups.next()); len(gaps) > 0; {
			at += gaps.next()
			if !visit(at, t) {
				break
			}
		}
	}
}
