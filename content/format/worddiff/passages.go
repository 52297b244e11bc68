package worddiff

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
)

// Passage is a run of whole lines, and what it became.
type Passage struct{ Before, After string }

// Passages returns the runs of lines in which two texts differ.
func Passages(before, after string) (passages []Passage) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for _, h := range codec.Hunks(old, now) {
		passages = append(passages, passageOf(h, old, now))
	}
	return passages
}

func passageOf(h codec.Hunk, old, now []string) Passage {
	return Passage{strings.Join(old[h.Start:h.End], ""), strings.Join(now[h.NewStart:h.NewEnd], "")}
}
