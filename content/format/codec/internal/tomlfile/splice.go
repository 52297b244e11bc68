package tomlfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// rank orders the splices at one place. New keys come before new headers, which
// would otherwise claim them.
type rank uint8

const (
	newKeys rank = iota
	newTables
	replacement
)

type splice struct {
	span
	text string
	rank rank
}

func (e *editor) replace(old span, text string) {
	s := splice{old, text, replacement}
	if old.start == old.end {
		s.rank = newKeys
	}
	e.splices = append(e.splices, s)
}

func (e *editor) insertTables(at int, text string) {
	if text != "" {
		e.splices = append(e.splices, splice{span{at, at}, text, newTables})
	}
}

// apply returns the part of the text that all the splices are in, with them made.
func (e *editor) apply(part span) string {
	slices.SortStableFunc(e.splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.rank, b.rank))
	})
	var out strings.Builder
	done := part.start
	for _, s := range e.splices {
		out.WriteString(e.text[done:max(done, s.start)])
		out.WriteString(s.text)
		done = max(done, s.end)
	}
	out.WriteString(e.text[done:part.end])
	return out.String()
}

// withComments moves the start of a header's line up over the comments right above it.
func (e *editor) withComments(start int) int {
	return e.climb(start, func(line string) bool {
		// The last line of a multi-line string may look like a comment.
		return strings.HasPrefix(line, "#") && !strings.Contains(line, `"""`) && !strings.Contains(line, "'''")
	})
}

func (e *editor) withBlankLines(start int) int {
	return e.climb(start, func(line string) bool { return line == "" })
}

func (e *editor) climb(start int, over func(line string) bool) int {
	for start > 0 {
		above := tree.LineStart(e.text, start-1)
		if !over(strings.TrimSpace(e.text[above:start])) {
			break
		}
		start = above
	}
	return start
}
