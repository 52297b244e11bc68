package core

import (
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// ChangesFolder holds the branches of changes.
	ChangesFolder = "galley/"
	// ClosedFolder keeps the branches of changes that were closed without a merge.
	ClosedFolder = "galley-closed/"
)

// Change is a branch of edits that waits for review.
type Change struct {
	// ID is "<principal>/<number>".
	ID     string `json:"id"`
	Branch string `json:"branch"`
	// URL is where people review the change, once it has such a place.
	URL *string `json:"url"`
	// Review and OpenComments are left out until a reviewer wants something.
	Review       ledger.Verdict `json:"review,omitzero" doc:"Read what reviewers want with change_get, answer with change_comment."`
	OpenComments int            `json:"openComments,omitzero"`
	Notice       string         `json:"notice,omitzero"`
}

// BranchOf returns the branch of a change.
func BranchOf(id ledger.ID) string { return ChangesFolder + string(id) }

// ChangeOn returns the change whose branch has that name, or "".
func ChangeOn(branch string) ledger.ID {
	if id, isOurs := strings.CutPrefix(branch, ChangesFolder); isOurs && ledger.ID(id).Principal() != "" {
		return ledger.ID(id)
	}
	return ""
}

// ChangeOf is how results name a change.
func ChangeOf(r ledger.Record) *Change {
	change := &Change{ID: string(r.ID), Branch: BranchOf(r.ID), URL: OrNull(r.Pull.URL)}
	change.OpenComments, change.Notice = r.OpenThreads(), r.Notice
	if r.VerdictOn("") == ledger.ChangesRequested {
		change.Review = ledger.ChangesRequested
	}
	return change
}

// noticeOnOpening tells the author of a new change why a reviewer closed the one before it, or is "".
func (s *Site) noticeOnOpening(id ledger.ID) string {
	principal, number := id.Split()
	last, _ := s.Ledger.Get(ledger.NewID(principal, number-1))
	if last.CloseReason == "" || last.EndedBy == principal {
		return ""
	}
	return fmt.Sprintf("%s closed %s unmerged, so this is a new change. Their reason: %q", last.EndedBy, last.ID, last.CloseReason)
}

// Reviews reports whether the caller may read and edit other principals'
// changes. A person's token is in an agent's hands, so it may not.
func Reviews(caller *access.Caller) bool {
	return caller.Kind == access.Person && caller.Direct && caller.TokenID == "" && caller.Has(access.Editor)
}

// ChangeNamed reads a change's id, its branch, or the number of one of the
// caller's own. It returns "" unless the caller may know of such a change.
func ChangeNamed(caller *access.Caller, name string) ledger.ID {
	for _, id := range [...]ledger.ID{ledger.ID(name), ChangeOn(name), ledger.ID(caller.Name + "/" + name)} {
		if owner := id.Principal(); owner != "" && (owner == caller.Name || Reviews(caller)) {
			return id
		}
	}
	return ""
}

// LastChange returns a principal's newest change, open or not, or "".
func (s *Site) LastChange(principal string) ledger.ID {
	if n := s.lastNumber(s.published.Load(), principal); n > 0 {
		return ledger.NewID(principal, n)
	}
	return ""
}

func (s *Site) lastNumber(at *moment, principal string) int {
	last, theirs := s.Ledger.Last(principal), ChangesFolder+principal+"/"
	for branch := range at.branches {
		if strings.HasPrefix(branch, theirs) {
			_, n := ChangeOn(branch).Split()
			last = max(last, n)
		}
	}
	return last
}

// nextChange names the change that a principal opens next.
func (s *Site) nextChange(at *moment, principal string) ledger.ID {
	return ledger.NewID(principal, s.lastNumber(at, principal)+1)
}

// openBranch returns the branch of a change that has not ended, or nil. Git
// decides, so a merge shows in the same moment as it does on the live branch.
func (s *Site) openBranch(at *moment, id ledger.ID) *history.State {
	branch := at.branches[BranchOf(id)]
	if branch == nil {
		return nil
	}
	record, _ := s.Ledger.Get(id)
	if head := branch.Head().String(); head == record.Start && record.Ending == "" {
		return branch
	} else if (record.Lingers && head == record.Head) || s.views.landed(BranchOf(id), at.live.State, branch) {
		return nil
	}
	return branch
}

// OpenBranch returns the branch of a change that has not ended, or nil.
func (s *Site) OpenBranch(id ledger.ID) *history.State { return s.openBranch(s.published.Load(), id) }

// findChange returns the open change that a call is about, or "". Only a
// principal's newest change is ever taken unnamed: once that has ended, new
// work must not slip into an older one that is under review.
func (s *Site) findChange(at *moment, caller *access.Caller, name string) (ledger.ID, error) {
	if name == NewChange {
		return "", nil
	}
	if name == "" {
		if s.WritesDirectly(caller) {
			return "", nil
		}
		if id := ledger.NewID(caller.Name, s.lastNumber(at, caller.Name)); s.openBranch(at, id) != nil {
			return id, nil
		}
		return "", nil
	}
	if id := ChangeNamed(caller, name); id != "" && s.openBranch(at, id) != nil {
		return id, nil
	}
	return "", fault.New(fault.NotFound, "You have no open change %q. See change_list, or leave `change` out to use your current one.", name)
}

// reserveNumbers keeps new changes off the numbers that the repository shows to be used.
func (s *Site) reserveNumbers() error {
	closed, err := s.repo.Dir().Branches(ClosedFolder)
	for branch := range closed {
		s.Ledger.Reserve(ledger.ID(strings.TrimPrefix(branch, ClosedFolder)))
	}
	for _, branch := range s.repo.Dir().RemoteBranches() {
		s.Ledger.Reserve(ChangeOn(branch))
	}
	return err
}

// AwaitsMerge reports whether the view is of a change that only the forge can
// merge. Nothing in it is then called published before the live branch has it.
func (v *View) AwaitsMerge() bool { return v.Change != nil && v.Site.Rules().Protected }

// StatusOf returns the status that results give an entry of the view.
func (v *View) StatusOf(e *snapshot.Entry) snapshot.Status {
	if !v.AwaitsMerge() {
		return e.Status
	}
	if onMain := v.Main.Entry(e.ID); onMain != nil {
		return onMain.Status
	}
	return snapshot.StatusDraft
}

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
