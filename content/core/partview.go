package core

import "github.com/galley-cms/galley/repo/history"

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
