package entries

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// Passage is one exact find-and-replace.
type Passage struct {
	Find    string `json:"find" min:"1" doc:"Exact text, which must occur once unless all is set."`
	Replace string `json:"replace"`
	All     bool   `json:"all,omitzero" doc:"Replace every occurrence."`
}

// Replacement is a Passage in a field.
type Replacement struct {
	Passage `json:",embed"`
	Field   string `json:"field,omitzero" doc:"For this edit only."`
}

// EditInput is replacements in the texts of an entry.
type EditInput struct {
	Target       `json:",embed"`
	Edits        []Replacement   `json:"edits" min:"1" max:"1000" doc:"Applied in order; all or none."`
	Field        string          `json:"field,omitzero" doc:"The body if left out. Rich text is edited as Markdown."`
	Rev          string          `json:"_rev,omitzero" min:"1" doc:"Optional, since each find must still match."`
	Status       snapshot.Status `json:"status,omitzero" enum:"published" doc:"Publish in the same commit."`
	LockOverride `json:",embed"`
}

// Edited is what an edit did.
type Edited struct {
	ID   string `json:"id"`
	Diff string `json:"diff" doc:"Unified diff of the entry's text."`
	Rev  string `json:"_rev"`
}

// Edit replaces exact text in fields, and otherwise is [Update].
func Edit(tx *core.Tx, in EditInput) (core.Reply[Edited], error) {
	e, err := openToUpdate(tx, in.Target, Guard{in.Rev, in.LockOverride}, in.Status)
	if err != nil {
		return nil, err
	}
	stored := Stored(e.collection, e.working())
	var data value.Object
	for i, edit := range in.Edits {
		field := cmp.Or(edit.Field, in.Field, e.collection.Body)
		text, err := edit.applyTo(stored, field, i+1)
		if err != nil {
			return nil, err
		}
		stored, data = stored.With(field, text), data.With(field, text)
	}
	if err := e.checkNoClashes(); err != nil { // an edit of one passage is no answer to a clash
		return nil, err
	}
	before, oldPath := e.working().Source(), e.path
	if err := e.update(UpdateInput{Data: data, Status: in.Status}); err != nil {
		return nil, err
	}
	id, diff := e.id, codec.Diff(oldPath, e.path, before, e.working().Source()) // now, or a batch would hold every version
	return func(v *core.View) (Edited, error) {
		after, err := byID(v, id)
		if err != nil {
			return Edited{}, err
		}
		return Edited{id, diff, after.Rev()}, nil
	}, nil
}

func (r Replacement) applyTo(stored value.Object, field string, number int) (string, error) {
	current, there := stored.Get(field)
	text, isText := current.(string)
	if !isText {
		if !there {
			return "", fault.New(fault.Validation, "Edit %d: the entry has no text in the field %q. Name one in `field`, or set it with content_update.", number, field)
		}
		return "", fault.New(fault.Validation, "Edit %d: %s holds a value of type %s, not text. Set it with content_update.", number, field, value.Kind(current))
	}
	return r.ApplyTo(text, field, number)
}

// ApplyTo edits the text of a field or a file. Its faults name that, and the edit by its number.
func (r Passage) ApplyTo(text, field string, number int) (string, error) {
	switch count := strings.Count(text, r.Find); {
	case count == 0:
		return "", fault.New(fault.Validation, "Edit %d: %.80q does not occur in %s. Read it with file_read, and copy the text exactly.", number, r.Find, field)
	case count > 1 && !r.All:
		return "", fault.New(fault.Validation, "Edit %d: %.80q occurs %d times in %s. Include more of its surroundings, or set all: true.", number, r.Find, count, field)
	case len(text)+count*(len(r.Replace)-len(r.Find)) > core.MaxFileBytes:
		return "", fault.New(fault.TooLarge, "Edit %d would make %s longer than %d bytes.", number, field, core.MaxFileBytes)
	}
	return strings.ReplaceAll(text, r.Find, r.Replace), nil
}
