package lines

import (
	"slices"
	"strings"
)

// Merge applies both sides' changes to base. Where they clash, ours stands and
// clean is false. Changes clash if they overlap, or if one inserts lines at the
// edge of the other. Unlike in Git, edits to neighbouring lines do not.
func Merge(base, ours, theirs string) (merged string, clean bool) {
	clean = true
	merged = Settle(base, ours, theirs, func(ours, _ string) string {
		clean = false
		return ours
	})
	return merged, clean
}

// Settle is Merge that puts what settle returns in the place of each passage that clashes.
func Settle(base, ours, theirs string, settle func(ours, theirs string) string) string {
	return merge(base, ours, theirs, settle, func(h Hunk, start, end int) bool {
		return h.Start < end || h.Start == end && (start == end || h.Start == h.End)
	})
}

// Overlay is Merge for callers that can check the result: only changes to the
// same lines, or insertions at the same place, clash.
func Overlay(base, ours, theirs string) string {
	keepOurs := func(ours, _ string) string { return ours }
	return merge(base, ours, theirs, keepOurs, func(h Hunk, start, end int) bool {
		return h.Start < end || h.End == start
	})
}

// version is one side of a merge, with the hunks that are still to be placed.
type version struct {
	lines []string
	hunks []Hunk
	shift int // lines gained by the hunks already placed
}

// take places the next hunk and returns where it ends in base.
func (v *version) take() int {
	h := v.hunks[0]
	v.hunks, v.shift = v.hunks[1:], h.NewEnd-h.End
	return h.End
}

// leads reports whether the next hunk of all is v's.
func (v *version) leads(other *version) bool {
	if len(v.hunks) == 0 || len(other.hunks) == 0 {
		return len(v.hunks) > 0
	}
	a, b := v.hunks[0], other.hunks[0]
	return a.Start < b.Start || a.Start == b.Start && a.End <= b.End
}

// merge groups hunks into regions of base; joins says whether h belongs to the
// region [start, end).
func merge(
	baseText, oursText, theirsText string, settle func(ours, theirs string) string, joins func(h Hunk, start, end int) bool,
) string {
	base := Split(baseText)
	ours, theirs := &version{lines: Split(oursText)}, &version{lines: Split(theirsText)}
	ours.hunks, theirs.hunks = Diff(base, ours.lines), Diff(base, theirs.lines)
	leader := func() *version {
		if ours.leads(theirs) {
			return ours
		}
		return theirs
	}

	var merged []string
	done := 0
	for len(leader().hunks) > 0 {
		start := leader().hunks[0].Start
		oursStart, theirsStart := start+ours.shift, start+theirs.shift
		end := leader().take()
		for v := leader(); len(v.hunks) > 0 && joins(v.hunks[0], start, end); v = leader() {
			end = max(end, v.take())
		}
		old := base[start:end]
		chosen, other := ours.lines[oursStart:end+ours.shift], theirs.lines[theirsStart:end+theirs.shift]
		if slices.Equal(chosen, old) {
			chosen = other
		} else if !slices.Equal(other, old) && !slices.Equal(other, chosen) {
			chosen = []string{settle(strings.Join(chosen, ""), strings.Join(other, ""))}
		}
		merged = append(append(merged, base[done:start]...), chosen...)
		done = end
	}
	return strings.Join(append(merged, base[done:]...), "")
}
