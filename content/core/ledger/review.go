package ledger

import (
	"slices"
	"time"
)

// Review is the part of a Record that says what reviewers did with a change.
type Review struct {
	// App is the OAuth app through which the change was opened.
	App     string   `json:"app,omitzero"`
	Threads []Thread `json:"threads,omitempty"`
	// Objection is a request for changes. It stands until a person approves.
	Objection Objection `json:"objection,omitzero"`
	// ForgeApproval is the latest approval seen on the pull request, and
	// ForgeObjectors are those who were asking for changes there.
	ForgeApproval  Approval `json:"forgeApproval,omitzero"`
	ForgeObjectors []string `json:"forgeObjectors,omitempty"`
	// Readers holds what each person has read, by name, while the change is open.
	Readers map[string]Reading `json:"readers,omitempty"`

	// Merges are the change's parts on the live branch, oldest first.
	Merges      []Merge `json:"merges,omitempty"`
	EndedBy     string  `json:"endedBy,omitzero"`
	CloseReason string  `json:"closeReason,omitzero"`
	// Reverts is the change that this one undoes, and RevertedIn the latest that undoes this one.
	Reverts    ID `json:"reverts,omitzero"`
	RevertedIn ID `json:"revertedIn,omitzero"`
}

// AddMerge notes a further part on the live branch, which no earlier undoing takes back.
func (r *Review) AddMerge(merge Merge) {
	r.Merges, r.RevertedIn = append(slices.Clone(r.Merges), merge), ""
}

// Objection is a reviewer's request for changes.
type Objection struct {
	By      string `json:"by"`
	OnForge bool   `json:"onForge,omitzero"`
	// Answered is set once the author has submitted again.
	Answered bool `json:"answered,omitzero"`
}

// Merge is a step of the live branch that took in a change, or a part of one.
type Merge struct {
	Before string `json:"before"`
	After  string `json:"after"`
	// Paths, if set, are the change's own among the files that differ between the two commits.
	Paths []string  `json:"paths,omitempty"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
}

// Reading is how far one person has got with a change. All are digests of items.
type Reading struct {
	// Read are those that the person has marked.
	Read []string `json:"read,omitempty"`
	// Current are those that the change had when they last looked, and Previous those of the version they saw before it.
	Current  []string `json:"current,omitempty"`
	Previous []string `json:"previous,omitempty"`
}

// Thread is a conversation about a change, one of its items, or a passage of that.
type Thread struct {
	ID string `json:"id"`
	// Path is the item's file when the thread began. Entry is its id if it is an entry, by which a move is followed.
	Path     string    `json:"path,omitzero"`
	Entry    string    `json:"entry,omitzero"`
	Anchor   Anchor    `json:"anchor,omitzero"`
	Resolved bool      `json:"resolved,omitzero"`
	Comments []Comment `json:"comments"`
	// ForgeThread is where replies go on the forge.
	ForgeThread string `json:"forgeThread,omitzero"`
	// ForgeResolved is whether the forge had the thread resolved when last read.
	ForgeResolved bool `json:"forgeResolved,omitzero"`
}

// Anchor is a quoted passage, with enough of its surroundings to find it after an edit.
type Anchor struct {
	// Field is the value that has it, or "" for the file as it is written.
	Field  string `json:"field,omitzero"`
	Prefix string `json:"prefix,omitzero"`
	Quote  string `json:"quote"`
	Suffix string `json:"suffix,omitzero"`
}

// Role is what the writer of a comment is to the change.
type Role string

// The roles. An Outsider wrote on the forge, without write access there.
const (
	Author   Role = "author"
	Reviewer Role = "reviewer"
	Outsider Role = "outsider"
)

// Act is what a comment did besides saying something.
type Act string

// The acts.
const (
	RequestsChanges Act = "requested changes"
	Resolves        Act = "resolved"
	Closes          Act = "closed the change"
	Reopens         Act = "reopened"
)

// Comment is one message of a thread.
type Comment struct {
	// ID is random, so that nobody on a forge can claim a comment before it is posted there.
	ID     string    `json:"id"`
	Author string    `json:"author"`
	App    string    `json:"app,omitzero"`
	Role   Role      `json:"role"`
	Body   string    `json:"body"`
	Act    Act       `json:"act,omitzero"`
	At     time.Time `json:"at"`
	// ForgeID names the comment on the forge, once it is there. FromForge says that it was written there.
	ForgeID   string `json:"forgeId,omitzero"`
	FromForge bool   `json:"fromForge,omitzero"`
}

// Verdict is where the review of a change stands.
type Verdict string

// The verdicts.
const (
	NoVerdict        Verdict = "none"
	ChangesRequested Verdict = "changes_requested"
	Approved         Verdict = "approved"
)

// VerdictOn returns where the review stands, with the change at a commit.
func (r Record) VerdictOn(head string) Verdict {
	switch {
	case r.Objection.By != "" && !r.Objection.Answered:
		return ChangesRequested
	case head != "" && (r.Approval.Head == head || r.ForgeApproval.Head == head):
		return Approved
	}
	return NoVerdict
}

// OpenThreads counts the threads that are not resolved. One that only outsiders or a forge's bots have written in waits for nobody.
func (r Review) OpenThreads() (open int) {
	for _, t := range r.Threads {
		if !t.Resolved && slices.ContainsFunc(t.Comments, func(c Comment) bool { return c.Role != Outsider }) {
			open++
		}
	}
	return open
}

// CopyOfThreads returns the threads in a form that an edit of the record may change.
func (r Review) CopyOfThreads() []Thread {
	threads := slices.Clone(r.Threads)
	for i := range threads {
		threads[i].Comments = slices.Clone(threads[i].Comments)
	}
	return threads
}
