package value_test

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/schema/value"
)

var smallNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,3})?$`)

func FuzzNumbersCompareAsFractionsDo(f *testing.F) {
	long := strings.Repeat("1", 200)
	for _, pair := range [][2]string{{"1.0", "1"}, {"-0", "0e5"}, {"0.05", "5E-2"}, {"-12", "-120e-2"}, {"100", "99.9"}, {long + "1", long + "2"}} {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if !smallNumber.MatchString(a) || !smallNumber.MatchString(b) {
			return
		}
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		row := func(n string) any {
			return value.Object{{Key: "k", Value: true}, {Key: "n", Value: []any{value.Number(n)}}}
		}
		wanted := row(b).(value.Object)
		slices.Reverse(wanted)
		found := value.NewItems(append(make([]any, 20), row(a), row(a))).Find(wanted)
		if got, want := value.Number(a).Compare(value.Number(b)), x.Cmp(y); got != want || (found == 20) != (want == 0) {
			t.Fatalf("%s against %s is %d, want %d; found at %d", a, b, got, want, found)
		}
	})
}
