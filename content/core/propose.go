package core

import (
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
)

// NewChange, given for a change, makes a write open one of its own. A read takes it for the live branch.
const NewChange = "new"

// maxOpenChanges is how many changes one principal may ask to have open.
const maxOpenChanges = 100

// Propose sends the write to a change, even if its caller writes directly.
func (tx *Tx) Propose() { tx.reviewed = true }

// RequireRoomForChange returns a fault if a principal may open no further change.
func (s *Site) RequireRoomForChange(principal string) error {
	open := 0
	for branch := range s.published.Load().branches {
		if strings.HasPrefix(branch, ChangesFolder+principal+"/") {
			open++
		}
	}
	if open >= maxOpenChanges {
		return fault.New(fault.Conflict, "You have %d changes open, which is the limit. Close one with change_close, or wait for reviews.", open)
	}
	return nil
}
