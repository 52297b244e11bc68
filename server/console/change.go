package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/sitewide/check"
)

const (
	// maxOpenItems is how many items a change's page opens by itself. The others are fetched when they are opened.
	maxOpenItems = 30
	// maxOddItems is how many of the items that fit no group the overview quotes, and maxOddEdits how many edits of each.
	maxOddItems, maxOddEdits = 5, 2
	// maxOpenWarnings is how many warnings are listed before the others are folded away.
	maxOpenWarnings = 2
)

// proof is a change laid out for its reviewer.
type proof struct {
	*request
	*changes.Proof
	IsOpen bool
	// Head is the commit that the page shows, and the only one that its buttons act on.
	Head string
	Rows []*changeRow
	// Loose are the threads that belong to no item of the change.
	Loose   []threadView
	Clashes []conflictView
	// Built is nil for a change that has ended. builtPages are by their source.
	Built      *builtView
	builtPages map[string]builds.PageLink
}

func showChange(v *request) (err error) {
	if err := v.requireChanges(); err != nil {
		return err
	}
	target := changes.Target{Change: v.r.PathValue("author") + "/" + v.r.PathValue("number")}
	p := &proof{request: v}
	onlyBuild := v.r.URL.Query().Has("build")
	if v.Query("item") != "" || onlyBuild {
		p.Proof, err = v.Changes.Reread(v.ctx, v.Person, target)
	} else {
		p.Proof, err = v.Changes.Read(v.ctx, v.Person, target)
	}
	if err != nil {
		return err
	}
	p.IsOpen, p.Head = p.Change.IsOpen(), p.Change.Head
	p.addRows()
	p.addBuild()
	title := cmp.Or(p.Change.Title, p.Change.ID)
	switch {
	case onlyBuild:
		return v.render("change-build", title, p)
	case v.Query("item") != "":
		return p.showItems(title)
	case v.Query("diff") != "" && p.Contents != nil:
		diff, err := p.Contents.Diff()
		if err != nil {
			return err
		}
		p.Diff = new(inert.Visible(diff))
		return v.render("change-diff", title, p)
	}
	for i, row := range p.Rows {
		if i < maxOpenItems && (row.IsOther || len(p.Rows) <= maxOpenItems) || row.OpenThreads() > 0 {
			p.layOut(row)
		}
	}
	for _, c := range p.Conflicts {
		p.Clashes = append(p.Clashes, conflictViewOf(p.Contents.View, c))
	}
	return v.render("change", title, p)
}

// showItems is the page from which a change's script takes the items that a person opens.
func (p *proof) showItems(title string) error {
	if head := p.Query("head"); head != "" && head != p.Head {
		return fault.New(fault.Conflict, "The change has moved on since this page was loaded. Load the page again.")
	}
	wanted := p.r.URL.Query()["item"]
	p.Rows = slices.DeleteFunc(p.Rows, func(row *changeRow) bool { return !slices.Contains(wanted, row.Key()) })
	for _, row := range p.Rows {
		p.layOut(row)
	}
	return p.render("change-items", title, p)
}

// Reviews reports whether the person may judge changes at all.
func (p *proof) Reviews() bool { return core.Reviews(p.Person) }

// MayAct reports whether the person may merge and edit this change.
func (p *proof) MayAct() bool { return p.IsOpen && p.Refusal == nil }

// WhyNot says why a reviewer may not merge this change, or is "".
func (p *proof) WhyNot() string {
	if p.Reviews() {
		return fault.MessageOf(p.Refusal)
	}
	return ""
}

// Blocked reports whether a merge of the whole change would be refused.
func (p *proof) Blocked() bool {
	return p.ItemCount == 0 || len(p.Conflicts) > 0 || len(p.Errors()) > 0 || p.BuildStops()
}

// IsUndone reports whether the change that undoes this one has been merged, given that there is one.
func (p *proof) IsUndone() bool { return p.Site.OpenBranch(p.Change.RevertedIn) == nil }

// Errors are the findings that block a merge.
func (p *proof) Errors() []check.Finding { return check.Errors(p.Findings) }

// FirstWarnings are as many of the other findings as may stand above the overview.
func (p *proof) FirstWarnings() []check.Finding {
	warnings := p.Findings[len(p.Errors()):]
	return warnings[:min(len(warnings), maxOpenWarnings)]
}

// FoldedWarnings are the rest.
func (p *proof) FoldedWarnings() []check.Finding {
	return p.Findings[len(p.Errors())+len(p.FirstWarnings()):]
}

// OddRows are the first of the items that fit no group.
func (p *proof) OddRows() []*changeRow { return p.Rows[:min(p.OtherCount, maxOddItems)] }

// MoreOddRows counts the others.
func (p *proof) MoreOddRows() int { return p.OtherCount - len(p.OddRows()) }

// Spelled shows a group's text on one line, with nothing in it hidden.
func (*proof) Spelled(text string) string { return strings.ReplaceAll(inert.Visible(text), "\n", "¶") }
