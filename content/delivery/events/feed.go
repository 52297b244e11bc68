package events

import (
	"slices"
	"sync"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/schema/value"
)

const (
	// maxBehind is how many commits a reader can catch up on.
	maxBehind = 1000
	// MaxChanges is how many changes one event lists.
	MaxChanges = 1000
)

// Event is one commit of the live branch, as one reader may know it. It leaves
// out the commit's message, which can name anything.
type Event struct {
	Commit string    `json:"commit"`
	Time   core.Time `json:"time"`
	// Author is told to those who may read revisions.
	Author  string   `json:"author,omitzero"`
	Changes []Change `json:"changes"`
	// Truncated is set if there were more than MaxChanges.
	Truncated bool `json:"truncated,omitzero"`
}

// Feed works each commit out once for all readers. It is safe on any goroutine.
type Feed struct {
	mu    sync.Mutex
	known map[odb.Hash]*commit
}

// Since returns an event for each commit of live after from in which there is
// anything for the caller. It reports false if from is not within maxBehind
// commits of live, as after a rebase.
func (f *Feed) Since(live *snapshot.Snapshot, from odb.Hash, caller *access.Caller) (events []Event, found bool) {
	commits, found := f.commitsSince(live, from)
	for _, c := range commits {
		if event := c.tell(live, caller); event.Changes != nil {
			events = append(events, event)
		}
	}
	return events, found
}

func (f *Feed) commitsSince(live *snapshot.Snapshot, from odb.Hash) (commits []*commit, found bool) {
	states := live.State.Past(from, maxBehind)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.known == nil || len(f.known) > 2*maxBehind {
		f.known = map[odb.Hash]*commit{}
	}
	near := live
	for i := 1; i < len(states); i++ {
		head := states[i].Head()
		if f.known[head] == nil {
			before := near.Advance(states[i-1])
			near = before.Advance(states[i])
			f.known[head] = compare(before, near)
		}
		commits = append(commits, f.known[head])
	}
	return commits, states != nil
}

func (c *commit) tell(live *snapshot.Snapshot, caller *access.Caller) Event {
	event := Event{Commit: c.Hash.String(), Time: core.TimeOf(c.Time)}
	viewUnder := func(schema *snapshot.Schema) *core.View {
		return &core.View{Snapshot: &snapshot.Snapshot{State: live.State, Schema: schema, Generator: live.Generator}, Caller: caller}
	}
	before, after := viewUnder(c.schemas[0]), viewUnder(c.schemas[1])
	if after.SeesDrafts() {
		event.Author = c.Author.Name
	}
	for _, fact := range c.facts {
		change := fact.shownTo(after)
		if change == nil || (c.schemas[0] != c.schemas[1] && fact.shownTo(before) == nil) {
			continue
		}
		event.Truncated = len(event.Changes) == MaxChanges
		if event.Truncated {
			break
		}
		event.Changes = append(event.Changes, *change)
	}
	return event
}

// shownTo returns nil if the caller may not know of the change.
func (f *fact) shownTo(v *core.View) *Change {
	switch visible := v.VisibilityOf(f.Path); {
	case f.Kind == core.EntryKind && !v.ReadsEntries():
		return nil
	case f.Kind == core.EntryKind && !v.SeesDrafts():
		return f.public
	case f.Kind == core.EntryKind:
	case !visible.Named, f.Action == Updated && !visible.Fields.All() && value.Equal(readable(v, f.before, visible.Fields), readable(v, f.after, visible.Fields)):
		return nil
	}
	return &f.Change
}

// readable returns some of the fields of a document. One that cannot be read has none.
func readable(v *core.View, r *history.Revision, fields access.Fields) value.Object {
	text, _ := snapshot.Text(v.State, r)
	document, err := codec.Parse(r.Path, text)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(document.Fields), func(m value.Member) bool { return !fields.Has(m.Key) })
}
