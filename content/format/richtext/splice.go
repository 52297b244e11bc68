package richtext

import (
	"iter"
	"strings"
)

// body returns the source of a passage without the markers and margins of its containers.
func (p passage) body(source string) string {
	lines := strings.Split(unixLines(source[p.content:p.end]), "\n")
	margin := p.around.margin()
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][commonPrefix(lines[i], margin):]
	}
	return strings.Join(lines, "\n")
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// spliceContexts are the lengths of text before and after an edit by which to look for it.
var spliceContexts = [][2]int{{24, 24}, {24, 0}, {0, 24}, {8, 8}, {8, 0}, {0, 8}, {3, 0}, {0, 3}, {0, 0}}

// splices yields guesses at source with the edit made that turns before into
// after, where before is source as this package would spell it. A right guess
// keeps the author's line wrapping, delimiters and padding.
func splices(source, before, after string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if before == after {
			yield(source)
			return
		}
		start := commonPrefix(before, after)
		end, afterEnd := len(before), len(after)
		for end > start && afterEnd > start && before[end-1] == after[afterEnd-1] {
			end, afterEnd = end-1, afterEnd-1
		}
		removed := end - start
		tried := map[int]bool{}
		try := func(at int) bool {
			if at < 0 || at+removed > len(source) || tried[at] {
				return true
			}
			tried[at] = true
			return yield(source[:at] + after[start:afterEnd] + source[at+removed:])
		}
		unwrapped := strings.ReplaceAll(source, "\n", " ")
		for _, context := range spliceContexts {
			from := max(start-context[0], 0)
			quote := strings.ReplaceAll(before[from:min(end+context[1], len(before))], "\n", " ")
			if strings.Count(unwrapped, quote) == 1 && !try(strings.Index(unwrapped, quote)+start-from) {
				return
			}
		}
		_ = try(start) && try(len(source)-(len(before)-start))
	}
}
