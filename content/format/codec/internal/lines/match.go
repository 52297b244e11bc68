package lines

import "math"

// searchLimit is how many changes are tried from each end before the search
// settles for a good split instead of the best, which keeps its cost linear.
const searchLimit = 512

// markChanges marks the lines that are outside a longest common subsequence.
//
// Texts with repeated lines have several. A merge agrees with Git's only if the
// same one is chosen, so this is Myers' linear-space search with Git's order of
// preference; go-udiff's differs, and gives up after 100 changed lines.
func markChanges(a, b side) {
	start, endA, endB := 0, len(a.lines), len(b.lines)
	for start < min(endA, endB) && a.lines[start] == b.lines[start] {
		start++
	}
	for start < min(endA, endB) && a.lines[endA-1] == b.lines[endB-1] {
		endA, endB = endA-1, endB-1
	}
	var s search
	s.a, s.b = a.candidates(start, endA, b), b.candidates(start, endB, a)
	diagonals := len(s.a) + len(s.b) + 3
	s.forward, s.backward = make([]int, diagonals), make([]int, diagonals)
	s.compare(point{}, point{len(s.a), len(s.b)})
}

// candidate is a line that may be part of the common subsequence.
type candidate struct {
	text    string
	changed *bool
}

// candidates marks the lines in [start, end) that the other side lacks, and returns the rest.
func (s side) candidates(start, end int, other side) (found []candidate) {
	if start == end {
		return nil
	}
	there := make(map[string]bool, len(other.lines))
	for _, line := range other.lines {
		there[line] = true
	}
	for i := start; i < end; i++ {
		if there[s.lines[i]] {
			found = append(found, candidate{s.lines[i], &s.changed[i]})
		} else {
			s.changed[i] = true
		}
	}
	return found
}

// point is a place in both texts. It lies on the diagonal x-y.
type point struct{ x, y int }

type search struct {
	a, b []candidate
	// forward and backward hold the furthest x reached on each diagonal, from each end.
	forward, backward []int
}

func (s *search) same(x, y int) bool { return s.a[x].text == s.b[y].text }

func (s *search) compare(from, to point) {
	for from.x < to.x && from.y < to.y && s.same(from.x, from.y) {
		from = point{from.x + 1, from.y + 1}
	}
	for from.x < to.x && from.y < to.y && s.same(to.x-1, to.y-1) {
		to = point{to.x - 1, to.y - 1}
	}
	if from.x < to.x && from.y < to.y {
		middle := s.middle(from, to)
		s.compare(from, middle)
		s.compare(middle, to)
		return
	}
	for _, line := range s.a[from.x:to.x] {
		*line.changed = true
	}
	for _, line := range s.b[from.y:to.y] {
		*line.changed = true
	}
}

// front is the diagonals that one end of a search has reached: every other one from low to high.
type front struct {
	reach     []int
	zero      int // the index of diagonal 0 in reach
	low, high int
}

func (f *front) at(diagonal int) *int { return &f.reach[f.zero+diagonal] }

func (f *front) covers(diagonal int) bool { return f.low <= diagonal && diagonal <= f.high }

// widen allows one more change, within the diagonals from lowest to highest.
func (f *front) widen(lowest, highest, unreached int) {
	f.low--
	if f.low < lowest {
		f.low += 2
	} else {
		*f.at(f.low - 1) = unreached
	}
	f.high++
	if f.high > highest {
		f.high -= 2
	} else {
		*f.at(f.high + 1) = unreached
	}
}

// middle returns a point on a shortest path between two others.
func (s *search) middle(from, to point) point {
	ahead := front{s.forward, len(s.b) + 1, from.x - from.y, from.x - from.y}
	back := front{s.backward, len(s.b) + 1, to.x - to.y, to.x - to.y}
	*ahead.at(ahead.low), *back.at(back.low) = from.x, to.x
	odd, furthest := (ahead.low-back.low)%2 != 0, from
	for range searchLimit {
		ahead.widen(from.x-to.y, to.x-from.y, -1)
		for d := ahead.high; d >= ahead.low; d -= 2 {
			x := max(*ahead.at(d - 1)+1, *ahead.at(d + 1))
			for x < to.x && x-d < to.y && s.same(x, x-d) {
				x++
			}
			*ahead.at(d) = x
			if odd && back.covers(d) && *back.at(d) <= x {
				return point{x, x - d}
			}
			if x <= to.x && x-d <= to.y && 2*x-d > furthest.x+furthest.y {
				furthest = point{x, x - d}
			}
		}
		back.widen(from.x-to.y, to.x-from.y, math.MaxInt)
		for d := back.high; d >= back.low; d -= 2 {
			x := min(*back.at(d - 1), *back.at(d + 1)-1)
			for x > from.x && x-d > from.y && s.same(x-1, x-d-1) {
				x--
			}
			*back.at(d) = x
			if !odd && ahead.covers(d) && x <= *ahead.at(d) {
				return point{x, x - d}
			}
		}
	}
	return furthest
}
