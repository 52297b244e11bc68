package grep

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The shortcuts around the regular expression find just what it finds.
func FuzzPattern(f *testing.F) {
	f.Add(`(moss|lichen)s?\b`, "Mosses\nmoss and LICHENS\n", true, true)
	f.Add("a.a", "a.a.a \u212a", false, false)
	f.Add(`k$\n^b`, "k\nb", true, true)
	f.Fuzz(func(t *testing.T, source, text string, isRegex, ignoreCase bool) {
		p, err := compile(Query{Pattern: source, Regex: isRegex, IgnoreCase: ignoreCase})
		if err != nil || source == "" || !utf8.ValidString(text) {
			return
		}
		var got, want [][2]int
		for m := range p.matches(text) {
			got = append(got, [2]int{m.start(), m.end()})
		}
		parts, at := []string{text}, 0
		if !p.spansLines {
			parts = nil
			for line := range strings.Lines(text) {
				parts = append(parts, strings.TrimSuffix(line, "\n"))
			}
		}
		for _, part := range parts {
			for _, m := range p.re.FindAllStringIndex(part, -1) {
				want = append(want, [2]int{at + m[0], at + m[1]})
			}
			at += len(part) + 1
		}
		if !slices.Equal(got, want) || len(want) > 0 && !p.mayMatch(text) {
			t.Fatalf("%q in %q: got %v, want %v", source, text, got, want)
		}
	})
}
