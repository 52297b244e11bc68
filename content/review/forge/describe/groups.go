package describe

import (
	"cmp"
	"fmt"
	"strconv"
)

// GroupKind says what the members of a Group share. It is empty for a replacement.
type GroupKind string

// The kinds of Group besides replacements.
const (
	// Moves went from one file or folder to another.
	Moves GroupKind = "move"
	// Anchors are links that followed headings whose words changed.
	Anchors GroupKind = "anchors"
)

// Group is an edit that repeats, told once.
type Group struct {
	Kind GroupKind `json:"kind,omitzero"`
	// Field is set where the whole value of that field is what changes.
	Field  string `json:"field,omitzero"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Count is how often it was made, and Entries in how many items.
	Count   int `json:"count"`
	Entries int `json:"entries"`
	// Links counts those that followed. For a replacement they are the labels of links, which Count leaves out.
	Links int `json:"links,omitzero"`
}

// Extent says how far a group reaches, as in "1,027 times in 320 pages".
func (g Group) Extent() string {
	switch {
	case g.Kind == Anchors:
		return Count(g.Links, "link") + " in " + Count(g.Entries, "page")
	case g.Kind == Moves && g.Links > 0:
		return Count(g.Count, "file") + " moved, and " + Count(g.Links, "link") + " followed"
	case g.Kind == Moves:
		return Count(g.Count, "file") + " moved"
	case g.Links > 0:
		return Count(g.Count, "time") + " in " + Count(g.Entries, "page") + ", and in " + Count(g.Links, "link label")
	}
	return Count(g.Count, "time") + " in " + Count(g.Entries, "page")
}

// AnchorsLabel stands for Before and After in a group of Anchors.
const AnchorsLabel = "Links that followed a reworded heading"

// Count is a number of things, as in "1 page" and "1,027 pages".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits + " " + noun + "s"
}

// overview lists what fits no group, and then the groups.
func overview(c Change, size int) string {
	if len(c.Groups) == 0 {
		return ""
	}
	var others, groups []string
	for _, item := range c.Items {
		if !item.Grouped {
			others = append(others, "- "+headline(item)+"\n")
		}
	}
	for _, g := range c.Groups {
		what := value(g.Before) + " → " + value(g.After)
		if g.Kind == Anchors {
			what = AnchorsLabel
		} else if g.Field != "" {
			what = code(g.Field) + ": " + what
		}
		groups = append(groups, fmt.Sprintf("- %s, %s\n", what, g.Extent()))
	}
	return "## Overview\n\nFits no group:\n\n" + cmp.Or(list(others, size/2), "- Nothing\n") +
		"\nEdits that repeat:\n\n" + list(groups, size/2) + "\n"
}
