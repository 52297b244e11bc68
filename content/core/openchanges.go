package core

import "github.com/galley-cms/galley/content/core/snapshot"

// OtherChanges returns, by id, the site as each open change but the view's own would leave it.
// It checks no rights: it is for guards, which show of a change only what the caller may know.
func (v *View) OtherChanges() (map[string]*snapshot.Snapshot, error) {
	at, sites := v.Site.published.Load(), map[string]*snapshot.Snapshot{}
	for branch := range at.branches {
		id := ChangeOn(branch)
		if id == "" || v.Change != nil && v.Change.ID == string(id) || v.Site.openBranch(at, id) == nil {
			continue
		}
		view, err := v.Site.viewOf(at, v.Caller, id)
		if err != nil {
			return nil, err
		}
		sites[string(id)] = view.Snapshot
	}
	return sites, nil
}
