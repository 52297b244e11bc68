package console

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/changes"
)

// inboxSection is the changes that wait for one thing.
type inboxSection struct {
	WaitsFor     changes.Wait
	Label, Badge string
	Tone         string
	Changes      []changes.Info
}

func showInbox(v *request) error {
	if err := v.requireChanges(); err != nil {
		return err
	}
	if id := core.ChangeNamed(v.Person, v.Query("open")); id != "" { // an id has a slash, which a button's address would escape
		author, number := id.Split()
		http.Redirect(v.w, v.r, link("review", author, strconv.Itoa(number)), http.StatusFound)
		return nil
	}
	in := changes.ListInput{All: v.Query("all") != "", Unpushed: true, Paging: core.Paging{Limit: 100, Cursor: v.Query("cursor")}}
	page, err := v.Changes.List(v.ctx, v.Person, in)
	if err != nil {
		return err
	}
	slices.SortStableFunc(page.Items, func(a, b changes.Info) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	sections := []inboxSection{
		{WaitsFor: changes.ForReviewer, Label: "Waiting for a reviewer", Badge: "Ready for review", Tone: "warn"},
		{WaitsFor: changes.ForConflict, Label: "Waiting for a conflict to be settled", Badge: "Conflict", Tone: "bad"},
		{WaitsFor: changes.ForBuild, Label: "Waiting for a failed build to be mended", Badge: "Build failed", Tone: "bad"},
		{WaitsFor: changes.ForRemote, Label: "Waiting for the remote", Badge: "Waits for the remote", Tone: "warn"},
		{WaitsFor: changes.ForAgent, Label: "Waiting for the agent", Badge: "With its author"},
		{WaitsFor: changes.ForTime, Label: "Waiting for their time", Badge: "Approved", Tone: "good"},
		{Label: "Merged and closed"},
	}
	for _, change := range page.Items {
		at := slices.IndexFunc(sections, func(s inboxSection) bool { return s.WaitsFor == change.WaitsFor })
		sections[at].Changes = append(sections[at].Changes, change)
	}
	return v.render("inbox", "Review", struct {
		*request
		Sections []inboxSection
		Next     string
	}{v, slices.DeleteFunc(sections, func(s inboxSection) bool { return s.Changes == nil }), page.NextCursor})
}

// requireChanges asks of the pages that read changes what change_get asks of its callers.
func (v *request) requireChanges() error {
	if v.May("change_get") {
		return nil
	}
	return fault.New(fault.InsufficientPermissions, "Your role has no changes to review.")
}
