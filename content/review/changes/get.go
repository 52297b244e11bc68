package changes

import (
	"context"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// maxDiffBytes is how much of a diff one call returns.
	maxDiffBytes = 64 << 10
	// maxListed is how many items, findings or pieces of code one call lists.
	maxListed = 200
)

// GetInput names a change, and the part of its diff to read.
type GetInput struct {
	Target     `json:",embed"`
	DiffOffset int `json:"diffOffset,omitzero" min:"0"`
}

// Detail is all that is known of a change. One that has ended has no items or diff.
type Detail struct {
	Change  Info   `json:"change"`
	Summary string `json:"summary,omitzero"`
	Notice  string `json:"notice,omitzero"`
	Items   []Item `json:"items,omitempty"`
	// ItemCount also counts the items that are not listed.
	ItemCount      int              `json:"itemCount"`
	Diff           string           `json:"diff"`
	NextDiffOffset int              `json:"nextDiffOffset,omitzero"`
	Conflicts      []core.Conflict  `json:"conflicts,omitempty" doc:"Settle these with change_sync."`
	Findings       []check.Finding  `json:"findings,omitempty" doc:"Any but warnings keep the change from being merged."`
	Held           []buildcode.Code `json:"held,omitempty" doc:"Code that a person must allow before the change is pushed."`
	Build          builds.Result    `json:"build,omitzero"`
	Review         *forge.Feedback  `json:"review,omitzero"`
	ReviewError    string           `json:"reviewError,omitzero"`
}

// Item is an entry or a file that a change touches.
type Item struct {
	Name   string          `json:"name"`
	Action describe.Action `json:"action"`
	Live   bool            `json:"live" doc:"The merge changes what visitors see of it."`
	Fields []string        `json:"fields,omitempty"`
}

// Get reads a change, with what its reviewers have said.
func (d *Service) Get(ctx context.Context, caller *access.Caller, in GetInput) (Detail, error) {
	r, err := d.find(caller, in.Target)
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{Change: d.info(r.ID), Summary: r.Summary, Notice: r.Notice}
	view := &core.View{Snapshot: d.Site.Live(), Caller: caller}
	if state := detail.Change.State; state == Open || state == Submitted {
		view, err = d.Site.View(caller, string(r.ID))
		if err == nil {
			err = d.addContents(&detail, r, view, in.DiffOffset)
		}
		if err != nil {
			return Detail{}, err
		}
	}
	if d.Remote != nil && in.DiffOffset == 0 {
		detail.Review, err = d.Remote.Feedback(ctx, r)
		if err != nil {
			d.Site.Log.Warn("could not read a pull request", "change", r.ID, "error", err)
			detail.ReviewError = "The forge did not answer, so comments and checks are missing. Try again later."
		} else if review := detail.Review; review != nil {
			review.Comments = slices.DeleteFunc(review.Comments, func(c forge.Comment) bool { return isAboutHidden(view, c) })
		}
	}
	return detail, nil
}

// isAboutHidden reports whether a comment is on content that the caller may not know of.
func isAboutHidden(v *core.View, c forge.Comment) bool {
	return c.Path != "" && core.KindOf(v.Snapshot, c.Path) != "" && !v.MayKnowOf(c.Path)
}

func (d *Service) addContents(detail *Detail, r ledger.Record, v *core.View, diffOffset int) error {
	items, err := Show(v)
	if err != nil {
		return err
	}
	for _, item := range items[:min(len(items), maxListed)] {
		brief := Item{Name: item.Name, Action: item.Action, Live: item.Live}
		for _, field := range item.Fields {
			if field.Name != "" {
				brief.Fields = append(brief.Fields, field.Name)
			}
		}
		detail.Items = append(detail.Items, brief)
	}
	diff, err := core.DiffOf(v.Main, v.Snapshot, v.MayReadFile)
	if err != nil {
		return err
	}
	detail.Diff = diff[min(diffOffset, len(diff)):]
	if len(detail.Diff) > maxDiffBytes {
		end := strings.LastIndexByte(detail.Diff[:maxDiffBytes], '\n') + 1
		if end == 0 {
			end = len(strings.ToValidUTF8(detail.Diff[:maxDiffBytes], ""))
		}
		detail.Diff, detail.NextDiffOffset = detail.Diff[:end], diffOffset+end
	}
	detail.Change.Head, detail.ItemCount = v.Branch.Head().String(), len(items)
	detail.Conflicts, detail.Findings = v.ShownConflicts(v.Conflicts), d.findings(v)
	detail.Build = d.startBuild(r.ID, v)
	detail.Held, err = d.shownHeld(r, v)
	return err
}

// Held returns the code on a change's branch that waits for a person before it is pushed.
func (d *Service) Held(r ledger.Record, branch *history.State) ([]buildcode.Code, error) {
	if d.Remote == nil || !d.Remote.Holds() {
		return nil, nil
	}
	code, err := buildcode.Added(d.Site.Live(), branch)
	code = slices.DeleteFunc(code, func(c buildcode.Code) bool { return slices.Contains(r.Allowed, c.Digest) })
	return code[:min(len(code), maxListed)], err
}

// Describe returns a change as its pull request presents it, and the commit that this is true of.
func (d *Service) Describe(r ledger.Record) (change describe.Change, head string, err error) {
	v, err := d.Site.View(access.Owner("Galley", true), string(r.ID))
	if err != nil {
		return change, "", err
	}
	change = describe.Change{Title: r.Title, Summary: r.Summary, Author: r.ID.Principal(), Submitted: r.Submitted != "" || r.Direct, MergeAt: r.MergeAt, Checked: true}
	for _, c := range v.Conflicts {
		change.Findings = append(change.Findings, describe.Finding{Path: c.Path, Message: "This change and " + d.Site.Branch + " have both changed " + c.String() + "."})
	}
	for _, f := range d.findings(v) {
		change.Findings = append(change.Findings, describe.Finding{Warning: f.Warning, Path: f.Path, Line: f.Line, Message: f.Message})
	}
	items, err := itemsOf(v)
	for _, item := range items {
		// A forge mails the description out, and keeps it when history is purged.
		if kind := core.KindOf(v.Snapshot, item.Path); kind == core.DocumentKind || kind == core.ObjectKind {
			item.Fields = nil
		}
		change.Items = append(change.Items, item.Item)
	}
	return change, v.Branch.Head().String(), err
}
