package query

import (
	"math/bits"
	"strings"
	"testing"
)

func (q *Query) spell(n *node) string {
	switch {
	case n == nil:
		return ""
	case n.operator == not:
		return "!" + q.spell(n.left)
	case n.operator != isTerm:
		return "(" + q.spell(n.left) + map[operator]string{and: " & ", or: " | "}[n.operator] + q.spell(n.right) + ")"
	}
	term := q.Terms[bits.TrailingZeros32(uint32(n.term))]
	return strings.Join(term.Words, "+") + map[bool]string{true: "*"}[term.Loose]
}

var parses = map[string]string{
	``:                       ``,
	`AND`:                    ``,
	`) NOT ( "" OR * -`:      ``,
	`Moss wall`:              `(moss* & wall*)`,
	`moss and wall`:          `((moss* & and*) & wall*)`,
	`a b OR c AND d`:         `((a* & b*) | (c* & d*))`,
	`a (b OR c) NOT d`:       `((a* & (b* | c*)) & !d*)`,
	`NOT (a OR b) c`:         `(!(a* | b*) & c*)`,
	`"north wall" “OR”`:      `(north+wall & or)`,
	`"north wa"* "open end`:  `(north+wa* & open+end)`,
	`north-wall OR x`:        `(north+wall* | x*)`,
	`OR a) (b NEAR c NOT OR`: `(a* & (b* & c*))`,
	"東京　タワー":                 `(東+京* & タ+ワ+ー*)`,
}

func TestParse(t *testing.T) {
	for text, want := range parses {
		if q := Parse(text); q.spell(q.root) != want {
			t.Errorf("%s reads as %s, want %s", text, q.spell(q.root), want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range parses {
		f.Add(text)
	}
	f.Add(strings.Repeat("(", 1<<20))
	f.Add(strings.Repeat("a OR ", 100))
	f.Fuzz(func(t *testing.T, text string) {
		q := Parse(text)
		if len(q.Terms) > MaxTerms || (q.root == nil) != (len(q.Terms) == 0) {
			t.Fatalf("%d terms in %q", len(q.Terms), q.spell(q.root))
		}
		var wanted TermSet
		for i, term := range q.Terms {
			if len(term.Words) == 0 || term.Words[len(term.Words)-1] == "" {
				t.Fatalf("an empty term: %q", term.Words)
			}
			if !term.Excluded {
				wanted |= 1 << i
			}
		}
		if q.root != nil && (!q.Accepts(wanted) || q.Accepts(^wanted)) {
			t.Fatalf("%s disagrees with what it says is excluded", q.spell(q.root))
		}
	})
}
