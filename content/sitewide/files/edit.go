package files

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/format/svg"
	"github.com/galley-cms/galley/repo/odb"
)

// EditInput is one of three things to do to a file.
type EditInput struct {
	Path                 string            `json:"path" min:"1" max:"1024"`
	Edits                []entries.Passage `json:"edits,omitzero" min:"1" max:"1000" doc:"Applied in order; all or none."`
	Text                 *string           `json:"text,omitzero" doc:"Instead of edits: the whole file, which is made if it is new."`
	Remove               bool              `json:"remove,omitzero" doc:"Instead: delete the file. A page goes to the trash."`
	Status               snapshot.Status   `json:"status,omitzero" enum:"draft,published" doc:"For a page. By default published on a change, else draft."`
	entries.LockOverride `json:",embed"`
}

// Edited says what comes next for a file that was written.
type Edited struct {
	Path       string                `json:"path"`
	URL        string                `json:"url,omitzero"`
	Draft      bool                  `json:"draft,omitzero" doc:"The edit waits in a draft."`
	Removed    bool                  `json:"removed,omitzero"`
	Held       string                `json:"held,omitzero" doc:"Set if the edit is more than plain data."`
	Navigation *navigation.Gap       `json:"navigation,omitzero" doc:"Set if the navigation does not reach a new page."`
	DeadLinks  []navigation.DeadLink `json:"deadLinks,omitzero" doc:"Links that the edit added to the navigation, and that lead to no published page."`
}

// Edit changes a page, with all the checks of its other tools, or one of the site's own files.
func Edit(tx *core.Tx, in EditInput) (core.Reply[Edited], error) {
	asked := []bool{in.Edits != nil, in.Text != nil, in.Remove}
	if len(slices.DeleteFunc(asked, func(is bool) bool { return !is })) != 1 {
		return nil, fault.New(fault.Validation, "Pass one of edits, text and remove.")
	}
	in.Path = clean(in.Path)
	c, _ := tx.Router.Route(in.Path)
	isThere := entryAt(&tx.View, in.Path) != nil
	switch {
	case isThere && in.Remove:
		_, err := entries.Delete(tx, entries.DeleteInput{Target: entries.Target{ID: in.Path}, LockOverride: in.LockOverride})
		return core.Returns(Edited{Path: in.Path, Removed: true}), err
	case isThere, c != nil && in.Text != nil:
		return in.editPage(tx, !isThere)
	case core.IsSiteFile(tx.Snapshot, in.Path) && tx.MayReadFile(in.Path):
		return in.editSiteFile(tx)
	}
	return nil, outOfReach(&tx.View, in.Path)
}

// applyTo lets passages with LF line ends stand for those of a file that has CRLF.
func (in EditInput) applyTo(source string) (text string, err error) {
	if in.Text != nil {
		return *in.Text, nil
	}
	toCRLF := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace
	text = source
	for i, edit := range in.Edits {
		isSpelledWithLF := strings.Contains(strings.ReplaceAll(edit.Find, "\r\n", ""), "\n") && strings.Contains(text, edit.Find)
		if strings.Contains(source, "\r\n") && (!isSpelledWithLF || strings.Contains(text, toCRLF(edit.Find))) {
			edit.Find, edit.Replace = toCRLF(edit.Find), toCRLF(edit.Replace)
		}
		text, err = edit.ApplyTo(text, in.Path, i+1)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

func (in EditInput) editPage(tx *core.Tx, isNew bool) (core.Reply[Edited], error) {
	write := entries.EditSource
	if isNew {
		write = entries.CreateSource
	}
	id, err := write(tx, entries.SourceEdit{Path: in.Path, Edit: in.applyTo, Status: in.Status, LockOverride: in.LockOverride})
	return func(v *core.View) (Edited, error) {
		e := v.Entry(id)
		if e == nil {
			return Edited{}, outOfReach(v, in.Path)
		}
		out := Edited{Path: e.Path, Draft: v.Project(e).HasDraft}
		if isNew {
			out.URL, out.Navigation = entries.URL(v.Snapshot, e), navigation.GapFor(v, e)
		}
		return out, nil
	}, err
}

func (in EditInput) editSiteFile(tx *core.Tx) (core.Reply[Edited], error) {
	before, exists, err := in.open(tx)
	if err != nil {
		return nil, err
	}
	after, verb := "", "Remove "
	if in.Remove {
		err = tx.Remove(in.Path)
	} else {
		verb = "Edit "
		after, err = in.write(tx, before)
	}
	if err != nil {
		return nil, err
	}
	if !exists {
		verb = "Add "
	}
	tx.Describe(verb + in.Path)
	comesOrGoes := (in.Remove || !exists) && before+after == "" && sitefiles.IsActive(tx.Generator, in.Path)
	isHeld := comesOrGoes || sitefiles.ChangesCode(tx.Generator, in.Path, before, after)
	if isHeld {
		tx.Propose()
	}
	was := tx.Snapshot
	return func(v *core.View) (Edited, error) {
		out := Edited{Path: in.Path, Removed: in.Remove, DeadLinks: navigation.NewDeadLinks(was, v.Snapshot, in.Path)}
		if isHeld && v.Change != nil {
			out.Held = "This edit changes code or settings, and not only navigation, so it waits in the change " + v.Change.ID +
				". Pass that as change to your next calls, and to change_submit. A person has to allow it before it is built or pushed."
		}
		return out, nil
	}, nil
}

// open checks that the caller may write the file, and reads it.
func (in EditInput) open(tx *core.Tx) (source string, exists bool, err error) {
	tx.RelyOn(in.Path)
	err = tx.Caller.RequireRole(access.Editor, "edit the site's own files")
	if core.KindOf(tx.Snapshot, in.Path) == core.SettingsKind {
		err = cmp.Or(tx.Caller.RequireScope(access.SettingsManage), tx.Caller.RequireRole(access.Admin, "edit the site's settings"))
	}
	exists = tx.State.Latest(in.Path).Exists()
	switch {
	case err != nil:
		return "", false, err
	case !exists && in.Text == nil:
		return "", false, fault.New(fault.NotFound, "There is no file %s. Pass text to make it.", in.Path)
	case !exists:
		return "", false, nil
	case !odb.IsFile(tx.State.Visible(in.Path).Mode):
		return "", false, fault.New(fault.Validation, "%s is a link or a submodule, which no tool changes.", in.Path)
	}
	source, err = readSiteFile(&tx.View, in.Path)
	return source, true, err
}

func (in EditInput) write(tx *core.Tx, before string) (after string, err error) {
	after, err = in.applyTo(before)
	if err != nil {
		return "", err
	}
	if err := tx.Put(in.Path, after); err != nil {
		return "", err
	}
	err = literal.Check(in.Path, after)
	if strings.EqualFold(path.Ext(in.Path), ".svg") {
		err = svg.Check(after)
	}
	if err != nil {
		return "", fault.New(fault.Validation, "Nothing was written, because the file would not be sound: %s.",
			snapshot.ProblemIn(in.Path, err))
	}
	return after, nil
}
