package index

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
)

// How much a match counts, by how near it is to the word that was asked for.
const (
	sameWord   = 1.0
	sameStem   = 0.9
	samePrefix = 0.6
)

// form is a word of a segment that can end a term.
type form struct {
	word     uint32
	nearness float64
}

// term is a query's term in the numbers of one part. Without forms it is not there.
type term struct {
	// head is all words but the last.
	head []uint32
	// forms are sorted by word.
	forms []form
	// holders adds up the docs that have each form.
	holders int
}

// resolve takes the stem of the term's last word, and adds to holders how many docs have each word.
func (p *part) resolve(asked query.Term, stem string, holders []int) term {
	last := len(asked.Words) - 1
	t := term{forms: p.formsOf(asked.Words[last], stem, asked.Loose)}
	for _, f := range t.forms {
		t.holders += int(p.holders[f.word])
	}
	holders[last] += t.holders
	for i, spelled := range asked.Words[:last] {
		for _, word := range p.words.equal(spelled) {
			t.head = append(t.head, word)
			holders[i] += int(p.holders[word])
		}
	}
	if len(t.head) < last || len(t.forms) == 0 {
		return term{}
	}
	return t
}

func (s *segment) formsOf(asked, stem string, loose bool) (forms []form) {
	add := func(words []uint32, nearness float64) {
		for _, word := range words {
			f := form{word, nearness}
			if s.words.at(word) == asked {
				f.nearness = sameWord
			}
			forms = append(forms, f)
		}
	}
	if !loose {
		add(s.words.equal(asked), sameWord)
		return forms
	}
	add(s.stems.equal(stem), sameStem)
	add(s.words.startingWith(asked), samePrefix)
	slices.SortFunc(forms, func(a, b form) int { return cmp.Or(cmp.Compare(a.word, b.word), cmp.Compare(b.nearness, a.nearness)) })
	return slices.CompactFunc(forms, func(a, b form) bool { return a.word == b.word })
}

// places yields where the term starts among a doc's words.
func (t *term) places(words []uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(t.forms) == 0 {
			return
		}
		lowest, span := t.forms[0].word, t.forms[len(t.forms)-1].word-t.forms[0].word
		for end := len(t.head); end < len(words); end++ {
			start := end - len(t.head)
			if words[end]-lowest <= span && slices.Equal(words[start:end], t.head) && t.endsIn(words[end]) && !yield(start) {
				return
			}
		}
	}
}

func (t *term) endsIn(word uint32) bool {
	_, found := slices.BinarySearchFunc(t.forms, word, func(f form, word uint32) int { return cmp.Compare(f.word, word) })
	return found
}

// match is a doc that has a term, or one form of it.
type match struct {
	at       int
	tally    tally
	nearness float64
}

// eachMatch visits the docs that have a term, once for each form. It first asks
// whether the match, or one at least as good, is promising; if not, it skips
// it and those that can be no better.
func (p *part) eachMatch(t *term, promising func(match) bool, visit func(match)) {
	if len(t.head) > 0 {
		p.eachPhrase(t, promising, visit)
		return
	}
	for _, f := range t.forms {
		p.eachHolder(f.word, func(at int, t tally) bool {
			m := match{at, t, f.nearness}
			goOn := promising(m)
			if goOn {
				visit(m)
			}
			return goOn
		})
	}
}

// eachPhrase reads the docs that have the phrase's rarest word.
func (p *part) eachPhrase(t *term, promising func(match) bool, visit func(match)) {
	certain := t.head
	if len(t.forms) == 1 {
		certain = append(slices.Clip(certain), t.forms[0].word)
	}
	var encoded numbers
	for _, word := range certain {
		encoded.add(int(word))
	}
	var words []uint32
	p.eachHolder(slices.Max(certain), func(at int, most tally) bool {
		if !promising(match{at, most, sameWord}) {
			return false
		}
		if p.removed.ContainsInt(at) {
			return true
		}
		p.shelf.notePhrase()
		d := &p.docs[at]
		all := p.contentsOf(d).words
		if !bytes.Contains(all, encoded) { // far quicker than decoding, and rules out most
			return true
		}
		var found tally
		words = all.appendTo(words[:0])
		for start := range t.places(words) {
			found = found.plus(start < int(d.title))
		}
		if found != 0 {
			visit(match{at, found, sameWord})
		}
		return true
	})
}
