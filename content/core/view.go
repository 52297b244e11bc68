package core

import (
	"cmp"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// View is the site as one caller sees it at one moment: the live branch, with
// the edits of the caller's change on top if there is one.
type View struct {
	*snapshot.Snapshot
	Site   *Site
	Caller *access.Caller
	// Main is the live branch alone. Owners are read from it.
	Main *snapshot.Snapshot
	// Change is nil unless the view is that of a change.
	Change *Change
	// IsProposing is set if the caller has asked for a [NewChange].
	IsProposing bool
	// Branch is the change's own branch, which may lag behind Main.
	Branch *history.State
	// Conflicts are what the change and the live branch disagree on. The view
	// shows the change's side.
	Conflicts []Conflict
}

// View returns what caller sees. change names one of the caller's changes; ""
// is the live branch for a caller who writes to it, and the current change of any other.
func (s *Site) View(caller *access.Caller, change string) (*View, error) {
	v, err := s.viewAt(s.published.Load(), caller, change)
	if err == nil && !v.SeesDrafts() { // nor hand edits
		v.Snapshot, v.Main = v.Committed(), v.Main.Committed()
	}
	return v, err
}

func (s *Site) viewAt(at *moment, caller *access.Caller, name string) (*View, error) {
	if err := RequireFormat(at.live); err != nil {
		return nil, err
	}
	id, err := s.findChange(at, caller, name)
	if err != nil {
		return nil, err
	}
	v, err := s.viewOf(at, caller, id)
	if err == nil {
		v.IsProposing = name == NewChange
	}
	return v, err
}

// viewOf takes "" for the live branch.
func (s *Site) viewOf(at *moment, caller *access.Caller, id ledger.ID) (*View, error) {
	v := &View{Snapshot: at.live, Site: s, Caller: caller, Main: at.live}
	if id == "" {
		return v, nil
	}
	record, _ := s.Ledger.Get(id)
	v.Change, v.Branch = ChangeOf(record), at.branches[BranchOf(id)]
	merged, err := s.views.of(v.Change.Branch, at.live, v.Branch)
	if err != nil {
		return nil, err
	}
	v.Snapshot, v.Conflicts = merged.snapshot, merged.conflicts
	return v, nil
}

// SeesDrafts reports whether the caller may read what is not published.
func (v *View) SeesDrafts() bool { return v.Caller.Has(access.Contributor) }

// NeedCollection returns a collection, or a fault with the given code that lists the others.
func (v *View) NeedCollection(slug string, code fault.Code) (*schema.Collection, error) {
	if c := v.Collection(slug); c != nil {
		return c, nil
	}
	if problem := v.Broken[config.CollectionPath(slug)]; problem != nil {
		return nil, problem.Fault()
	}
	slugs := make([]string, len(v.Collections))
	for i, c := range v.Collections {
		slugs[i] = c.Slug
	}
	return nil, fault.New(code, "No collection %q. The site has: %s.", slug, cmp.Or(strings.Join(slugs, ", "), "none yet"))
}

// WithBranch returns the view as it would be if the change's branch were another, such as a part of it.
func (v *View) WithBranch(branch *history.State) (*View, error) {
	merged, err := new(changeViews).of(v.Change.Branch, v.Main, branch)
	if err != nil {
		return nil, err
	}
	part := *v
	part.Snapshot, part.Branch, part.Conflicts = merged.snapshot, branch, merged.conflicts
	return &part, nil
}
