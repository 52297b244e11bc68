package grep

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func drawn(random *rand.Rand, most int, pieces []string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func agrees(t *testing.T, p *pattern, quick *automaton, text string) (matches bool) {
	t.Helper()
	if matches = p.re.MatchString(text); quick.matches(text) != matches {
		t.Fatalf("%s in %q: want %v", p.re, text, matches)
	}
	return matches
}

func TestAutomatonAgreesWithRegexp(t *testing.T) {
	syntax := strings.Fields(`a b k é \n . (?s:.) \w \W \d \s \pL [^a] [a-k] \x{FFFD} ^ $ \A \z \b \B | ? * + +? {2} {1,3} (a|\d) (?:) [^\x00-\x{10FFFF}]`)
	letters := []string{"a", "b", "A", "k", "\u212a", "é", "É", "世", "1", "_", " ", "-", "\n", "\xff"}
	random, outcomes := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for range 5000 {
		p, err := compile(Query{Pattern: drawn(random, 6, syntax), Regex: true, IgnoreCase: random.IntN(2) == 0})
		if err != nil {
			continue
		}
		quick := p.automata.Get().(*automaton)
		for range 20 {
			outcomes[agrees(t, p, quick, drawn(random, 10, letters))]++
		}
	}
	if min(outcomes[true], outcomes[false]) < 10_000 {
		t.Errorf("too few of one outcome: %v", outcomes)
	}
}

func TestAutomatonStaysBounded(t *testing.T) {
	p, err := compile(Query{Pattern: `a[ab]{20}$`, Regex: true}) // it has two million states
	if err != nil {
		t.Fatal(err)
	}
	random, quick := rand.New(rand.NewPCG(1, 1)), p.automata.Get().(*automaton)
	for range 1000 {
		agrees(t, p, quick, drawn(random, 100, []string{"a", "b"}))
	}
	if len(quick.states) != maxStates {
		t.Errorf("%d states, want %d", len(quick.states), maxStates)
	}
}
