package documents

import (
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

// CreateInput is a new document.
type CreateInput struct {
	In   `json:",embed"`
	Data value.Object `json:"data"`
}

// UpdateInput holds the top-level fields to set.
type UpdateInput struct {
	Ref  `json:",embed"`
	Data value.Object `json:"data"`
}

// Saved is the result of a write.
type Saved struct {
	ID string `json:"id"`
}

// Create stores a document under a new id. Ids sort by time of creation.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Saved], error) {
	c, err := in.find(&tx.View)
	if err != nil {
		return nil, err
	}
	id := uuid.Must(uuid.NewV7()).String() // the system's random source does not fail
	file := c.folder(tx.Snapshot) + "/" + id + ".yaml"
	empty, err := codec.Parse(file, "")
	if err != nil {
		return nil, err
	}
	_, err = c.save(tx, file, empty, codec.Edit{Set: in.Data.Without(c.key)})
	tx.Describe("Create " + c.name + "/" + id)
	return core.Returns(Saved{id}), err
}

// Update sets fields and leaves the others as they are.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Saved], error) {
	return UpdateAndRemove(tx, in, nil)
}

// UpdateAndRemove is Update that also removes top-level fields, which its tool cannot: there null is a value.
func UpdateAndRemove(tx *core.Tx, in UpdateInput, remove []string) (core.Reply[Saved], error) {
	c, err := in.find(&tx.View)
	if err != nil {
		return nil, err
	}
	file, document, err := c.open(&tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	if key, given := in.Data.Get(c.key); given && !value.Equal(key, in.ID) {
		return nil, fault.New(fault.KeyImmutable, "%s. It is the document's id; leave it out of data.", c.key)
	}
	changed, err := c.save(tx, file, document, codec.Edit{Set: in.Data.Without(c.key), Remove: remove})
	tx.Describe("Update " + c.name + "/" + in.ID + ": " + strings.Join(changed, ", "))
	return core.Returns(Saved{in.ID}), err
}

// save splices an edit into a document and returns the names of the fields that it changes.
func (c *collection) save(tx *core.Tx, file string, document *codec.Document, edit codec.Edit) (changed []string, _ error) {
	data := edit.Set
	if at, found := constraint.Unportable("", data); found {
		return nil, fault.New(fault.UnsupportedValue, "%.200s. %s", at, constraint.Portable)
	}
	readable, writable := tx.Caller.Fields(access.DocumentsRead, c.name), tx.Caller.Fields(access.DocumentsWrite, c.name)
	for _, m := range data {
		// A read may be saved back whole. Of a hidden field, that would tell whether a guess is right.
		if old, has := document.Fields.Get(m.Key); has && readable.Has(m.Key) && value.Equal(old, m.Value) {
			continue
		}
		changed = append(changed, m.Key)
	}
	changed = append(changed, edit.Remove...)
	for _, key := range changed {
		if !writable.Has(key) {
			return nil, tx.Caller.Denial(access.DocumentsWrite, c.name, fmt.Sprintf("The grant does not cover the field %.100q; leave it out.", key))
		}
	}
	next, err := document.Apply(edit)
	if err != nil && !readable.All() { // the reason may name a hidden field that shares a YAML anchor
		return nil, fault.New(fault.Validation, "%s cannot take this edit. Ask someone who may read all its fields to make it.", file)
	} else if err != nil {
		return nil, core.Explain(file, err)
	}
	if err := c.validate(next.Fields, readable); err != nil {
		return nil, err
	}
	return changed, tx.Put(file, next.Source())
}

// Delete removes a document, if it is there.
func Delete(tx *core.Tx, in Ref) (core.Reply[struct{}], error) {
	c, err := in.find(&tx.View)
	if err != nil {
		return nil, err
	}
	if r := c.revision(&tx.View, in.ID); r != nil {
		tx.Describe("Delete " + c.name + "/" + in.ID)
		err = tx.Remove(r.Path)
	}
	return core.Returns(struct{}{}), err
}
