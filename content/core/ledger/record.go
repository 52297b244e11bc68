package ledger

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// ID names a change: "<principal>/<number>".
type ID string

// NewID returns the id of a principal's change.
func NewID(principal string, number int) ID { return ID(principal + "/" + strconv.Itoa(number)) }

// Split returns the principal and the number, which is 0 unless id is well formed.
func (id ID) Split() (principal string, number int) {
	principal, digits, _ := strings.Cut(string(id), "/")
	number, err := strconv.Atoi(digits)
	if err != nil || principal == "" || number < 1 || digits[0] < '1' {
		return "", 0
	}
	return principal, number
}

// Principal returns the name of whoever the change belongs to.
func (id ID) Principal() string {
	principal, _ := id.Split()
	return principal
}

// Ending is how a change ended.
type Ending string

// The endings.
const (
	Merged Ending = "merged"
	Closed Ending = "closed"
)

// Record is what a change's branch cannot say. Commits are in hexadecimal.
type Record struct {
	ID      ID     `json:"id"`
	Title   string `json:"title,omitzero"`
	Summary string `json:"summary,omitzero"`
	// Direct marks the writes of a direct caller, which only a protected live branch keeps waiting.
	Direct bool `json:"direct,omitzero"`
	// Start is where the branch was made, if that was before its first write.
	Start string `json:"start,omitzero"`
	// Base is the newest commit that the branch has from the live one, if that is not Start.
	Base string `json:"base,omitzero"`
	// Head is the branch's commit when last seen.
	Head string `json:"head,omitzero"`
	// Submitted is the commit for which review was last asked.
	Submitted string    `json:"submitted,omitzero"`
	MergeAt   time.Time `json:"mergeAt,omitzero"`
	Approval  Approval  `json:"approval,omitzero"`
	// Overruled is a person's word that one commit may be merged whatever its build says.
	Overruled Approval `json:"overruled,omitzero"`
	// Allowed holds digests of the code that a person has let go to the remote.
	Allowed []string `json:"allowed,omitempty"`
	// Notice tells the author of something that happened to the change without them.
	Notice string `json:"notice,omitzero"`
	// Caution tells reviewers what to look for. Unlike a notice, it outlasts the author's next submission.
	Caution string `json:"caution,omitzero"`
	// Blocked says what keeps the change from merging although it is due.
	Blocked string `json:"blocked,omitzero"`

	// Pushed is the remote branch's commit when last seen, and empty once that branch is gone.
	Pushed  string  `json:"pushed,omitzero"`
	Pull    Pull    `json:"pull,omitzero"`
	Updated Updated `json:"updated,omitzero"`
	// Queued is the commit that Galley has put in the forge's merge queue.
	Queued string `json:"queued,omitzero"`
	// Superseded is a pushed commit whose edits a rebase has carried over, so that a push may replace it.
	Superseded string `json:"superseded,omitzero"`

	Review `json:",embed"`

	Ending  Ending    `json:"ending,omitzero"`
	EndedAt time.Time `json:"endedAt,omitzero"`
	// Lingers is set while the branch of an ended change cannot be deleted, as when it is checked out.
	Lingers bool `json:"lingers,omitzero"`
}

// Rebased notes that the branch has been rebuilt on another base. An approval does not carry over.
func (r *Record) Rebased(base, head string) {
	if r.Start != "" {
		r.Start = base
	}
	if r.Submitted != "" && r.Submitted == r.Head {
		r.Submitted = head
	}
	r.Base, r.Head, r.Superseded = base, head, r.Pushed
}

// Approval is a person's consent, given on the command line, to merging one commit.
type Approval struct {
	By   string `json:"by"`
	Head string `json:"head"`
}

// Pull is a change's pull request.
type Pull struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// Described is a digest of the title and description that it was last given.
	Described string `json:"described,omitzero"`
	// Status is a digest of the commit status that its head was last given.
	Status string `json:"status,omitzero"`
	// MergeAt is the time that this description announces. Unaware holds the
	// approvals from before it did, as "name@commit": they are no consent to that time.
	MergeAt time.Time `json:"mergeAt,omitzero"`
	Unaware []string  `json:"unaware,omitempty"`
}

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
