package index

import "slices"

// ranking keeps the best hits so far, in order.
type ranking struct {
	*Request
	scorers []scorer
	hits    []Hit
	// floor is a score that enough docs are known to reach.
	floor Score
}

func (r *ranking) score(in *scope, term int, m match) Score {
	return r.scorers[term].score(m.tally, in.lengths[m.at], m.nearness)
}

func (r *ranking) ignores(m match) bool { return r.TitlesOnly && m.tally&inTitle == 0 }

func (in *scope) hit(at int, score Score) Hit {
	d := &in.docs[at]
	return Hit{Rank{score, d.length, d.id}, d, in}
}

// hasRoomFor reports whether a doc with that score would be among the hits.
func (r *ranking) hasRoomFor(in *scope, at int, score Score) bool {
	return score >= r.floor && (len(r.hits) < r.Limit || in.hit(at, score).compare(r.hits[r.Limit-1].Rank) < 0)
}

// offer ranks a doc, unless the request rules it out or it is there with a better score.
func (r *ranking) offer(in *scope, at int, score Score) {
	hit := in.hit(at, score)
	if r.After != nil && hit.compare(*r.After) <= 0 || in.removed.ContainsInt(at) ||
		len(r.Collections) > 0 && !slices.Contains(r.Collections, hit.doc.collection) {
		return
	}
	if i := slices.IndexFunc(r.hits, func(h Hit) bool { return h.doc == hit.doc }); i >= 0 {
		if r.hits[i].Score >= score {
			return
		}
		r.hits = slices.Delete(r.hits, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(r.hits, hit.Rank, Hit.compare)
	r.hits = slices.Insert(r.hits, i, hit)
	if len(r.hits) >= r.Limit {
		r.hits, r.floor = r.hits[:r.Limit], max(r.floor, r.hits[r.Limit-1].Score)
	}
}

// skim ranks the first page of a single term, reading only the postings that may be on it.
func (r *ranking) skim(scopes []scope) {
	for i := range scopes {
		in := &scopes[i]
		in.eachMatch(&in.terms[0],
			func(m match) bool { return !r.ignores(m) && r.hasRoomFor(in, m.at, r.score(in, 0, m)) },
			func(m match) {
				if !r.ignores(m) {
					r.offer(in, m.at, r.score(in, 0, m))
				}
			})
	}
}
