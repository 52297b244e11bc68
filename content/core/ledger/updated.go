package ledger

import "slices"

// Updated tells which earlier commits of a change differ from Head only in that
// Galley has since merged the live branch in. An approval of one is an approval of Head.
type Updated struct {
	Head string   `json:"head"`
	From []string `json:"from"`
}

// Before returns those commits, if head is the one that they led to.
func (u Updated) Before(head string) []string {
	if u.Head != head {
		return nil
	}
	return u.From
}

// NoteUpdate records that Galley has merged the live branch into the commit from, which made the commit to.
func (r *Record) NoteUpdate(from, to string) {
	r.Updated = Updated{Head: to, From: append(slices.Clone(r.Updated.Before(from)), from)}
	if r.Approval.Head == from {
		r.Approval.Head = to
	}
	if r.Submitted == from {
		r.Submitted = to
	}
}
