package threads

import "github.com/galley-cms/galley/content/core/ledger"

// MaxComments is how many comments one change holds.
const MaxComments = 2000

// Count returns the number of comments.
func Count(all []ledger.Thread) (count int) {
	for _, t := range all {
		count += len(t.Comments)
	}
	return count
}

// Add appends a comment, and resolves or reopens the thread if resolve says so.
// A reviewer's words reopen it unasked, or its author would never see them.
func Add(t *ledger.Thread, c ledger.Comment, resolve *bool) {
	isResolved := t.Resolved && c.Role != ledger.Reviewer
	if resolve != nil {
		isResolved = *resolve
	}
	switch {
	case isResolved && !t.Resolved && c.Act == "":
		c.Act = ledger.Resolves
	case !isResolved && t.Resolved && c.Act == "":
		c.Act = ledger.Reopens
	case c.Body == "":
		return
	}
	t.Resolved, t.Comments = isResolved, append(t.Comments, c)
}
