package core

import "github.com/galley-cms/galley/content/core/snapshot"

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
