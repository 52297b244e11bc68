package entries

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// UpdateInput is a change to an entry. What it leaves out stays as it is.
type UpdateInput struct {
	Target       `json:",embed"`
	Guard        `json:",embed"`
	Data         value.Object         `json:"data,omitzero" doc:"The fields to change; null removes one. Rich text may be Markdown."`
	Slug         string               `json:"slug,omitzero" doc:"A new slug, which moves the file on publishing. A slug or url in the front matter still sets the URL."`
	Status       snapshot.Status      `json:"status,omitzero" enum:"draft,published" doc:"Publish or unpublish in the same commit."`
	PublishedAt  value.Opt[Timestamp] `json:"publishedAt,omitzero"`
	AsideInput   `json:",embed"`
	BlockOptions `json:",embed"`
	Format       `json:",embed"`
}

// Update changes an entry. A live one gets a draft, unless its collection stages nothing.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Result], error) {
	e, err := openToUpdate(tx, in.Target, in.Guard, in.Status)
	if err != nil {
		return nil, err
	}
	return resultFor(e.id, in.Format), e.update(in)
}

func openToUpdate(tx *core.Tx, target Target, guard Guard, status snapshot.Status) (*editing, error) {
	if status != "" {
		return open(tx, target, guard, access.Author, "publish or unpublish")
	}
	return open(tx, target, guard, access.Contributor, "update")
}

func (e *editing) update(in UpdateInput) error {
	if err := e.changePublishedAt(in.PublishedAt); err != nil {
		return err
	}
	doc, err := e.withData(e.working(), in.Data, in.AsideInput, nil, in.BlockOptions)
	if err != nil {
		return err
	}
	return e.updateTo(doc, in)
}

// updateTo goes on from the text that in.Data gives.
func (e *editing) updateTo(doc *codec.Document, in UpdateInput) error {
	changed, day := changedFields(e.collection, e.working(), doc), e.placer().changedDay(e.working(), doc)
	if err := e.setText(doc); err != nil {
		return err
	}
	e.noteCleared(in.Data)
	if in.Slug != "" || day != "" {
		if in.Slug != "" && in.Slug != e.place.Slug {
			changed = append(changed, "slug")
		}
		if err := e.rename(in.Slug, day); err != nil {
			return err
		}
	}
	switch in.Status {
	case snapshot.StatusPublished:
		return e.publishAndStore()
	case snapshot.StatusDraft:
		if err := e.unpublish(); err != nil {
			return err
		}
	}
	if e.old.Live() != nil && !e.isLive() {
		e.describe("Unpublish", changed...)
	} else {
		e.describe("Update", changed...)
	}
	return e.store()
}
