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
	docs         []doc
	words, stems []string
	uses         []use
	postings     int
	// numberOf knows words as folded, and spellings as written.
	numberOf, spellings map[string]int
	scratch             numbers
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
		locale: locale, docs: make([]doc, 0, docs), numberOf: make(map[string]int, room), spellings: make(map[string]int, room),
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

// keep adds a doc whose words have just been used, with the rest of its data.
func (b *builder) keep(d doc, strides, pieces []byte) {
	d.fill(make([]byte, 0, len(b.scratch)+len(strides)+len(pieces)), b.scratch, strides, pieces)
	b.docs, b.scratch = append(b.docs, d), b.scratch[:0]
}

// fill appends the doc's data to room, and returns what is left of that.
func (d *doc) fill(room, words, strides, pieces []byte) []byte {
	d.data = append(append(append(room, words...), strides...), pieces...)
	d.stridesAt, d.piecesAt = int32(len(words)), int32(len(words)+len(strides))
	return d.data[len(d.data):]
}

func (b *builder) add(document Document) {
	title, others := document.Read()
	text := strings.Join(append([]string{title}, others...), words.Break)
	d := doc{id: document.ID, collection: document.Collection, source: document.Source, stamp: document.Stamp}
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
func (b *builder) absorb(p part) {
	renumbered := make([]int, len(p.holders))
	for word, holders := range p.holders {
		if holders > 0 {
			renumbered[word] = b.number(p.words.at(uint32(word)), func() string { return p.stems.at(uint32(word)) })
		}
	}
	var list []uint32
	for at, d := range p.docs {
		if p.removed.ContainsInt(at) {
			continue
		}
		list = d.words().appendTo(list[:0])
		for _, word := range list {
			b.use(renumbered[word])
		}
		b.keep(d, d.strides(), d.text().pieces)
	}
}

func (b *builder) finish() part {
	order := upTo(len(b.words))
	slices.SortFunc(order, func(x, y uint32) int { return cmp.Compare(b.uses[y].times, b.uses[x].times) })
	final, spelled, stems := make([]int, len(order)), make([]string, len(order)), make([]string, len(order))
	for word, was := range order {
		final[was], spelled[word], stems[word] = word, b.words[was], b.stems[was]
	}
	s := &segment{name: rand.Text(), docs: b.docs, byID: upTo(len(b.docs))}
	s.words, s.stems = newDictionary(spelled), newDictionary(stems)
	slices.SortFunc(s.docs, func(x, y doc) int { return cmp.Or(cmp.Compare(x.length, y.length), strings.Compare(x.id, y.id)) })
	slices.SortFunc(s.byID, func(x, y uint32) int { return strings.Compare(s.docs[x].id, s.docs[y].id) })
	postings, all := make([][]posting, len(order)), make([]posting, b.postings)
	for word, was := range order {
		postings[word], all = all[:0:b.uses[was].docs], all[b.uses[was].docs:]
	}
	s.renumber(final, postings, make([]byte, 0, b.finalSize(order)))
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
		size += len(b.docs[i].data) - int(b.docs[i].stridesAt)
	}
	return size
}

// posting is a doc's position below the complement of a tally, so that postings sort as they are stored.
type posting uint32

func (p posting) doc() int     { return int(p & 0xffff) }
func (p posting) tally() tally { return ^tally(p >> 16) }

// renumber gives the docs' words their final numbers, and appends the postings of each.
// All that the docs refer to moves into room, which spares the heap an object for each.
func (s *segment) renumber(final []int, postings [][]posting, room []byte) {
	tallies := make([]tally, len(final))
	var list []uint32
	var encoded numbers
	for at := range s.docs {
		d := &s.docs[at]
		list, encoded = d.words().appendTo(list[:0]), encoded[:0]
		for i, was := range list {
			encoded.add(final[was])
			tallies[was] = tallies[was].plus(i < int(d.title))
		}
		for _, was := range list {
			if t := tallies[was]; t != 0 {
				postings[final[was]], tallies[was] = append(postings[final[was]], posting(^t)<<16|posting(at)), 0
			}
		}
		room = d.fill(room, encoded, d.strides(), d.text().pieces)
	}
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
