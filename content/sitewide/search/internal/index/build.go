package index

import (
	"cmp"
	"crypto/rand"
	"math"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

// builder gathers the docs of a new segment. Until finish, words are numbered as first met.
type builder struct {
	locale       string
	docs         []filledDoc
	words, stems []string
	uses         []use
	postings     int
	// numberOf knows words as folded, and spellings as written.
	numberOf, spellings map[string]int
	scratch             numbers
}

// filledDoc is a doc whose contents are on no shelf.
type filledDoc struct {
	doc
	contents contents
}

// use counts a word's occurrences and the docs that have it.
type use struct {
	times, docs int32
	// lastDoc is the last of those, counted from 1.
	lastDoc int32
}

// newBuilder makes room at once for the words of a small segment, which a search may be waiting for.
func newBuilder(locale string, docs int) *builder {
	const wordsPerDoc, mostRoom = 160, 2048
	room := min(docs*wordsPerDoc, mostRoom)
	return &builder{
		locale: locale, docs: make([]filledDoc, 0, docs), numberOf: make(map[string]int, room), spellings: make(map[string]int, room),
		words: make([]string, 0, room), stems: make([]string, 0, room), uses: make([]use, 0, room),
	}
}

func (b *builder) number(word string, stem func() string) int {
	n, known := b.numberOf[word]
	if !known {
		n = len(b.words)
		b.numberOf[word], b.words, b.stems, b.uses = n, append(b.words, word), append(b.stems, stem()), append(b.uses, use{})
	}
	return n
}

func (b *builder) use(word int) {
	u := &b.uses[word]
	u.times++
	if int(u.lastDoc) <= len(b.docs) {
		u.docs, u.lastDoc, b.postings = u.docs+1, int32(len(b.docs)+1), b.postings+1
	}
	b.scratch.add(word)
}

// keep adds a doc whose words have just been used, with the rest of its contents.
func (b *builder) keep(d doc, strides, pieces []byte) {
	b.docs, b.scratch = append(b.docs, filledDoc{d, contents{exact(b.scratch), strides, pieces}}), b.scratch[:0]
}

func (b *builder) add(document Document) {
	title, others := document.Read(document.Source)
	text := strings.Join(append([]string{title}, others...), words.Break)
	d := doc{id: document.ID, collection: document.Collection, source: document.Source, read: document.Read, stamp: document.Stamp}
	d.bulk = int32(bulk(d.source))
	var strides numbers
	lastStride := 0
	for start, end := range words.Split(text) {
		n, known := b.spellings[text[start:end]]
		if !known {
			spelling := strings.Clone(text[start:end])
			word := words.Fold(spelling)
			n = b.number(word, func() string { return words.Stem(b.locale, word) })
			b.spellings[spelling] = n
		}
		b.use(n)
		if d.length%stride == 0 {
			strides.add(start - lastStride)
			lastStride = start
		}
		d.length++
		if start < len(title) {
			d.title++
		}
	}
	b.keep(d, strides, pack(text, d.source).pieces)
}

// absorb adds what remains of a part, without reading its texts again.
func (b *builder) absorb(p part, remaining []filledDoc) {
	renumbered := make([]int, len(p.holders))
	for word, holders := range p.holders {
		if holders > 0 {
			renumbered[word] = b.number(p.words.at(uint32(word)), func() string { return p.stems.at(uint32(word)) })
		}
	}
	var list []uint32
	for _, d := range remaining {
		list = d.contents.words.appendTo(list[:0])
		for _, word := range list {
			b.use(renumbered[word])
		}
		b.keep(d.doc, d.contents.strides, d.contents.pieces)
	}
}

func (b *builder) finish() part {
	order := upTo(len(b.words))
	slices.SortFunc(order, func(x, y uint32) int { return cmp.Compare(b.uses[y].times, b.uses[x].times) })
	final, spelled, stems := make([]int, len(order)), make([]string, len(order)), make([]string, len(order))
	for word, was := range order {
		final[was], spelled[word], stems[word] = word, b.words[was], b.stems[was]
	}
	s := &segment{name: rand.Text(), docs: make([]doc, len(b.docs)), byID: upTo(len(b.docs))}
	s.words, s.stems = newDictionary(spelled), newDictionary(stems)
	slices.SortFunc(b.docs, func(x, y filledDoc) int {
		return cmp.Or(cmp.Compare(x.length, y.length), strings.Compare(x.id, y.id))
	})
	slices.SortFunc(s.byID, func(x, y uint32) int { return strings.Compare(b.docs[x].id, b.docs[y].id) })
	postings, all := make([][]posting, len(order)), make([]posting, b.postings)
	for word, was := range order {
		postings[word], all = all[:0:b.uses[was].docs], all[b.uses[was].docs:]
	}
	s.fill(b.docs, final, postings, make([]byte, 0, b.finalSize(order)))
	s.encodePostings(postings)
	return s.whole()
}

// finalSize is the room that the docs need beside their structs, once words are numbered in the given order.
func (b *builder) finalSize(order []uint32) (size int) {
	var number numbers
	for word, was := range order {
		number = number[:0]
		number.add(word)
		size += len(number) * int(b.uses[was].times)
	}
	for i := range b.docs {
		size += len(b.docs[i].contents.strides) + len(b.docs[i].contents.pieces)
	}
	return size
}

// posting is a doc's position below the complement of a tally, so that postings sort as they are stored.
type posting uint32

func (p posting) doc() int     { return int(p & 0xffff) }
func (p posting) tally() tally { return ^tally(p >> 16) }

// fill takes in the docs, gives their words their final numbers, and appends the postings of each.
// room becomes the shelf.
func (s *segment) fill(docs []filledDoc, final []int, postings [][]posting, room []byte) {
	tallies := make([]tally, len(final))
	var list []uint32
	var encoded numbers
	for at, d := range docs {
		list, encoded = d.contents.words.appendTo(list[:0]), encoded[:0]
		for i, was := range list {
			encoded.add(final[was])
			tallies[was] = tallies[was].plus(i < int(d.title))
		}
		for _, was := range list {
			if t := tallies[was]; t != 0 {
				postings[final[was]], tallies[was] = append(postings[final[was]], posting(^t)<<16|posting(at)), 0
			}
		}
		room, d.extent = contents{encoded, d.contents.strides, d.contents.pieces}.appendTo(room)
		s.docs[at] = d.doc
	}
	s.shelf = shelfOf(room)
}

func (s *segment) encodePostings(byWord [][]posting) {
	s.holders, s.postingsAt = make([]uint16, len(byWord)), make([]uint32, len(byWord)+1)
	var all, gaps numbers
	var sorted []posting
	for word, postings := range byWord {
		s.holders[word] = uint16(len(postings))
		sorted = byTally(sorted, postings)
		postings = sorted
		last := 0
		for i, p := range postings {
			gaps.add(p.doc() - last)
			last = p.doc()
			if i+1 == len(postings) || postings[i+1].tally() != p.tally() {
				all.add(int(p.tally()))
				all.add(len(gaps))
				all, gaps, last = append(all, gaps...), gaps[:0], 0
			}
		}
		s.postingsAt[word+1] = uint32(len(all))
	}
	s.postings = exact(all)
}

// byTally sorts postings that are in the order of their docs, reusing a slice.
func byTally(into, postings []posting) []posting {
	const worthCounting = 64
	into = append(into[:0], postings...)
	if len(postings) < worthCounting {
		slices.Sort(into)
		return into
	}
	var starts [math.MaxUint8 + 2]int32
	for _, p := range postings {
		starts[p>>16+1]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	for _, p := range postings {
		into[starts[p>>16]] = p
		starts[p>>16]++
	}
	return into
}
