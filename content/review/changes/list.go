package changes

import (
	"cmp"
	"context"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
)

// State is how far a change has come.
type State string

// The states.
const (
	Open      State = "open"
	Submitted State = "submitted"
	Merged          = State(ledger.Merged)
	Closed          = State(ledger.Closed)
)

// Info is a change in brief.
type Info struct {
	ID           string         `json:"id"`
	Branch       string         `json:"branch"`
	URL          *string        `json:"url"`
	Title        string         `json:"title"`
	State        State          `json:"state" enum:"open,submitted,merged,closed"`
	Head         string         `json:"head"`
	UpdatedAt    core.Time      `json:"updatedAt"`
	MergeAt      *core.Time     `json:"mergeAt,omitzero"`
	ApprovedBy   string         `json:"approvedBy,omitzero"`
	Review       ledger.Verdict `json:"review" enum:"none,changes_requested,approved"`
	OpenComments int            `json:"openComments"`
	// WaitsFor and Why are set only where changes are listed or read.
	WaitsFor Wait   `json:"waitsFor,omitzero" enum:"reviewer,agent,conflict,build,remote,time"`
	Why      string `json:"why,omitzero"`
	// App is the OAuth app that opened the change.
	App        string    `json:"app,omitzero"`
	EndedBy    string    `json:"endedBy,omitzero"`
	Reverts    ledger.ID `json:"reverts,omitzero"`
	RevertedIn ledger.ID `json:"revertedIn,omitzero"`
	Blocked    string    `json:"blocked,omitzero" doc:"Why it has not merged although it is due."`
}

// IsOpen reports whether the change has not ended.
func (i Info) IsOpen() bool { return i.State == Open || i.State == Submitted }

// Result is the change that a call acted on.
type Result struct {
	Change Info `json:"change"`
	// Items are the paths of those that it acted on, if that was not the whole change.
	Items  []string `json:"items,omitempty"`
	Notice string   `json:"notice,omitzero"`
}

func (s *Service) info(id ledger.ID) Info {
	r, _ := s.Site.Ledger.Get(id)
	info := Info{
		ID: string(id), Branch: core.BranchOf(id), URL: core.OrNull(r.Pull.URL), Title: r.Title, Head: r.Head,
		UpdatedAt: core.TimeOf(r.EndedAt), MergeAt: core.TimeOrNull(r.MergeAt), OpenComments: r.OpenThreads(),
		App: r.App, EndedBy: r.EndedBy, Reverts: r.Reverts,
	}
	if r.RevertedIn != "" && s.info(r.RevertedIn).State != Closed {
		info.RevertedIn = r.RevertedIn
	}
	branch := s.Site.Branches()[info.Branch]
	if branch != nil {
		info.Head, info.UpdatedAt = branch.Head().String(), core.TimeOf(branch.Time())
	}
	isOpen := s.Site.OpenBranch(id) != nil
	switch {
	case isOpen && r.Submitted != "":
		info.State = Submitted
	case isOpen:
		info.State = Open
	case r.Ending != "":
		info.State = State(r.Ending)
	case branch != nil: // Settle has yet to note it
		info.State = Merged
	default:
		info.State = Closed
	}
	if isOpen && isDue(r, s.Site.Now()) {
		info.Blocked = r.Blocked
	}
	info.Review = r.VerdictOn(info.Head)
	if r.Approval.Head == info.Head {
		info.ApprovedBy = r.Approval.By
	}
	return info
}

// IDs returns the changes that have a record or a branch, by principal and number.
func (s *Service) IDs() []ledger.ID {
	var ids []ledger.ID
	for _, r := range s.Site.Ledger.All() {
		ids = append(ids, r.ID)
	}
	for branch := range s.Site.Branches() {
		if id := core.ChangeOn(branch); id != "" {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, compareIDs)
	return slices.Compact(ids)
}

func compareIDs(a, b ledger.ID) int {
	aName, aNumber := a.Split()
	bName, bNumber := b.Split()
	return cmp.Or(cmp.Compare(aName, bName), cmp.Compare(aNumber, bNumber))
}

// ListInput picks changes.
type ListInput struct {
	All         bool `json:"all,omitzero" doc:"Include merged and closed ones."`
	core.Paging `json:",embed"`
	// Unpushed includes the merged ones that the remote does not have yet.
	Unpushed bool `json:"-"`
}

// Page is one page of changes.
type Page struct {
	Items      []Info `json:"items"`
	NextCursor string `json:"nextCursor,omitzero"`
}

// List returns the caller's changes or, for a reviewer, everyone's.
func (s *Service) List(_ context.Context, caller *access.Caller, in ListInput) (page Page, err error) {
	after, err := core.DecodeCursor[ledger.ID](in.Cursor)
	if err != nil {
		return page, err
	}
	ids := slices.DeleteFunc(s.IDs(), func(id ledger.ID) bool {
		r, _ := s.Site.Ledger.Get(id)
		return compareIDs(id, after) <= 0 || core.ChangeNamed(caller, string(id)) == "" ||
			!in.All && s.Site.OpenBranch(id) == nil && (!in.Unpushed || !s.isUnpushed(r))
	})
	ids, page.NextCursor, err = core.CutPage(ids, in.Size(), func(id ledger.ID) ledger.ID { return id })
	for _, id := range ids {
		page.Items = append(page.Items, s.status(id))
	}
	return page, err
}
