package index

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

// note is a document of the tests.
type note struct{ id, collection, title, body string }

func (n note) document() Document {
	read := func(File) (string, []string) { return n.title, []string{n.body} }
	return Document{ID: n.id, Collection: n.collection, Source: heldFile("title: " + n.title + "\n\n" + n.body), Read: read}
}

func folded(text string) (all []string) {
	for start, end := range words.Split(text) {
		all = append(all, words.Fold(text[start:end]))
	}
	return all
}

func nearnessOf(word string, t query.Term) float64 {
	switch asked := t.Words[len(t.Words)-1]; {
	case word == asked:
		return sameWord
	case t.Loose && words.Stem("en", word) == words.Stem("en", asked):
		return sameStem
	case t.Loose && strings.HasPrefix(word, asked):
		return samePrefix
	}
	return 0
}

// scan is Search without an index.
func scan(notes map[string]note, request Request, statistics *Statistics) (ranks []Rank) {
	for _, n := range notes {
		all, title := folded(n.title+words.Break+n.body), len(folded(n.title))
		rank := Rank{ID: n.id, Length: int32(len(all))}
		var found query.TermSet
		for i, t := range request.Query.Terms {
			head, tallies := t.Words[:len(t.Words)-1], map[string]tally{}
			for end := len(head); end < len(all); end++ {
				if word := all[end]; nearnessOf(word, t) > 0 && slices.Equal(all[end-len(head):end], head) {
					if len(head) > 0 {
						word = t.Words[len(head)] // a phrase's forms count together
					}
					tallies[word] = tallies[word].plus(end < title)
				}
			}
			var best Score
			for word, count := range tallies {
				if !request.TitlesOnly || count&inTitle != 0 {
					found, best = found|1<<i, max(best, statistics.scorer(i).score(count, rank.Length, nearnessOf(word, t)))
				}
			}
			if !t.Excluded {
				rank.Score += best
			}
		}
		if rank.Score > 0 && request.Query.Accepts(found) && (request.Collections == nil || slices.Contains(request.Collections, n.collection)) {
			ranks = append(ranks, rank)
		}
	}
	slices.SortFunc(ranks, Rank.compare)
	return ranks
}

type heldFile string

func (f heldFile) Source() string { return string(f) }
func (f heldFile) Size() int      { return len(f) }
