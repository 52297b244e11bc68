package snapshot

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/repo/sorted"
)

// New returns the snapshot of a State, built from nothing.
func New(state *history.State) *Snapshot { return Open(state, nil) }

// Open is New with what has been parsed before.
func Open(state *history.State, parses *Parses) *Snapshot {
	s := &Snapshot{State: state, Schema: readSchema(state, nil), lineage: &lineage{}, parses: parses}
	s.openGenerator()
	s.reindexAll(&Snapshot{})
	s.parses = nil
	return s
}

// Advance returns the snapshot of another State of the same repository.
func (s *Snapshot) Advance(state *history.State) *Snapshot { return s.advance(state, nil) }

// AdvanceUnder is Advance with the given settings, whatever the State holds.
// A branch under review cannot change them.
func (s *Snapshot) AdvanceUnder(settings *config.Config, state *history.State) *Snapshot {
	return s.advance(state, settings)
}

func (s *Snapshot) advance(state *history.State, settings *config.Config) *Snapshot {
	if state == s.State {
		return s
	}
	paths := history.Changed(s.State, state)
	next := &Snapshot{State: state, Schema: s.Schema, lineage: s.lineage}
	next.Generator = s.Generator.Advance(stateFiles{state}, paths)
	hasNewRules := next.Generator == nil
	if slices.ContainsFunc(paths, isSchemaPath) {
		next.Schema = readSchema(state, settings)
	} else if hasNewRules {
		next.Schema = new(*s.Schema)
	}
	if next.Schema != s.Schema {
		next.openGenerator()
	}
	if hasNewRules || next.layout != s.layout {
		next.reindexAll(s)
		return next
	}
	next.entries, next.lookups, next.claims, next.claimants = s.entries, s.lookups, s.claims, s.claimants
	ids, files := divide(paths)
	for _, path := range files {
		ids = slices.AppendSeq(ids, s.claimants.With(path))
	}
	ids = sorted.Distinct(ids)
	next.updateClaims(ids, s)
	for _, id := range ids { // these may have another holder now
		for _, c := range [...]*claim{s.claims.Get(id), next.claims.Get(id)} {
			if c.claimedPath() != "" {
				files = append(files, c.path)
			}
		}
		if e := s.Entry(id); e != nil && e.revisions.file != nil {
			files = append(files, e.Path)
		}
	}
	next.updateEntries(ids, sorted.Distinct(files), s)
	return next
}

// reindexAll fills a snapshot that has no entries yet. old lends what it has parsed, here and below.
func (s *Snapshot) reindexAll(old *Snapshot) {
	ids, files := divide(s.ChangedUnder(nil, ""))
	ids = sorted.Distinct(ids)
	s.updateClaims(ids, old)
	s.updateEntries(ids, files, old)
}

// divide returns the ids of the sidecars among paths, and the paths that may be entries' files.
func divide(paths []string) (ids, files []string) {
	ids, files = make([]string, 0, len(paths)), make([]string, 0, len(paths))
	for _, path := range paths {
		if id := SidecarID(path); id != "" {
			ids = append(ids, id)
		} else if !strings.HasPrefix(path, config.Dir+"/") {
			files = append(files, path)
		}
	}
	return ids, files
}

// manyChanges are worth a core for each index that they go into.
const manyChanges = 1000

// updateClaims reads the claims of ids again.
func (s *Snapshot) updateClaims(ids []string, old *Snapshot) {
	claims := parallel.Map(ids, func(id string) sorted.Item[*claim] {
		return sorted.Item[*claim]{Key: id, Value: s.readClaim(id, old.claims.Get(id))}
	})
	var was, now []sorted.Pair
	if s.claims.Len() == 0 {
		now = make([]sorted.Pair, 0, len(claims))
	}
	for _, c := range claims {
		before, after := s.claims.Get(c.Key).claimedPath(), c.Value.claimedPath()
		if before != after && before != "" {
			was = append(was, sorted.Pair{Text: before, ID: c.Key})
		}
		if before != after && after != "" {
			now = append(now, sorted.Pair{Text: after, ID: c.Key})
		}
	}
	parallel.Do(len(ids) > manyChanges, func() { s.claims = sorted.With(s.claims, claims) }, func() { s.claimants.Set = s.claimants.Changed(was, now) })
}

// updateEntries builds the entries that have one of ids, or that had or have one of files.
func (s *Snapshot) updateEntries(ids, files []string, old *Snapshot) {
	type built = sorted.Item[*Entry]
	build := func(id string, file *history.Revision) built {
		return built{Key: id, Value: s.build(id, s.claims.Get(id), file, old.Entry(id))}
	}
	entries := slices.DeleteFunc(parallel.Map(files, func(path string) (holder built) {
		if id, file := s.holderOf(path); file != nil {
			holder = build(id, file)
		}
		return holder
	}), func(holder built) bool { return holder.Key == "" })
	changes := make([]EntryChange, 0, len(entries))
	note := func(entries []built) {
		for _, e := range entries {
			changes = append(changes, EntryChange{s.Entry(e.Key), e.Value})
		}
	}
	note(entries) // while they are by path, as two of the lookups are
	for _, path := range files {
		if was := s.AtFile(path); was != nil {
			ids = append(ids, was.ID)
		}
	}
	slices.SortFunc(entries, built.Compare)
	holders := entries
	ids = slices.DeleteFunc(sorted.Distinct(ids), func(id string) bool {
		for len(holders) > 0 && holders[0].Key < id {
			holders = holders[1:]
		}
		return len(holders) > 0 && holders[0].Key == id
	})
	fileless := parallel.Map(ids, func(id string) built { return build(id, nil) })
	note(fileless)
	jobs := []func(){func() { s.entries = sorted.With(s.entries, append(entries, fileless...)) }}
	if slices.ContainsFunc(changes, func(c EntryChange) bool { return !c.keepsKeys() }) {
		for by := range lookups {
			jobs = append(jobs, func() { s.lookups[by] = s.rekeyed(by, changes) })
		}
	}
	parallel.Do(len(changes) > manyChanges, jobs...)
}

// holderOf returns the id of the entry whose file is at path, and that file; nil if there is none.
func (s *Snapshot) holderOf(path string) (string, *history.Revision) {
	file := s.State.Latest(path)
	if !file.Exists() {
		return "", nil
	}
	var winner *claim
	var winnerID string
	for id := range s.claimants.With(path) {
		if c := s.claims.Get(id); c.holds && (winner == nil || c.seq > winner.seq) {
			winner, winnerID = c, id
		}
	}
	if winner != nil {
		return winnerID, file
	}
	if collection, _ := s.Router.Route(path); collection == nil {
		return "", nil
	}
	// A shallow clone does not know of earlier files at the path, whose ids may be in use.
	for generation := OwnGeneration(file); ; generation = max(generation+1, file.Generation) {
		id := NaturalID(path, generation)
		if c := s.claims.Get(id); c == nil || c.wantsNothing() {
			return id, file
		}
	}
}
