// Package changes is the life of a change: started, submitted, brought up to
// date, and merged or closed.
package changes

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Service handles the changes of one site. Its methods are safe on any goroutine.
type Service struct {
	Site    *core.Site
	Checker *check.Checker
	// Remote is nil unless changes are pushed somewhere. Set it before the site is served.
	Remote Remote
	// Builds is nil where nothing is built, as on a replica. Set it before the site is served.
	Builds Builder

	// ending makes a branch and its record start and end as one step.
	ending sync.Mutex
	// analyses holds an *analysis for each change, by its id as a string.
	analyses sync.Map
	lastPast atomic.Pointer[past]
}

// Remote is the place where people review changes.
type Remote interface {
	// Offer brings a change's remote branch and pull request up to date, and
	// returns when that is done or has taken too long.
	Offer(ctx context.Context, id ledger.ID) error
	// Holds reports whether code waits for a person before it is pushed.
	Holds() bool
	// Lacks reports whether a commit of the live branch has yet to be pushed.
	Lacks(commit string) bool
	// IsTroubled reports whether the last attempt to get in step failed.
	IsTroubled() bool
	// Feedback returns nil for a change without a pull request.
	Feedback(ctx context.Context, r ledger.Record) (*forge.Feedback, error)
	// Obstacle says in a sentence what keeps head from merging by itself at the record's MergeAt:
	// it takes an approval, here or there, no request for changes, and every check read and passed.
	Obstacle(ctx context.Context, r ledger.Record, head string) (string, error)
	// Merge asks the forge to merge head, and returns once the live branch has it.
	Merge(ctx context.Context, id ledger.ID, head string) error
}

// Target names a change by its id or number; left out, it is the caller's newest.
type Target struct {
	Change string `json:"change,omitzero"`
}

// find returns the change that target names, open or not.
func (s *Service) find(caller *access.Caller, target Target) (ledger.Record, error) {
	id := s.Site.LastChange(caller.Name)
	if target.Change != "" {
		id = core.ChangeNamed(caller, target.Change)
	}
	record, found := s.Site.Ledger.Get(id)
	switch {
	case found || s.Site.Branches()[core.BranchOf(id)] != nil:
		return record, nil
	case target.Change == "":
		return record, fault.New(fault.NotFound, "You have no change yet. A reviewed write or change_start opens one.")
	}
	return record, fault.New(fault.NotFound, "You have no change %q. See change_list.", target.Change)
}

// findOpen returns the view of an open change that the caller is about to act on.
func (s *Service) findOpen(caller *access.Caller, target Target) (ledger.ID, *core.View, error) {
	if err := s.Site.RequireWriter(); err != nil {
		return "", nil, err
	}
	record, err := s.find(caller, target)
	if err != nil {
		return "", nil, err
	}
	if s.Site.OpenBranch(record.ID) == nil {
		return "", nil, hasEnded(record.ID)
	}
	view, err := s.Site.View(caller, string(record.ID))
	return record.ID, view, err
}

func hasEnded(id ledger.ID) error {
	return fault.New(fault.Conflict, "The change %s is already merged or closed. The next write opens a new one.", id)
}

// requirePerson keeps agents from merging and approving.
func requirePerson(caller *access.Caller, toDo string) error {
	if core.Reviews(caller) {
		return nil
	}
	return fault.New(fault.InsufficientPermissions,
		"Only a person who is an editor may %s a change. Ask for that with change_submit.", toDo)
}
