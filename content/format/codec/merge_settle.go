package codec

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
)

// Side says whose part of a clash stands.
type Side int

// The sides.
const (
	Ours Side = iota
	Theirs
	// Both keeps our passage and then theirs. For any other value it is Ours.
	Both
)

// Dispute is a clash that a person can settle on its own.
type Dispute struct {
	Clash
	// IsPassage says that Ours and Theirs are some lines of a longer text.
	IsPassage bool
}

// MergeValues merges two edits of one value by the rules of Merge. Nil is no value.
// choose is asked about each clash in turn. What does not clash is kept, whatever it answers.
func MergeValues(base, ours, theirs any, choose func(Dispute) Side) any {
	m := merger{choose: choose}
	return m.values("", base, ours, theirs)
}

func (m *merger) passages(path, base, ours, theirs string) string {
	return lines.Settle(base, ours, theirs, func(ours, theirs string) string {
		side := m.choose(Dispute{Clash{path, ours, theirs}, true})
		switch {
		case side == Ours:
			return ours
		case side == Theirs:
			return theirs
		case ours == "" || theirs == "" || strings.HasSuffix(ours, "\n"):
			return ours + theirs
		}
		return ours + "\n" + theirs
	})
}
