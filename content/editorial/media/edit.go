package media

import (
	"cmp"
	"reflect"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// Owned returns a file that the caller may change: its own, or anyone's for an editor.
func Owned(v *core.View, id string) (*File, error) {
	f, err := Need(v.Snapshot, id)
	if err != nil {
		return nil, err
	}
	if owner := cmp.Or(Find(v.Main, f.ID), f).record.Owner; owner != v.Caller.ID {
		if err := v.Caller.RequireRole(access.Editor, "change media that someone else added"); err != nil {
			return nil, err
		}
	}
	return f, f.problem.Fault()
}

// UpdateInput are the arguments of Update. What is left out stays as it is.
type UpdateInput struct {
	Target  `json:",embed"`
	Alt     *string  `json:"alt,omitzero"`
	Caption *string  `json:"caption,omitzero"`
	Width   *int     `json:"width,omitzero"`
	Height  *int     `json:"height,omitzero"`
	FocalX  *float64 `json:"focalX,omitzero" min:"0" max:"1"`
	FocalY  *float64 `json:"focalY,omitzero" min:"0" max:"1"`
}

// Update describes a file, and leaves its bytes alone.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Result], error) {
	f, err := Owned(&tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	reply := func(v *core.View) (Result, error) { return resultFor(v, f.ID) }
	r := f.record
	r.Alt, r.Caption = *cmp.Or(in.Alt, &r.Alt), *cmp.Or(in.Caption, &r.Caption)
	r.FocalX, r.FocalY = cmp.Or(in.FocalX, r.FocalX), cmp.Or(in.FocalY, r.FocalY)
	width, height := f.Dimensions()
	if err := cmp.Or(resize(&r.Width, width, in.Width), resize(&r.Height, height, in.Height)); err != nil {
		return nil, err
	}
	tx.RelyOn(f.Path(), recordPath(f.ID))
	if reflect.DeepEqual(r, f.record) {
		return reply, nil
	}
	r.Path = f.Path()
	tx.Describe("Describe " + f.Path())
	return reply, core.PutYAML(tx, recordPath(f.ID), &r)
}

// resize records a side's length if that is given and is not the one shown already.
func resize(recorded *int, shown int, given *int) error {
	if given != nil && *given < 1 {
		return fault.New(fault.Validation, "width and height must be at least 1. Leave them out to keep them.")
	}
	if given != nil && *given != shown {
		*recorded = *given
	}
	return nil
}

// Remove deletes a file and its record, whatever uses it.
func (f *File) Remove(tx *core.Tx) (core.Reply[Deleted], error) {
	tx.Describe("Delete " + f.Path())
	return core.Returns(Deleted{true, f.StorageKey, true}), cmp.Or(tx.Remove(f.Path()), tx.Remove(recordPath(f.ID)))
}
