package core

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// Conflict is something that a change and the live branch both changed, differently.
type Conflict struct {
	// ID depends on both values, so a choice made by it lapses if either moves on.
	ID string `json:"id"`
	// Entry is such as "posts/hello", if the file belongs to an entry.
	Entry string `json:"entry,omitzero"`
	Path  string `json:"path"`
	// Field is a dotted path, BodyText, or "" for the whole file.
	Field string `json:"field"`
	// Change and Live are the two values; null where that side removed it.
	Change   value.Any `json:"change"`
	Live     value.Any `json:"live"`
	Passages []Passage `json:"passages,omitempty" doc:"The lines that clash, if the values are longer texts."`
}

// BodyText is the Field of a conflict in the text below the front matter.
const BodyText = "(body)"

const idBytes = 6

func newConflict(path, field string, change, live any) Conflict {
	c := Conflict{Path: path, Field: field, Change: value.Any{Value: change}, Live: value.Any{Value: live}}
	text, _ := json.Marshal(c) // values always marshal
	sum := sha256.Sum256(text)
	c.ID = hex.EncodeToString(sum[:idBytes])
	return c
}

func (c Conflict) String() string {
	where := cmp.Or(c.Entry, c.Path)
	if c.Field == "" {
		return where
	}
	return c.Field + " of " + where
}

// Brief returns a conflict whose values, if they are longer texts, are only the first passage that clashes.
func (c Conflict) Brief() Conflict {
	if len(c.Passages) > 0 {
		c.Change, c.Live = value.Any{Value: c.Passages[0].Change}, value.Any{Value: c.Passages[0].Live}
	}
	return c
}

// NameEntries fills in the entries of conflicts, from the first snapshot that has each.
func NameEntries(conflicts []Conflict, snapshots ...*snapshot.Snapshot) []Conflict {
	for i, c := range conflicts {
		for _, s := range snapshots {
			e := s.Entry(snapshot.SidecarID(c.Path))
			if e == nil {
				e = s.AtFile(c.Path)
			}
			if e != nil {
				conflicts[i].Entry = e.Name()
				break
			}
		}
	}
	return conflicts
}

// ConflictDetails are the details of a fault about conflicts.
type ConflictDetails struct {
	Conflicts []Conflict `json:"conflicts"`
}

// ConflictFault is the error for conflicts that stand in the way; nil if there are none.
func (v *View) ConflictFault(conflicts []Conflict) error {
	if len(conflicts) == 0 {
		return nil
	}
	const maxDescribed, maxQuoted = 5, 80
	conflicts = v.ShownConflicts(conflicts)
	for i, c := range conflicts {
		conflicts[i] = c.Brief()
	}
	var described []string
	for _, c := range conflicts[:min(len(conflicts), maxDescribed)] {
		change, _ := json.Marshal(c.Change) // values always marshal
		live, _ := json.Marshal(c.Live)
		described = append(described, fmt.Sprintf("%s (conflict %s: %.*s in the change, %.*s on %s)", c, c.ID, maxQuoted, change, maxQuoted, live, v.Site.Branch))
	}
	if len(conflicts) > maxDescribed {
		described = append(described, fmt.Sprintf("%d more", len(conflicts)-maxDescribed))
	}
	return fault.New(fault.Conflict, "The change and %s have both changed %s. Read the values with change_get (diff: false), then choose a side for each with change_sync.",
		v.Site.Branch, strings.Join(described, " and ")).With(ConflictDetails{conflicts})
}

// Withheld stands in for a name or a value that the caller may not read.
const Withheld = "(not shown to you)"

// ShownConflicts returns conflicts without the names and values that the caller
// may not read. Each has an id, so that the change can still be settled.
func (v *View) ShownConflicts(conflicts []Conflict) []Conflict {
	shown := slices.Clone(conflicts)
	for i := range shown {
		c := &shown[i]
		visible := v.VisibilityOf(c.Path)
		if field, _, _ := strings.Cut(c.Field, "."); !visible.Fields.All() && (field == "" || !visible.Fields.Has(field)) {
			c.Passages = nil
			c.ID, c.Field, c.Change, c.Live = v.Site.sealedID(c.ID), "", value.Any{Value: Withheld}, value.Any{Value: Withheld}
		}
		if !visible.Named {
			c.Entry, c.Path = "", Withheld
		}
	}
	return shown
}

// ShownID returns the id by which the caller knows a conflict.
func (v *View) ShownID(c Conflict) string { return v.ShownConflicts([]Conflict{c})[0].ID }

// sealedID stands in for the id of a conflict whose values are withheld, since that would confirm a guess at them.
func (s *Site) sealedID(id string) string {
	seal, err := s.Seal("conflicts.key", id)
	if err != nil {
		s.Log.Warn("could not give a conflict an id", "error", err)
		return ""
	}
	return hex.EncodeToString(seal[:idBytes])
}

// Passage is some lines of a longer text, as each side of a conflict has them.
type Passage struct {
	Change string `json:"change"`
	Live   string `json:"live"`
}

// notePassages gives the conflict that was noted last the lines that both sides changed, if its values are texts.
func (m *FileMerge) notePassages(base any) {
	c := &m.Conflicts[len(m.Conflicts)-1]
	codec.MergeValues(base, c.Change.Value, c.Live.Value, func(d codec.Dispute) codec.Side {
		if d.IsPassage && d.Field == "" {
			c.Passages = append(c.Passages, Passage{Change: d.Ours.(string), Live: d.Theirs.(string)})
		}
		return codec.Ours
	})
}

// baseValue returns a top-level value of a document, or its body for "".
func baseValue(doc *codec.Document, key string) any {
	if key == "" {
		return doc.Body()
	}
	return doc.Fields.At(key)
}
