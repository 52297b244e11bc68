package index

import (
	"slices"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

// Request is a query and the page that is wanted of its results.
type Request struct {
	Query *query.Query
	// Collections, unless empty, are the only ones searched.
	Collections []string
	TitlesOnly  bool
	Limit       int
	// After and Statistics continue an earlier search, or are both nil.
	After      *Rank
	Statistics *Statistics
}

// Hit is a document that matches.
type Hit struct {
	Rank
	doc *doc
	in  *scope
}

// scope is a part with a request's terms resolved in it.
type scope struct {
	*part
	terms   []term
	request *Request
}

// Search returns the best documents of the indexes, best first, and the statistics that ranked them.
func Search(indexes []Index, request Request) ([]Hit, *Statistics) {
	scopes, statistics := survey(indexes, &request)
	if request.Statistics != nil {
		statistics = request.Statistics
	}
	r := ranking{Request: &request, hits: make([]Hit, 0, request.Limit+1)}
	for i := range request.Query.Terms {
		r.scorers = append(r.scorers, statistics.scorer(i))
	}
	if terms := request.Query.Terms; len(terms) == 1 && !terms[0].Excluded && request.After == nil {
		r.skim(scopes)
	} else {
		r.sum(scopes)
	}
	return r.hits, statistics
}

// survey resolves the terms in every part, and counts their holders. Those of
// a word's forms are added up, and a phrase has as many as its rarest word.
func survey(indexes []Index, request *Request) (scopes []scope, s *Statistics) {
	asked := request.Query.Terms
	s = &Statistics{Holders: make([]int, len(asked))}
	stems, byWord := make([]string, len(asked)), make([][]int, len(asked))
	for i, t := range asked {
		byWord[i] = make([]int, len(t.Words))
	}
	for _, x := range indexes {
		for i, t := range asked {
			stems[i] = words.Stem(x.Locale, t.Words[len(t.Words)-1])
		}
		for at := range x.parts {
			in := scope{&x.parts[at], make([]term, len(asked)), request}
			for i, t := range asked {
				in.terms[i] = in.resolve(t, stems[i], byWord[i])
			}
			scopes, s.Documents, s.Words = append(scopes, in), s.Documents+in.count, s.Words+in.length
		}
	}
	s.Words = max(s.Words, s.Documents)
	for i, holders := range byWord {
		s.Holders[i] = min(slices.Min(holders), s.Documents)
	}
	return scopes, s
}
