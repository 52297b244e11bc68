package core

import (
	"time"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
)

// Projection is what one caller sees of an entry. To a caller who reads no drafts,
// nothing in it tells whether one is pending.
type Projection struct {
	// Text is the pending draft if they may read it, and else the live text. It may be nil.
	Text *codec.Document
	// HasDraft is set if Text is not what the site shows.
	HasDraft bool

	UpdatedAt, ScheduledAt time.Time
	Version                int
	// Clashes are the values that both the draft and the live text have changed.
	Clashes []codec.Clash

	entry    *snapshot.Entry
	liveOnly bool
}

// Project is the one rule for which side of an entry a caller gets.
func (v *View) Project(e *snapshot.Entry) Projection {
	switch {
	case v.SeesDrafts():
		return Projection{
			Text: e.Working, HasDraft: e.Draft != nil || e.Live() == nil, Clashes: e.Clashes(),
			UpdatedAt: e.UpdatedAt, ScheduledAt: e.Record.ScheduledAt, Version: e.Version, entry: e,
		}
	case e.Live() == nil:
		return Projection{UpdatedAt: e.UpdatedAt, Version: e.Version, entry: e}
	}
	return Projection{Text: e.Live(), UpdatedAt: e.LiveUpdatedAt(), Version: e.LiveVersion(), entry: e, liveOnly: true}
}

// Rev is the token for a write to what was seen.
func (p Projection) Rev() string {
	if p.liveOnly {
		return p.entry.LiveRev()
	}
	return p.entry.Rev()
}

// Shows reports whether the caller may know of an entry, which may be nil, outside the trash.
func (v *View) Shows(e *snapshot.Entry) bool {
	return e != nil && e.Trashed == nil && (e.Live() != nil || v.SeesDrafts())
}
