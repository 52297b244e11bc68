package schema

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/schema/value"
)

// Compare orders any two values for sorting: null, booleans, numbers, dates by
// their instant, other text without regard to case, arrays, then objects.
func Compare(a, b any) int {
	if order := cmp.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	switch a := a.(type) {
	case value.Number:
		return a.Compare(b.(value.Number))
	case string:
		return compareStrings(a, b.(string))
	case []any:
		return slices.CompareFunc(a, b.([]any), Compare)
	case value.Object:
		return slices.CompareFunc(a, b.(value.Object), func(x, y value.Member) int {
			return cmp.Or(strings.Compare(x.Key, y.Key), Compare(x.Value, y.Value))
		})
	default:
		return 0
	}
}

func rank(v any) int {
	switch v := v.(type) {
	case bool:
		if v {
			return 2
		}
		return 1
	case value.Number:
		return 3
	case string:
		return 4
	case []any:
		return 5
	case value.Object:
		return 6
	default:
		return 0
	}
}

func compareStrings(a, b string) int {
	timeA, datedA := ParseTime(a)
	timeB, datedB := ParseTime(b)
	switch {
	case datedA && datedB:
		return timeA.Compare(timeB)
	case datedA:
		return -1
	case datedB:
		return +1
	default:
		return cmp.Or(compareCaseless(a, b), strings.Compare(a, b))
	}
}

func compareCaseless(a, b string) int {
	for a != "" && b != "" {
		x, sizeX := utf8.DecodeRuneInString(a)
		y, sizeY := utf8.DecodeRuneInString(b)
		if order := cmp.Compare(unicode.ToLower(x), unicode.ToLower(y)); order != 0 {
			return order
		}
		a, b = a[sizeX:], b[sizeY:]
	}
	return cmp.Compare(len(a), len(b))
}

// SortKey returns text in a form that [Compare] orders as an index does: "Éclair" among the words in e.
func SortKey(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, plainLetters.Replace(strings.ToLower(norm.NFD.String(text))))
}
