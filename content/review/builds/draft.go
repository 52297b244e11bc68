package builds

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
)

// Draft returns the subject that is a view with one entry's draft published.
func (s *Service) Draft(v *core.View, e *snapshot.Entry) Subject {
	allowed, _ := s.allowedDrafts.Load(e.ID)
	return Subject{View: v, draft: e.ID, draftAllowed: allowed == e.Rev(), Publish: func(tx *core.Tx) error {
		// Whoever may read a draft may see it built, even if another has it open or must publish it.
		tx.Caller = access.Owner("Galley", true)
		var in entries.PublishInput
		in.Target, in.OverrideLock = entries.Target{Collection: e.Collection, ID: e.ID}, true
		_, err := entries.Publish(tx, in)
		return err
	}}
}

// AllowDraft lets an entry's draft be built as it is now, whatever code it holds, until the server stops.
func (s *Service) AllowDraft(e *snapshot.Entry) { s.allowedDrafts.Store(e.ID, e.Rev()) }
