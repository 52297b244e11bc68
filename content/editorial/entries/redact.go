package entries

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// redact fits an item to its caller and branch. A token that may only
// write gets no values, or any write would serve it as a read. Behind a
// protected live branch, what the site shows is what that branch has.
func (p presenter) redact(e *snapshot.Entry, item Item) Item {
	if !p.Caller.HasScope(access.ContentRead) {
		item.Data, item.Aside, item.Heading = value.Object{}, Aside{}, ""
	}
	if !p.AwaitsMerge() {
		return item
	}
	onMain := p.Main.Entry(e.ID)
	item.Status = p.StatusOf(e)
	if item.Status != e.Status || !showAlike(onMain, e) {
		item.StatusAfterMerge, item.PublishedAt, item.LiveRevisionID = e.Status, nil, nil
		if item.Status == snapshot.StatusPublished {
			item.PublishedAt = core.TimeOrNull(publishedAt(p.Main.Collection(onMain.Collection), onMain))
			item.LiveRevisionID = committedRevisionID(onMain, onMain.FileRevision())
		}
	}
	return item
}

// showAlike reports whether the site shows the same of an entry, which may be nil, and of another version of it.
func showAlike(other, e *snapshot.Entry) bool {
	if other == nil || other.Live() == nil {
		return e.Live() == nil
	}
	return e.Live() != nil && e.Live().SameSource(other.Live())
}

// liveData returns the values that the site shows, or nil if they are those of the item.
func (p presenter) liveData(e *snapshot.Entry) value.Object {
	shown := e
	if p.AwaitsMerge() {
		shown = p.Main.Entry(e.ID)
	}
	if shown == nil || shown.Live() == nil || e.Draft == nil && showAlike(shown, e) || !p.SeesDrafts() || !p.Caller.HasScope(access.ContentRead) {
		return nil
	}
	return p.data(e, shown.Live())
}
