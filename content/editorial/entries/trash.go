package entries

import (
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

// DeleteInput names the entry to delete.
type DeleteInput struct {
	Target       `json:",embed"`
	LockOverride `json:",embed"`
}

// Deleted says which entry was deleted.
type Deleted struct {
	Deleted bool   `json:"deleted"`
	ID      string `json:"id"`
}

// Delete moves an entry, with its pending draft, to the trash. Its slug stays reserved.
func Delete(tx *core.Tx, in DeleteInput) (core.Reply[Deleted], error) {
	e, err := open(tx, in.Target, Guard{LockOverride: in.LockOverride}, access.Author, "delete")
	if err != nil {
		return nil, err
	}
	e.draft, e.file, e.staged, e.deletedAt, e.record.ScheduledAt = e.working(), nil, nil, tx.Now, time.Time{}
	e.describe("Trash")
	return core.Returns(Deleted{true, e.id}), e.store()
}

// RestoreInput names the entry to take out of the trash.
type RestoreInput struct {
	Target `json:",embed"`
	Format `json:",embed"`
}

// Restored is an entry that has left the trash.
type Restored struct {
	Restored bool `json:"restored"`
	Result   `json:",embed"`
}

// Restore takes an entry out of the trash, as a draft.
func Restore(tx *core.Tx, in RestoreInput) (core.Reply[Restored], error) {
	old, err := find(&tx.View, in.Target, inTrash)
	if err != nil {
		if untrashed, _ := Find(&tx.View, in.Target); untrashed != nil && old == nil {
			err = fault.New(fault.Conflict, "%s is not in the trash.", untrashed.Name())
		}
		return nil, err
	}
	if err := requireRights(&tx.View, old, access.Author, "restore"); err != nil {
		return nil, err
	}
	e := begin(tx, old)
	e.deletedAt = time.Time{}
	tx.NoteRestored(e.id, e.path)
	e.describe("Restore")
	return func(v *core.View) (Restored, error) {
		result, err := resultFor(e.id, in.Format)(v)
		return Restored{true, result}, err
	}, e.store()
}

// DeletePermanently removes a trashed entry from the tree. Git history still holds it.
func DeletePermanently(tx *core.Tx, in Target) (core.Reply[Deleted], error) {
	old, err := find(&tx.View, in, inTrash)
	if fault.Is(err, fault.NotFound) && tx.Collection(in.Collection) != nil {
		err = fault.New(fault.NotFound, "No entry %q in the trash of %s. Move it there with content_delete first.", in.ID, in.Collection)
	}
	if err != nil {
		return nil, err
	}
	tx.Describe("Delete " + old.Name() + " for good")
	return core.Returns(Deleted{true, old.ID}), Erase(tx, old)
}
