package builds

import (
	"fmt"
	"strings"
)

// State is how far the build of a change has come.
type State string

// The states.
const (
	Passed State = "passed"
	Failed State = "failed"
	// Running includes waiting in the queue.
	Running State = "running"
	// Held means that the change holds code which no person has allowed yet.
	Held State = "held"
	// Unset means that the owner has set no build command.
	Unset State = "unset"
)

// Result is what building the site with a change in it showed.
type Result struct {
	State State `json:"state" enum:"passed,failed,running,held,unset"`
	// Commit is the head of the change that was built.
	Commit string `json:"commit,omitzero"`
	// Log is the part of the command's output that matters.
	Log        string    `json:"log,omitzero"`
	PreviewURL string    `json:"previewUrl,omitzero"`
	Pages      Pages     `json:"pages,omitzero"`
	Findings   []Finding `json:"findings,omitempty"`
	// Notice says what the state alone does not, such as that a comparison could not be made.
	Notice string `json:"notice,omitzero"`
}

// Pages are the addresses at which a reader would notice the change.
type Pages struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []string `json:"changed"`
	// Shared are edits of what many pages have in common, such as the navigation. They put no page in Changed.
	Shared []SharedEdit `json:"shared,omitempty"`
	// Unlisted counts the pages that were left out of the lists, to keep them short.
	Unlisted int `json:"unlisted,omitzero"`
}

// SharedEdit is one edit that shows on several pages.
type SharedEdit struct {
	Removed []string `json:"removed,omitempty"`
	Added   []string `json:"added,omitempty"`
	Count   int      `json:"count"`
	// URL is one of the pages.
	URL string `json:"url"`
}

func (e SharedEdit) String() string {
	var parts []string
	if len(e.Removed) > 0 {
		parts = append(parts, "removed “"+strings.Join(e.Removed, "”, “")+"”")
	}
	if len(e.Added) > 0 {
		parts = append(parts, "added “"+strings.Join(e.Added, "”, “")+"”")
	}
	if e.Count == 1 {
		return fmt.Sprintf("on %s: %s", e.URL, strings.Join(parts, "; "))
	}
	return fmt.Sprintf("on %d pages: %s", e.Count, strings.Join(parts, "; "))
}

// Finding is a fault that the built site has with the change, and not without it.
type Finding struct {
	// URL is the page that has the fault, or "" if the command itself failed.
	URL string `json:"url"`
	// Path is the source file, where that is known.
	Path    string `json:"path,omitzero"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	switch {
	case f.Path != "":
		return f.Path + ": " + f.Message
	case f.URL != "":
		return f.URL + ": " + f.Message
	}
	return f.Message
}
