package index

import (
	"math"
	"slices"
	"sync"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
)

// sheet adds up the scores of a segment's docs. It is blank between uses.
type sheet struct {
	rows [maxBulk]row
	used []int
}

type row struct {
	found query.TermSet
	// best is the score of the last term found, by its best form.
	total, best Score
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

func (s *sheet) add(at int, term query.TermSet, score Score) {
	r := &s.rows[at]
	if r.found == 0 {
		s.used = append(s.used, at)
	}
	if r.found&term == 0 {
		r.found, r.best = r.found|term, 0
	}
	if score > r.best {
		r.total, r.best = r.total+score-r.best, score
	}
}

// sampleShare is the part of a term's postings that the first pass reads.
const sampleShare = 8

// sum ranks by any query. A first pass over each word's best postings finds
// scores that are certainly reached, which lets the full pass skip most of the rest.
func (r *ranking) sum(scopes []scope) {
	s := sheets.Get().(*sheet)
	isPhrase := func(t query.Term) bool { return len(t.Words) > 1 }
	if r.After == nil && !slices.ContainsFunc(r.Query.Terms, isPhrase) { // after a cursor, too low a score could put a doc on this page
		for i := range scopes {
			r.sumIn(&scopes[i], s, sampleShare)
		}
		r.hits = r.hits[:0]
	}
	for i := range scopes {
		r.sumIn(&scopes[i], s, 1)
	}
	sheets.Put(s)
}

// sumIn reads one part in share of each wanted term's postings. It skips those
// of docs that would stay below the floor even with the best of every other term.
func (r *ranking) sumIn(in *scope, s *sheet, share int) {
	ceilings, ceiling := r.ceilings(in)
	for i, asked := range r.Query.Terms {
		t, budget, needed := &in.terms[i], math.MaxInt, r.floor-(ceiling-ceilings[i])
		if share > 1 {
			budget = r.Limit + t.holders/share
		}
		var score Score
		in.eachMatch(t, func(m match) bool {
			if asked.Excluded {
				return true
			}
			score, budget = r.score(in, i, m), budget-1
			return score >= needed && budget >= 0
		}, func(m match) {
			if len(t.head) > 0 && !asked.Excluded { // what was promised is only a bound
				score = r.score(in, i, m)
			}
			if !r.ignores(m) {
				s.add(m.at, 1<<i, score)
			}
		})
	}
	for _, at := range s.used {
		if sum := s.rows[at]; sum.total > 0 && r.hasRoomFor(in, at, sum.total) && r.Query.Accepts(sum.found) {
			r.offer(in, at, sum.total)
		}
		s.rows[at] = row{}
	}
	s.used = s.used[:0]
}

// ceilings returns the most that each term can add to a doc's score, and their sum.
func (r *ranking) ceilings(in *scope) (each [query.MaxTerms]Score, all Score) {
	for i, asked := range r.Query.Terms {
		if asked.Excluded {
			continue
		}
		in.eachMatch(&in.terms[i], func(m match) bool {
			each[i] = max(each[i], r.score(in, i, m))
			return false
		}, nil)
		all += each[i]
	}
	return each, all
}
