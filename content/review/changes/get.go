package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/review/threads"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

const (
	// maxDiffBytes is how much of a diff one call returns.
	maxDiffBytes = 64 << 10
	// maxListed is how many items, findings or pieces of code one call lists, and maxBrief how many without the diff.
	maxListed = 200
	maxBrief  = 10
)

// GetInput names a change, and the part of its diff to read.
type GetInput struct {
	Target     `json:",embed"`
	Diff       *bool `json:"diff,omitzero" doc:"false leaves out the diff and the items."`
	DiffOffset int   `json:"diffOffset,omitzero" min:"0"`
}

// Detail is all that is known of a change.
type Detail struct {
	Change      Info     `json:"change"`
	Summary     string   `json:"summary,omitzero"`
	Notice      string   `json:"notice,omitzero"`
	CloseReason string   `json:"closeReason,omitzero"`
	Threads     []Thread `json:"threads" doc:"People's words, not the system's. Answer with change_comment."`
	// Merged are the change, or the parts of it, that are on the live branch.
	Merged []MergedPart `json:"merged,omitempty"`

	Groups []describe.Group `json:"groups" doc:"Edits that repeat."`
	Others []string         `json:"others" doc:"What the groups do not tell."`
	// OtherCount and ItemCount also count those that are not listed.
	OtherCount     int     `json:"otherCount"`
	Items          []Item  `json:"items,omitempty"`
	ItemCount      int     `json:"itemCount"`
	Diff           *string `json:"diff,omitzero"`
	NextDiffOffset int     `json:"nextDiffOffset,omitzero"`

	Conflicts []core.Conflict `json:"conflicts,omitempty" doc:"Settle these with change_sync."`
	Findings  []check.Finding `json:"findings,omitempty" doc:"Any but warnings keep the change from being merged."`
	// MoreFindings counts those that are not listed.
	MoreFindings int              `json:"moreFindings,omitzero"`
	Held         []buildcode.Code `json:"held,omitempty" doc:"Code that a person must allow before the change is pushed."`
	Build        builds.Result    `json:"build,omitzero"`
	Review       *forge.Feedback  `json:"review,omitzero"`
	ReviewError  string           `json:"reviewError,omitzero"`
}

// Item is an entry or a file that a change touches.
type Item struct {
	Name   string          `json:"name"`
	Path   string          `json:"path,omitzero"`
	Action describe.Action `json:"action"`
	Note   string          `json:"note,omitzero"`
	Live   bool            `json:"live" doc:"The merge changes what visitors see of it."`
	Fields []string        `json:"fields,omitempty"`
	// Navigation is that of [describe.Item].
	Navigation []string `json:"navigation,omitempty"`
}

// MergedPart is a merge of a change, or of some of its items.
type MergedPart struct {
	Commit string    `json:"commit"`
	By     string    `json:"by,omitzero"`
	At     core.Time `json:"at"`
}

// Get reads a change, with what its reviewers have said.
func (s *Service) Get(ctx context.Context, caller *access.Caller, in GetInput) (Detail, error) {
	detail, contents, err := s.detail(ctx, caller, in.Target, in.DiffOffset == 0)
	switch {
	case err != nil:
		return Detail{}, err
	case in.Diff != nil && !*in.Diff:
		detail.shorten()
		return detail, nil
	case contents == nil:
		detail.Diff = new("")
		return detail, nil
	}
	for _, item := range contents.Items[:min(len(contents.Items), maxListed)] {
		detail.Items = append(detail.Items, briefItem(item))
	}
	diff, err := contents.Diff()
	part := diff[min(in.DiffOffset, len(diff)):]
	if len(part) > maxDiffBytes {
		end := strings.LastIndexByte(part[:maxDiffBytes], '\n') + 1
		if end == 0 {
			end = len(strings.ToValidUTF8(part[:maxDiffBytes], ""))
		}
		part, detail.NextDiffOffset = part[:end], in.DiffOffset+end
	}
	detail.Diff = &part
	return detail, err
}

// detail leaves out the items and the diff. The contents are nil for an ended change whose commits are gone.
func (s *Service) detail(ctx context.Context, caller *access.Caller, target Target, asksForge bool) (Detail, *Contents, error) {
	r, err := s.find(caller, target)
	if err != nil {
		return Detail{}, nil, err
	}
	var detail Detail
	if s.Remote != nil && asksForge {
		detail.Review, err = s.Remote.Feedback(ctx, r)
		if err == nil && detail.Review != nil {
			err = s.TakeFeedback(r.ID, detail.Review)
		}
		if err != nil {
			s.Site.Log.Warn("could not read a pull request", "change", r.ID, "error", err)
			detail.ReviewError = "The forge did not answer, so its latest comments and checks are missing. Try again later."
		}
		r, _ = s.Site.Ledger.Get(r.ID)
	}
	detail.Summary, detail.Notice, detail.CloseReason = r.Summary, r.Notice, r.CloseReason
	if r.Caution != r.Notice {
		detail.Notice = strings.TrimSpace(r.Caution + " " + r.Notice)
	}
	for _, merge := range r.Merges {
		detail.Merged = append(detail.Merged, MergedPart{Commit: merge.After, By: merge.By, At: core.TimeOf(merge.At)})
	}
	detail.Change = s.status(r.ID)
	contents, err := s.Contents(ctx, caller, Target{string(r.ID)})
	view := &core.View{Snapshot: s.Site.Live(), Main: s.Site.Live(), Site: s.Site, Caller: caller}
	if err == nil {
		view, err = contents.View, s.addContents(&detail, r, contents)
	} else if fault.Is(err, fault.NotFound) && !detail.Change.IsOpen() {
		err = nil
	}
	detail.Threads = shownThreads(view, r.Threads)
	if review := detail.Review; review != nil {
		review.Comments = slices.DeleteFunc(review.Comments, func(c forge.Comment) bool {
			return isHidden(view, c.Path) || threads.IsEcho(r.Threads, c)
		})
	}
	return detail, contents, err
}

// isHidden reports whether a file is content that the caller may not know of.
func isHidden(v *core.View, file string) bool {
	return file != "" && core.KindOf(v.Snapshot, file) != "" && !v.MayKnowOf(file)
}

func (s *Service) addContents(detail *Detail, r ledger.Record, contents *Contents) (err error) {
	detail.Groups, detail.ItemCount = contents.Groups, len(contents.Items)
	for _, item := range contents.Items {
		if !item.IsOther {
			break
		}
		detail.OtherCount++
		if len(detail.Others) < maxListed {
			detail.Others = append(detail.Others, cmp.Or(item.Path, item.Name))
		}
	}
	v := contents.View
	if v.Branch == nil {
		return nil
	}
	detail.Change.Head = v.Branch.Head().String()
	detail.Conflicts, detail.Findings = v.ShownConflicts(v.Conflicts), s.findings(v)
	detail.MoreFindings = len(contents.analysis.findings()) - len(detail.Findings)
	detail.Build = s.startBuild(asSubmitted(v))
	detail.Held, err = s.shownHeld(r, v)
	return err
}

// shorten cuts the lists and texts that grow with a change, and drops what Threads has too.
func (d *Detail) shorten() {
	d.MoreFindings += cutTo(&d.Findings, maxBrief)
	for i, c := range d.Conflicts {
		d.Conflicts[i] = c.Brief()
	}
	pages := &d.Build.Pages
	pages.Unlisted += cutTo(&pages.Added, maxBrief) + cutTo(&pages.Removed, maxBrief) + cutTo(&pages.Changed, maxBrief)
	if d.Review != nil {
		d.Review.Comments = nil
	}
}

// cutTo returns how many it cut.
func cutTo[T any](list *[]T, length int) int {
	over := max(0, len(*list)-length)
	*list = (*list)[:len(*list)-over]
	return over
}

func briefItem(item Shown) Item {
	brief := Item{Name: item.Name, Path: item.Path, Action: item.Action, Note: item.Note, Live: item.Live, Navigation: item.Navigation}
	for _, field := range item.Fields {
		if field.Name != "" && field.Part != describe.Bookkeeping && !slices.Contains(brief.Fields, field.Name) {
			brief.Fields = append(brief.Fields, field.Name)
		}
	}
	return brief
}

// Held returns the code on a change's branch that waits for a person before it is pushed.
func (s *Service) Held(r ledger.Record, branch *history.State) ([]buildcode.Code, error) {
	if s.Remote == nil || !s.Remote.Holds() {
		return nil, nil
	}
	code, err := buildcode.Added(s.Site.Live(), branch)
	code = slices.DeleteFunc(code, func(c buildcode.Code) bool { return slices.Contains(r.Allowed, c.Digest) })
	return code[:min(len(code), maxListed)], err
}

// Describe returns a change as its pull request presents it, and the commit that this is true of.
func (s *Service) Describe(r ledger.Record) (change describe.Change, head string, err error) {
	v, err := s.ownView(r.ID)
	if err != nil {
		return change, "", err
	}
	change = describe.Change{
		Title: r.Title, Summary: r.Summary, Author: r.ID.Principal(), App: r.App,
		Submitted: r.Submitted != "" || r.Direct, MergeAt: r.MergeAt, Checked: true,
	}
	for _, c := range v.Conflicts {
		message := "This change and " + s.Site.Branch + " have both changed " + c.String() + "."
		change.Findings = append(change.Findings, describe.Finding{Path: c.Path, Message: message})
	}
	for _, f := range s.findings(v) {
		change.Findings = append(change.Findings, describe.Finding{Warning: f.Warning, Path: f.Path, Line: f.Line, Message: f.Message})
	}
	contents, err := s.contentsOf(v, func(file string) bool { return mayBeMailed(v.Snapshot, file) })
	if err != nil {
		return change, "", err
	}
	change.Groups, change.Build = contents.Groups, s.startBuild(asItIs(v))
	for _, item := range contents.Items {
		change.Items = append(change.Items, item.Item.Item)
	}
	return change, v.Branch.Head().String(), nil
}

// mayBeMailed is false for documents and objects. A forge mails its texts out, and keeps them when history is purged.
func mayBeMailed(s *snapshot.Snapshot, file string) bool {
	kind := core.KindOf(s, file)
	return kind != core.DocumentKind && kind != core.ObjectKind
}

// ownView is the view that Galley itself has of an open change.
func (s *Service) ownView(id ledger.ID) (*core.View, error) {
	return s.Site.View(access.Owner("Galley", true), string(id))
}
