package snapshot

import (
	"cmp"

	"github.com/galley-cms/galley/repo/history"
)

// claim is what the files under .galley say of one id.
type claim struct {
	revisions      revisions // file is not set
	record         *Record
	draft, trashed *Envelope
	problem        *Problem
	// path is where the file that it speaks of was last seen; "" if it wants none.
	path string
	// holds is set if that file is still there. Of several such claims the latest wins.
	holds bool
	seq   int
}

// readClaim returns nil if the id has no file under .galley. What is unchanged
// since old, which may be nil, is not parsed again.
func (s *Snapshot) readClaim(id string, old *claim) *claim {
	state := s.State
	c := &claim{revisions: sidecarsOf(state, id)}
	r := c.revisions
	if !r.record.Exists() && !r.draft.Exists() && !r.trash.Exists() {
		return nil
	}
	if old == nil || old.problem != nil {
		old = &claim{}
	}
	c.record = old.record
	if r.record.Hash() != old.revisions.record.Hash() {
		c.record = c.readRecord(state, s.parses)
	}
	c.draft = old.draft
	if r.draft.Hash() != old.revisions.draft.Hash() {
		c.draft = c.readEnvelope(state, r.draft)
	}
	c.trashed = old.trashed
	if r.trash.Hash() != old.revisions.trash.Hash() {
		c.trashed = c.readEnvelope(state, r.trash)
	}
	switch {
	case c.record != nil && !c.record.Offline:
		c.follow(state, c.record.Path, r.record.Seq)
	case c.record == nil && c.draft != nil && c.draft.HasBase:
		c.follow(state, c.draft.Path, r.draft.Seq)
	}
	if c.record != nil && c.record != old.record { // nobody else has it yet
		c.record.share(c.path)
	}
	return c
}

func sidecarsOf(state *history.State, id string) revisions {
	return revisions{record: state.Latest(Records.Path(id)), draft: state.Latest(Drafts.Path(id)), trash: state.Latest(Trash.Path(id))}
}

func (c *claim) readRecord(state *history.State, parses *Parses) *Record {
	if record := parses.record(c.revisions.record); record != nil {
		return record
	}
	record, problem := LastGood(state, c.revisions.record, func(*Record) error { return nil })
	if problem == nil {
		parses.noteParsed(state, c.revisions.record)
	}
	c.problem = cmp.Or(c.problem, problem)
	return record
}

func (c *claim) readEnvelope(state *history.State, r *history.Revision) *Envelope {
	for ; r.Exists(); r = r.Before { // an older version still says which entry is affected
		text, err := shelved(state, r)
		var envelope *Envelope
		if err == nil {
			envelope, err = parseEnvelope(text)
		}
		if err == nil {
			return envelope
		}
		c.problem = cmp.Or(c.problem, ProblemIn(r.Path, err))
	}
	return nil
}

// follow finds the file that was at path when the claim was made.
func (c *claim) follow(state *history.State, path string, seq int) {
	r := state.Follow(path, seq)
	for r != nil && r.MovedTo != "" { // a claim merged from a branch may be older than its place in history
		r = state.Follow(r.MovedTo, r.Seq)
	}
	c.path, c.holds, c.seq = path, r.Exists(), seq
	if r != nil {
		c.path = r.Path
	}
}

// claimedPath is path, or "" for a nil claim.
func (c *claim) claimedPath() string {
	if c == nil {
		return ""
	}
	return c.path
}

// wantsNothing reports whether none of the claim's files could be read.
func (c *claim) wantsNothing() bool { return c.record == nil && c.draft == nil && c.trashed == nil }
