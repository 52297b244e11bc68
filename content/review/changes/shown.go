package changes

import (
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

// findings returns what the change would make wrong, errors first, as far as the caller may know.
func (s *Service) findings(v *core.View) []check.Finding {
	found := slices.Clone(s.analysisOf(v).findings())
	found = append(check.Errors(found), slices.DeleteFunc(found, func(f check.Finding) bool { return !f.Warning })...)
	found = found[:min(len(found), maxListed)]
	for i := range found {
		f := &found[i]
		visible := v.VisibilityOf(f.Path)
		if !visible.Fields.All() {
			f.Line, f.Message = 0, "There is a fault in this file, which you may not read."
		}
		if !visible.Named {
			f.Path = core.Withheld
		}
	}
	return found
}

// shownHeld is [Service.Held] as far as the caller may know.
func (s *Service) shownHeld(r ledger.Record, v *core.View) ([]buildcode.Code, error) {
	held, err := s.Held(r, v.Branch)
	for i := range held {
		visible := v.VisibilityOf(held[i].Path)
		if !visible.Fields.All() {
			held[i].Excerpt = core.Withheld
		}
		if !visible.Named {
			held[i].Path = core.Withheld
		}
	}
	return held, err
}

// requireAllReadable keeps a person from vouching for a change with files that are hidden from them.
func requireAllReadable(v *core.View, toDo string) error {
	for _, file := range history.Changed(v.Main.State, v.State) {
		if v.Main.State.Visible(file) != v.State.Visible(file) && !v.MayKnowOf(file) {
			return fault.New(fault.InsufficientPermissions,
				"The change %s has files that you may not read, such as a component's code. Ask an admin to %s it.", v.Change.ID, toDo)
		}
	}
	return nil
}
