// Package describe writes the title and body of a change's pull request, for
// the person who reviews it.
package describe

import "time"

// Change is what a pull request proposes. Every string may be a user's text.
type Change struct {
	// Title may be empty: the items then give one.
	Title, Summary string
	// Author is the principal who made the change, and For the person it works for, if any.
	Author, For string
	// Submitted is false while the author has not asked for review.
	Submitted bool
	// MergeAt is when the change is to be merged once approved, or zero.
	MergeAt time.Time
	Items   []Item
	// Checked says that `galley check` ran, and Findings is what it reported.
	Checked  bool
	Findings []Finding
}

// Action is what happened to an item.
type Action string

// What can happen to an item.
const (
	Added       Action = "Added"
	Edited      Action = "Edited"
	Moved       Action = "Moved"
	Published   Action = "Published"
	Unpublished Action = "Unpublished"
	Scheduled   Action = "Scheduled"
	Trashed     Action = "Trashed"
	Restored    Action = "Restored"
	Deleted     Action = "Deleted"
)

// Item is an entry or a file that the change touches.
type Item struct {
	// Name is such as "posts/hello", or a file's path.
	Name string
	// Title is an entry's title, and Note a remark such as "image/png, 12 KB". Both may be empty.
	Title, Note string
	// From is the name that a moved item had.
	From   string
	Action Action
	// Live says that the merge changes what the site's visitors see of this item.
	Live   bool
	Fields []Field
}

// Field is a value before and after, empty where there is none. Short values
// are shown side by side, and others as a diff. A whole file's text has no Name.
type Field struct {
	Name, Before, After string
}

// Finding is one thing that `galley check` reports.
type Finding struct {
	// Warning is false for an error.
	Warning bool
	Path    string
	Line    int
	Message string
}
