package saving

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

// Clash is a passage or a value that two people changed in different ways.
type Clash struct {
	// ID holds only while both sides read as they do here.
	ID string `json:"id"`
	// Path is that of the edit.
	Path      []string `json:"path"`
	Mine      string   `json:"mine"`
	Theirs    string   `json:"theirs"`
	IsPassage bool     `json:"isPassage"`
	// Choice is what the person has said of it already, or "".
	Choice string `json:"choice,omitzero"`
}

var sides = map[string]codec.Side{"mine": codec.Ours, "theirs": codec.Theirs, "both": codec.Both}

// merging gathers what comes of merging one form's edits.
type merging struct {
	view    *core.View
	choices map[string]string
	// describe, if set, words the texts that stand for something else.
	describe func(key, text string) string

	overtaken bool
	// clashes is empty once all are settled.
	clashes []Clash
}

func (m *merging) mergeAll(edits []Edit, current value.Object) []Edit {
	merged := slices.Clone(edits)
	for i, e := range edits {
		merged[i].Value.Value = m.merge(e, at(current, e.Path))
		// Their removal may be what stands.
		merged[i].Remove = e.Remove || e.Value.Value != nil
	}
	if !slices.ContainsFunc(m.clashes, func(c Clash) bool { return c.Choice == "" }) {
		m.clashes = nil
	}
	return merged
}

func (m *merging) merge(e Edit, theirs any) any {
	base, mine := e.Base.Value, e.Value.Value
	if !value.Equal(theirs, base) && !value.Equal(theirs, mine) {
		m.overtaken = true
	}
	copies := map[string]int{}
	return codec.MergeValues(base, mine, theirs, func(d codec.Dispute) codec.Side {
		if isFile(mine) || isFile(theirs) { // its id, address and size go together
			return m.settle(e.Path, codec.Dispute{Clash: codec.Clash{Ours: mine, Theirs: theirs}}, 0)
		}
		key := fmt.Sprint(d)
		copies[key]++
		return m.settle(e.Path, d, copies[key])
	})
}

// settle notes a clash, of which there may be several alike, and returns the person's choice.
func (m *merging) settle(path []string, d codec.Dispute, nth int) codec.Side {
	id := access.DeriveID(fmt.Sprintf("%q", path), fmt.Sprint(d), fmt.Sprint(nth))
	choice := m.choices[id]
	side, isChosen := sides[choice]
	if !isChosen {
		choice = ""
	}
	if !slices.ContainsFunc(m.clashes, func(c Clash) bool { return c.ID == id }) {
		key := d.Field[strings.LastIndex(d.Field, ".")+1:]
		m.clashes = append(m.clashes, Clash{id, path, m.readable(key, d.Ours), m.readable(key, d.Theirs), d.IsPassage, choice})
	}
	return side
}

func isFile(v any) bool {
	object, _ := v.(value.Object)
	return object.String("src") != ""
}

// readable is a value as a person reads it.
func (m *merging) readable(key string, v any) string {
	var parts []string
	switch v := v.(type) {
	case string:
		if m.describe != nil {
			return m.describe(key, v)
		}
		return cmp.Or(lookup.NameOf(m.view, v), v)
	case value.Number:
		return string(v)
	case bool:
		return map[bool]string{true: "Yes", false: "No"}[v]
	case []any:
		for _, item := range v {
			parts = append(parts, m.readable(key, item))
		}
		return strings.Join(parts, "\n")
	case value.Object:
		if isFile(v) {
			return strings.TrimSpace(v.String("src") + " " + v.String("alt"))
		}
		for _, member := range v {
			if text := m.readable(member.Key, member.Value); text != "" && !strings.HasPrefix(member.Key, "_") {
				parts = append(parts, schema.Humanize(member.Key)+": "+text)
			}
		}
	}
	return strings.Join(parts, " · ")
}
