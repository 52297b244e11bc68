package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Statistics are all that a score depends on besides the document. A search
// that is given those of an earlier one ranks unchanged documents as that did.
type Statistics struct {
	Documents int `json:"n"`
	Words     int `json:"w"`
	// Holders estimates, for each term, how many documents have it.
	Holders []int `json:"h"`
}

// Fit reports whether the statistics could be those of a query with that many terms.
func (s *Statistics) Fit(terms int) bool {
	return s.Documents > 0 && s.Words >= s.Documents && len(s.Holders) == terms &&
		!slices.ContainsFunc(s.Holders, func(n int) bool { return n < 0 || n > s.Documents })
}

// Score is BM25 in fixed point, so that a sum does not depend on its order.
type Score int64

const scoreUnit = 1e9

// Float returns the usual value.
func (s Score) Float() float64 { return float64(s) / scoreUnit }

// BM25's usual parameters.
const saturation, lengthEffect = 1.2, 0.75

// scorer is BM25 for one term.
type scorer struct{ weight, perWord float64 }

func (s *Statistics) scorer(term int) scorer {
	holders := float64(s.Holders[term])
	rarity := math.Log1p((float64(s.Documents) - holders + 0.5) / (holders + 0.5))
	return scorer{rarity * (saturation + 1) * scoreUnit, saturation * lengthEffect * float64(s.Documents) / float64(s.Words)}
}

// score is above zero.
func (s scorer) score(t tally, length int32, nearness float64) Score {
	count := float64(t.count())
	return 1 + Score(s.weight*nearness*count/(count+saturation*(1-lengthEffect)+s.perWord*float64(length)))
}

// Rank is a document's place among results.
type Rank struct {
	Score  Score  `json:"s"`
	Length int32  `json:"l"`
	ID     string `json:"i"`
}

// compare puts the better first.
func (r Rank) compare(other Rank) int {
	if order := cmp.Or(cmp.Compare(other.Score, r.Score), cmp.Compare(r.Length, other.Length)); order != 0 {
		return order
	}
	return strings.Compare(r.ID, other.ID)
}
