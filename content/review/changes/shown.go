package changes

import (
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
	"slices"
)

// Shown is an item of a change with its values before and after.
type Shown struct {
	describe.Item
	// Path is the file, or the entry's.
	Path string
	// IsFile is set for what is no entry. Its Name is then a path.
	IsFile bool
	// Withheld says that the caller may not read the values.
	Withheld bool
}

// Show lists what merging the view's change would do, as far as its caller may
// know. What they may not know of is there without a name.
func Show(v *core.View) ([]Shown, error) {
	items, err := itemsOf(v)
	for i := range items {
		item := &items[i]
		visible := v.VisibilityOf(item.Path)
		item.Withheld = !visible.Fields.All()
		if item.Withheld {
			item.Title, item.Note, item.Fields = "", "", nil
		}
		if !visible.Named {
			item.Name, item.From, item.Path = core.Withheld, "", ""
		}
	}
	return items, err
}

// findings returns what the change would make wrong, errors first, as far as the caller may know.
func (d *Service) findings(v *core.View) []check.Finding {
	found := d.Checker.Introduced(v.Main, v.Snapshot)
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
func (d *Service) shownHeld(r ledger.Record, v *core.View) ([]buildcode.Code, error) {
	held, err := d.Held(r, v.Branch)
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

// requireSight keeps a person from vouching for a change with files that are hidden from them.
func requireSight(v *core.View, toDo string) error {
	for _, file := range history.Changed(v.Main.State, v.State) {
		if v.Main.State.Visible(file) != v.State.Visible(file) && !v.MayKnowOf(file) {
			return fault.New(fault.InsufficientPermissions, "The change %s has files that you may not read, such as a component's code. Ask an admin to %s it.", v.Change.ID, toDo)
		}
	}
	return nil
}
