// Package lines compares, merges and prints texts line by line.
package lines

import (
	"slices"
	"strings"
)

// Hunk says that before[Start:End] became after[NewStart:NewEnd].
type Hunk struct{ Start, End, NewStart, NewEnd int }

// Split cuts text into lines that keep their line ends.
func Split(text string) []string { return slices.Collect(strings.Lines(text)) }

// Diff returns the hunks that turn before into after, in order. Where repeated
// lines leave a choice, a hunk sits where Git would put it.
func Diff(before, after []string) []Hunk {
	a, b := newSide(before), newSide(after)
	markChanges(a, b)
	a.slide(b)
	b.slide(a)

	var hunks []Hunk
	for i, j := 0, 0; i < len(before) || j < len(after); i, j = i+1, j+1 {
		h := Hunk{i, a.runEnd(i), j, b.runEnd(j)}
		if h.End > i || h.NewEnd > j {
			hunks = append(hunks, h)
		}
		i, j = h.End, h.NewEnd
	}
	return hunks
}

// side is one of two compared texts. Its unchanged lines pair up, in order,
// with those of the other.
type side struct {
	lines   []string
	changed []bool
}

func newSide(lines []string) side { return side{lines, make([]bool, len(lines))} }

// run is a stretch of changed lines between two unchanged ones; it may be empty.
type run struct{ start, end int }

func (s side) runEnd(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

func (s side) runStart(i int) int {
	for i > 0 && s.changed[i-1] {
		i--
	}
	return i
}

func (s side) next(r run) run     { return run{r.end + 1, s.runEnd(r.end + 1)} }
func (s side) previous(r run) run { return run{s.runStart(r.start - 1), r.start - 1} }

// slide moves each run of changes as far down as repeated lines allow, unless
// it can face a run of the other side. Equal edits then give equal hunks.
func (s side) slide(other side) {
	r, facing := run{0, s.runEnd(0)}, run{0, other.runEnd(0)}
	for ; r.start < len(s.lines); r, facing = s.next(r), other.next(facing) {
		if r.start == r.end {
			continue
		}
		canFace := false
		for size := 0; size != r.end-r.start; { // again whenever the run swallowed a neighbour
			size = r.end - r.start
			for s.up(&r) {
				facing = other.previous(facing)
			}
			canFace = facing.end > facing.start
			for s.down(&r) {
				facing = other.next(facing)
				canFace = canFace || facing.end > facing.start
			}
		}
		for canFace && facing.start == facing.end && s.up(&r) {
			facing = other.previous(facing)
		}
	}
}

func (s side) up(r *run) bool {
	if r.start == 0 || s.lines[r.start-1] != s.lines[r.end-1] {
		return false
	}
	s.changed[r.start-1], s.changed[r.end-1] = true, false
	*r = run{s.runStart(r.start - 1), r.end - 1}
	return true
}

func (s side) down(r *run) bool {
	if r.end == len(s.lines) || s.lines[r.start] != s.lines[r.end] {
		return false
	}
	s.changed[r.start], s.changed[r.end] = false, true
	*r = run{r.start + 1, s.runEnd(r.end + 1)}
	return true
}
