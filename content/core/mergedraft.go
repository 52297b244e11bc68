package core

import (
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// draft merges two versions of one entry's draft.
func (m *FileMerge) draft(path string, base, change, live history.Version) (history.Version, error) {
	start, startErr := snapshot.ParseEnvelope(string(base.Data))
	ours, ourErr := snapshot.ParseEnvelope(string(change.Data))
	theirs, theirErr := snapshot.ParseEnvelope(string(live.Data))
	switch {
	case !change.Exists && startErr == nil && theirErr == nil:
		return editsSince(start, theirs)
	case !live.Exists && startErr == nil && ourErr == nil:
		return editsSince(start, ours)
	case ourErr != nil || theirErr != nil:
		return m.whole(path, change, live), nil
	case startErr != nil: // both began a draft
		start = &snapshot.Envelope{Text: ours.Base, Base: ours.Base}
	}
	merged := *theirs
	text, err := m.text(path, theirs.Path, start.Text.String(), ours.Text.String(), theirs.Text.String())
	if err != nil {
		return history.Version{}, err
	}
	merged.Text = codec.TextOf(text)
	if !ours.Base.Equal(start.Base) && theirs.Base.Equal(start.Base) {
		merged.Base = ours.Base
	}
	if renames(start, ours) && (!renames(start, theirs) || !renames(ours, theirs) || !m.note(path, "(slug)", ours.MoveTo, theirs.MoveTo)) {
		merged.MoveTo, merged.Slug = ours.MoveTo, ours.Slug
	}
	return encoded(&merged)
}

func renames(from, to *snapshot.Envelope) bool {
	return from.MoveTo != to.MoveTo || from.Slug != to.Slug
}

// editsSince returns what is left of a draft that one side has worked on while
// the other published or discarded it: the further edits alone. What was
// discarded thus stays discarded.
func editsSince(start, draft *snapshot.Envelope) (history.Version, error) {
	left := *draft
	left.Base, left.HasBase = start.Text, true
	if !renames(start, draft) {
		left.MoveTo, left.Slug = "", ""
	}
	return encoded(&left)
}

func encoded(draft *snapshot.Envelope) (history.Version, error) {
	text, err := draft.Encode()
	return version([]byte(text)), err
}
