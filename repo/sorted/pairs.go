package sorted

import (
	"iter"
	"strings"
)

// Pair says that the thing with an id has a text. Pairs sort by text, then by id.
type Pair struct{ Text, ID string }

// Compare implements [Ordered].
func (a Pair) Compare(b Pair) int {
	if order := strings.Compare(a.Text, b.Text); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// Pairs finds things by texts that several of them may have.
type Pairs struct{ Set[Pair] }

// With yields the ids of the things that have a text.
func (p Pairs) With(text string) iter.Seq[string] { return p.ids(text, true) }

// Under is With for every text that starts with prefix.
func (p Pairs) Under(prefix string) iter.Seq[string] { return p.ids(prefix, false) }

func (p Pairs) ids(prefix string, isWhole bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for pair := range p.From(Pair{Text: prefix}) {
			if !strings.HasPrefix(pair.Text, prefix) || (isWhole && len(pair.Text) > len(prefix)) || !yield(pair.ID) {
				return
			}
		}
	}
}
