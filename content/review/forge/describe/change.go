// Package describe writes the title and body of a change's pull request, for
// the person who reviews it.
package describe

import (
	"time"

	"github.com/galley-cms/galley/content/review/builds"
)

// Change is what a pull request proposes. Every string may be a user's text.
type Change struct {
	// Title may be empty: the items then give one.
	Title, Summary string
	// Author is the principal who made the change, and For the person it works for, if any.
	Author, For string
	// App is the OAuth app that the author worked through, if any.
	App string
	// Submitted is false while the author has not asked for review.
	Submitted bool
	// MergeAt is when the change is to be merged once approved, or zero.
	MergeAt time.Time
	Items   []Item
	Groups  []Group
	// Checked says that `galley check` ran, and Findings is what it reported.
	Checked  bool
	Findings []Finding
	Build    builds.Result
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
	Live bool
	// Grouped says that the change's groups tell all that there is to the item.
	Grouped bool
	Fields  []Field
	// Navigation says in plain words what becomes of a file's menus and redirects.
	Navigation []string
}

// Field is a value before and after, empty where there is none. Short values
// are shown side by side, and others as a diff. A whole file's text has no Name.
type Field struct {
	Name, Before, After string
	Part                Part
}

// Part is where an item keeps a value.
type Part string

// The parts.
const (
	InFile  Part = ""
	InDraft Part = "draft"
	// InSchedule is a draft that will be published without another review.
	InSchedule Part = "scheduled"
	InTrash    Part = "trash"
	// InRecord is Galley's own record of an entry or a media file. Bookkeeping is
	// what that holds only because of something else that the item does.
	InRecord    Part = "record"
	Bookkeeping Part = "bookkeeping"
	// AsWritten is a whole file, whose path is the field's Name.
	AsWritten Part = "file"
)

// IsOfRecord reports whether the part is in one of Galley's own records.
func (p Part) IsOfRecord() bool { return p == InRecord || p == Bookkeeping }

// Label names a part that is not on the site, and is "" for any other.
func (p Part) Label() string {
	return map[Part]string{InDraft: "in its draft", InSchedule: "in its scheduled draft", InTrash: "in the trash"}[p]
}

// Finding is one thing that `galley check` reports.
type Finding struct {
	// Warning is false for an error.
	Warning bool
	Path    string
	Line    int
	Message string
}
