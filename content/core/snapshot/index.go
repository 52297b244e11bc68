package snapshot

import (
	"slices"

	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

// Index returns, in order, the keys that the entries of a collection give; ""
// is all collections. keys appends them. It may depend on the entry and the Schema
// only and runs on several goroutines; no two entries may give an equal key.
func Index[K sorted.Ordered[K]](s *Snapshot, name any, collection string, keys func([]K, *Entry) []K) sorted.Set[K] {
	appendKeys := func(to []K, e *Entry) []K {
		if e == nil || (collection != "" && e.Collection != collection) {
			return to
		}
		return keys(to, e)
	}
	return Derive(s, name, func(from *Snapshot, was sorted.Set[K]) sorted.Set[K] {
		if from == nil || from.Schema != s.Schema {
			const stretch = 128
			return sorted.Set[K]{}.Changed(nil, slices.Concat(parallel.Stretches(s.Count(), stretch, func(from, to int) []K {
				found := make([]K, 0, to-from)
				for item := range s.entries.Range(from, to) {
					found = appendKeys(found, item.Value)
				}
				return found
			})...))
		}
		var remove, add []K
		for _, change := range EntriesChanged(from, s) {
			remove, add = appendKeys(remove, change.Old), appendKeys(add, change.New)
		}
		return was.Changed(remove, add)
	})
}

// Holders is an Index from the texts that entries give to their ids.
func Holders(s *Snapshot, name any, collection string, texts func(*Entry) []string) sorted.Pairs {
	return sorted.Pairs{Set: Index(s, name, collection, func(keys []sorted.Pair, e *Entry) []sorted.Pair {
		for _, text := range texts(e) {
			keys = append(keys, sorted.Pair{Text: text, ID: e.ID})
		}
		return keys
	})}
}
