package history

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/repo/sorted"
)

// rewrite is a State in the making, whose log grows or shrinks at its end.
type rewrite struct {
	next   State
	latest *sorted.Draft[*Revision]
}

// rewrite takes about how many paths will change.
func (s *State) rewrite(paths int) *rewrite { return &rewrite{*s, sorted.Edit(s.latest, paths)} }

func (w *rewrite) done() *State {
	next := w.next
	next.latest = w.latest.Done()
	return &next
}

// push adds a child of the head to the log, after the commits that it merges.
func (w *rewrite) push(c *Commit, merged []*Commit) {
	if len(merged) == 0 {
		w.record(c, c.changes)
		return
	}
	// The merge has the last word on every path that the other side touched.
	outcome := map[string]change{}
	for _, side := range merged {
		changes := side.changes
		if len(side.Parents) > 1 { // what it took in is in the log already
			changes = nil
		}
		for _, ch := range changes {
			if _, noted := outcome[ch.path]; !noted {
				outcome[ch.path] = change{path: ch.path, blob: w.latest.Get(ch.path).Hash()}
			}
		}
		w.record(side, changes)
	}
	for _, ch := range c.changes {
		outcome[ch.path] = ch
	}
	w.record(c, slices.Collect(maps.Values(outcome)))
}

func (w *rewrite) record(c *Commit, changes []change) {
	s := &w.next
	seq := s.tip.depth() + 1
	s.tip = &step{commit: c, seq: seq, revisions: revise(c, seq, changes, w.latest.Get), prev: s.tip}
	for i, r := range s.tip.revisions {
		w.latest.Set(r.Path, &s.tip.revisions[i])
		s.hadAttributes = s.hadAttributes || strings.HasSuffix(r.Path, attributesFile)
	}
}

func (w *rewrite) pop() {
	for _, r := range w.next.tip.revisions {
		w.latest.Set(r.Path, r.Before)
	}
	w.next.tip = w.next.tip.prev
}
