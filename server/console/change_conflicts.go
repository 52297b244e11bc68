package console

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/compare"
)

// conflictView is a conflict as a choice between two marked sides.
type conflictView struct {
	ID, Where string
	Sides     [2]conflictSide
}

type conflictSide struct {
	// Keep is the argument of change_sync that chooses this side.
	Keep, Label string
	// Gone says what became of a side that has no text.
	Gone     string
	Passages [][]worddiff.Span
}

func conflictViewOf(v *core.View, c core.Conflict) conflictView {
	live := conflictSide{Keep: "keepLive", Label: "Keep what is live"}
	change := conflictSide{Keep: "keepChange", Label: "Keep this change's"}
	for _, p := range compare.Passages(c) {
		spans := worddiff.Compare(inert.Visible(p.Live), inert.Visible(p.Change))
		live.Passages = append(live.Passages, spansWithout(spans, worddiff.Added))
		change.Passages = append(change.Passages, spansWithout(spans, worddiff.Removed))
	}
	if c.Live.Value == nil {
		live.Gone, live.Passages = whatBecameOf(v.Main, v.Snapshot, c), nil
	}
	if c.Change.Value == nil {
		change.Gone, change.Passages = whatBecameOf(v.Snapshot, v.Main, c), nil
	}
	return conflictView{ID: c.ID, Where: c.String(), Sides: [2]conflictSide{live, change}}
}

func spansWithout(spans []worddiff.Span, kind worddiff.Kind) []worddiff.Span {
	return slices.DeleteFunc(slices.Clone(spans), func(s worddiff.Span) bool { return s.Kind == kind })
}

// whatBecameOf explains the side of a conflict that has no value.
func whatBecameOf(side, other *snapshot.Snapshot, c core.Conflict) string {
	if c.Field != "" {
		return "The value is removed."
	}
	var entry *snapshot.Entry
	for e := range side.WithPath(c.Path) {
		if entry == nil || e.Trashed != nil {
			entry = e
		}
	}
	if known := other.AtFile(c.Path); known != nil {
		entry = cmp.Or(entry, side.Entry(known.ID))
	}
	switch {
	case entry == nil:
		return "The file is deleted."
	case entry.Trashed != nil:
		return "The entry is moved to the trash."
	case entry.Path != c.Path:
		return "The entry is moved to " + entry.Path + "."
	}
	return "The entry is unpublished."
}
