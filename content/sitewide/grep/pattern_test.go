package grep

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNeedlesLoseNoMatch(t *testing.T) {
	joined := func(pieces string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Split(pieces, ",")), 1, 12), func(p []string) string { return strings.Join(p, "") })
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		p, err := compile(Query{Pattern: joined(`a,b,ab,k,é,|,?,+,(a|bb),^,$,\b`).Draw(t, "pattern"), Regex: true, IgnoreCase: rapid.Bool().Draw(t, "fold")})
		if err != nil {
			return
		}
		text := joined("a,b,A,B,ab,aa,k,\u212a,é,É, ,\n").Draw(t, "text")
		var got, want [][2]int
		for m := range p.matches(text) {
			got = append(got, [2]int{m.start(), m.end()})
		}
		at := 0
		for line := range strings.Lines(text) {
			for _, m := range p.re.FindAllStringIndex(strings.TrimSuffix(line, "\n"), -1) {
				want = append(want, [2]int{at + m[0], at + m[1]})
			}
			at += len(line)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
