package snapshot

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"github.com/galley-cms/galley/content/config"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
)

// New returns the snapshot of a State, built from nothing.
func New(state *history.State) *Snapshot {
	s := &Snapshot{State: state, Schema: readSchema(state, nil), lineage: &lineage{}}
	s.reindexAll(&Snapshot{})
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
	if slices.ContainsFunc(paths, isSchemaPath) {
		next.Schema = readSchema(state, settings)
	}
	if next.layout != s.layout {
		next.reindexAll(s)
		return next
	}
	// Copy writes to its receiver, so it is called on the copies.
	next.entries, next.claims, next.lookup = s.entries, s.claims, s.lookup
	next.entries, next.claims, next.lookup = *next.entries.Copy(), *next.claims.Copy(), *next.lookup.Copy()
	next.reindex(paths, s)
	return next
}

func (s *Snapshot) reindexAll(old *Snapshot) {
	s.entries, s.claims = *btree.NewMap[string, *Entry](history.Degree), *btree.NewMap[string, *claim](history.Degree)
	s.lookup = *btree.NewMap[string, struct{}](history.Degree)
	var paths []string
	for r := range s.State.Files("") {
		paths = append(paths, r.Path)
	}
	s.reindex(paths, old)
}

// reindex brings the entries that changed paths bear on up to date. old lends
// what it has parsed.
func (s *Snapshot) reindex(changed []string, old *Snapshot) {
	ids, files := map[string]bool{}, map[string]bool{}
	for _, path := range changed {
		if id := SidecarID(path); id != "" {
			ids[id] = true
		} else if !strings.HasPrefix(path, config.Dir+"/") {
			files[path] = true
			for id := range s.ids(key(byClaim, path, "")) {
				ids[id] = true
			}
		}
	}
	s.updateClaims(slices.Sorted(maps.Keys(ids)), files, old)

	held := make(map[string]*history.Revision, len(files)) // by id
	type holding struct {
		was  *Entry
		id   string
		file *history.Revision
	}
	for _, h := range parallel.Map(slices.Collect(maps.Keys(files)), func(path string) holding {
		id, file := s.holderOf(path)
		return holding{s.AtFile(path), id, file}
	}) {
		if h.was != nil {
			ids[h.was.ID] = true
		}
		if h.file != nil {
			ids[h.id], held[h.id] = true, h.file
		}
	}
	sorted := slices.Sorted(maps.Keys(ids))
	for i, e := range parallel.Map(sorted, func(id string) *Entry {
		c, _ := s.claims.Get(id)
		return s.build(id, c, held[id], old.Entry(id))
	}) {
		s.put(sorted[i], e)
	}
}

// updateClaims reads the claims of ids again, and adds to files the paths whose holder this may change.
func (s *Snapshot) updateClaims(ids []string, files map[string]bool, old *Snapshot) {
	keysOf := func(c *claim) []string {
		if c == nil || c.path == "" {
			return nil
		}
		files[c.path] = true
		return []string{key(byClaim, c.path, c.id)}
	}
	for i, c := range parallel.Map(ids, func(id string) *claim {
		was, _ := old.claims.Get(id)
		return readClaim(s.State, id, was)
	}) {
		var was *claim
		if c == nil {
			was, _ = s.claims.Delete(ids[i])
		} else {
			was, _ = s.claims.Set(ids[i], c)
		}
		if was != nil && c != nil && was.path == c.path && c.path != "" {
			files[c.path] = true
		} else {
			s.rekey(keysOf(was), keysOf(c))
		}
		if e := s.Entry(ids[i]); e != nil && e.revisions.file != nil {
			files[e.Path] = true
		}
	}
}

// holderOf returns the id of the entry whose file is at path, and that file; nil if there is none.
func (s *Snapshot) holderOf(path string) (string, *history.Revision) {
	file := s.State.Latest(path)
	if !file.Exists() {
		return "", nil
	}
	var winner *claim
	for id := range s.ids(key(byClaim, path, "")) {
		if c, _ := s.claims.Get(id); c.holds && (winner == nil || c.seq > winner.seq) {
			winner = c
		}
	}
	if winner != nil {
		return winner.id, file
	}
	if collection, _ := s.Router.Route(path); collection == nil {
		return "", nil
	}
	// A shallow clone does not know of earlier files at the path, whose ids may be in use.
	for generation := file.Generation; ; generation++ {
		id := NaturalID(path, generation)
		if c, claimed := s.claims.Get(id); !claimed || c.wantsNothing() {
			return id, file
		}
	}
}

// put replaces the entry with an id; nil removes it.
func (s *Snapshot) put(id string, e *Entry) {
	var was *Entry
	if e == nil {
		was, _ = s.entries.Delete(id)
	} else {
		was, _ = s.entries.Set(id, e)
	}
	if was == nil || e == nil || !was.isKeyedLike(e) {
		s.rekey(s.keysOf(was), s.keysOf(e))
	}
}

func (s *Snapshot) rekey(was, now []string) {
	for _, k := range was {
		if !slices.Contains(now, k) {
			s.lookup.Delete(k)
		}
	}
	for _, k := range now {
		if !slices.Contains(was, k) {
			s.lookup.Set(k, struct{}{})
		}
	}
}
