package lines

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestHunksRebuildTheTextPastTheSearchLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(length, variety int) (lines []string) {
		for range length {
			lines = append(lines, strconv.Itoa(random.IntN(variety)))
		}
		return lines
	}
	for _, c := range []struct{ before, after, variety int }{{0, 5, 2}, {9, 7, 2}, {3000, 3000, 50}, {4000, 30, 9}, {30, 4000, 9}, {2000, 2500, 2000}} {
		before, after := text(c.before, c.variety), text(c.after, c.variety)
		var rebuilt []string
		done := 0
		for _, h := range Diff(before, after) {
			rebuilt, done = slices.Concat(rebuilt, before[done:h.Start], after[h.NewStart:h.NewEnd]), h.End
		}
		if !slices.Equal(append(rebuilt, before[done:]...), after) {
			t.Errorf("wrong hunks for %+v", c)
		}
	}
}
