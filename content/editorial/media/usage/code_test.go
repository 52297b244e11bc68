package usage

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLookingOnlyNearNamesLosesNone(t *testing.T) {
	pieces := []string{"\n", "\n", "\n", "\r\n", " ", "\t", `"`, "'", "moss.png", "a.b", ".toolong", "é", "{{", "}}", "/x", "%}", ">}", "word"}
	random, found := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		var want []string
		for _, match := range inCode.FindAllStringSubmatch(text.String(), -1) {
			want = append(want, cmp.Or(match[1:]...))
		}
		if got := namesInCode(text.String()); !slices.Equal(got, want) {
			t.Fatalf("in %q: got %q, want %q", text.String(), got, want)
		}
		found += len(want)
	}
	if found < 1000 {
		t.Errorf("only %d names were compared", found)
	}
}
