package codec

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
	"github.com/galley-cms/galley/schema/value"
)

// merger merges values three ways and collects the clashes.
type merger struct {
	clashes []Clash
	// choose, if set, settles each clash, and a text's passage by passage. Otherwise ours stands.
	choose func(Dispute) Side
}

// absent stands for a member or item that a side does not have, which is not the same as null.
type absent struct{}

func lookUp(index value.Index, key string) any {
	if v, ok := index.Get(key); ok {
		return v
	}
	return absent{}
}

// clash notes a clash, and returns the side that stands.
func (m *merger) clash(path string, ours, theirs any) Side {
	shown := func(v any) any {
		if v == (absent{}) {
			return nil
		}
		return v
	}
	clash := Clash{path, shown(ours), shown(theirs)}
	m.clashes = append(m.clashes, clash)
	if m.choose == nil {
		return Ours
	}
	return m.choose(Dispute{Clash: clash})
}

// values merges three values, any of which, like the result, may be absent.
func (m *merger) values(path string, base, ours, theirs any) any {
	if value.Equal(ours, base) || value.Equal(ours, theirs) {
		return theirs
	}
	if value.Equal(theirs, base) {
		return ours
	}
	// A list or object that both sides started is merged as if it had been empty.
	switch o := ours.(type) {
	case value.Object:
		if t, ok := theirs.(value.Object); ok {
			b, _ := base.(value.Object)
			return m.objects(path, b, o, t)
		}
	case []any:
		if t, ok := theirs.([]any); ok {
			b, _ := base.([]any)
			return m.lists(path, b, o, t)
		}
	case string:
		b, _ := base.(string)
		if t, ok := theirs.(string); ok && strings.Contains(b, "\n") {
			return m.texts(path, b, o, t)
		}
	}
	if side := m.clash(path, ours, theirs); side == Theirs {
		return theirs
	}
	return ours
}

func (m *merger) texts(path, base, ours, theirs string) string {
	if m.choose != nil {
		return m.passages(path, base, ours, theirs)
	}
	merged, clean := lines.Merge(base, ours, theirs)
	if !clean {
		m.clash(path, ours, theirs)
	}
	return merged
}

func (m *merger) objects(path string, base, ours, theirs value.Object) value.Object {
	inBase, inOurs, inTheirs := value.NewIndex(base), value.NewIndex(ours), value.NewIndex(theirs)
	merged := make(value.Object, 0, len(theirs))
	add := func(key string) {
		v := m.values(within(path, key), lookUp(inBase, key), lookUp(inOurs, key), lookUp(inTheirs, key))
		if v != (absent{}) {
			merged = append(merged, value.Member{Key: key, Value: v})
		}
	}
	for _, member := range theirs {
		add(member.Key)
	}
	for _, member := range ours {
		if !inTheirs.Has(member.Key) {
			add(member.Key)
		}
	}
	return merged
}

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
