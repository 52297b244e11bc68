package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/schema"
)

// changeRow is an item in the list of a change's page.
type changeRow struct {
	changes.Shown
	Proof         *proof
	IsRead, IsNew bool
	Threads       []threadView

	// IsLaidOut says that the rest is filled in.
	IsLaidOut bool
	Values    []fieldView
	// Bookkeeping is what Galley's record notes only because of the rest.
	Bookkeeping []describe.Field
	Pictures    []picture
	// Page is set for a page's file, and Preview if the change leaves it one.
	Page    *treeNode
	Preview string
}

// fieldView is one changed value of an item.
type fieldView struct {
	difference
	Name, Where string
	// IsVerbatim says that the marked text is the value, letter for letter, so that a selection of it can be corrected.
	IsVerbatim bool
}

// threadView is a thread with the change that its forms post to.
type threadView struct {
	changes.Thread
	Change string
}

func (p *proof) addRows() {
	byKey := map[string]*changeRow{}
	if p.Contents != nil {
		for _, item := range p.Contents.Items {
			row := &changeRow{Shown: item, Proof: p, IsRead: p.IsRead(item), IsNew: p.IsNew(item)}
			p.Rows, byKey[item.Key()] = append(p.Rows, row), row
		}
	}
	for _, t := range p.Threads {
		if row := byKey[t.Item]; row != nil && t.Item != "" {
			row.Threads = append(row.Threads, threadView{t, p.Change.ID})
		} else {
			p.Loose = append(p.Loose, threadView{t, p.Change.ID})
		}
	}
}

func (p *proof) layOut(row *changeRow) {
	view := p.Contents.View
	row.IsLaidOut = true
	if row.Withheld {
		return
	}
	sides := sides{view.Main, view.Snapshot, p.Change.ID}
	collection := cmp.Or(view.Collection(row.Collection), view.Main.Collection(row.Collection))
	if row.Entry == "" {
		row.Pictures = sides.pictures([]string{row.Path}, []string{row.Path})
		name := snapshot.YAMLStem(view.Config.Folders.Pages, row.Path)
		row.Page = p.comparePage(view, name)
		if row.Page != nil && row.Page.Mark != removed && p.IsOpen {
			row.Preview = link("pages", name, "preview") + "?change=" + url.QueryEscape(sides.change)
		}
	}
	for _, f := range row.Fields {
		if f.Part == describe.Bookkeeping {
			row.Bookkeeping = append(row.Bookkeeping, f)
		} else {
			row.Values = append(row.Values, sides.fieldView(collection, f))
		}
	}
	if !p.IsOpen { // its files can no longer be served as it had them
		row.Pictures = nil
		for i := range row.Values {
			row.Values[i].Pictures = nil
		}
	}
}

func (s sides) fieldView(c *schema.Collection, f describe.Field) fieldView {
	before, after := inert.Visible(f.Before), inert.Visible(f.After)
	view := fieldView{difference: s.difference(c, f.Name, before, after), Name: f.Name, Where: f.Part.Label()}
	isMarked := view.Before != view.After || slices.ContainsFunc(view.Spans, func(span worddiff.Span) bool {
		return span.Kind == worddiff.Added || span.Kind == worddiff.Removed
	})
	if !isMarked { // the two read alike once they are laid out, so they are shown as they are written
		ends := strings.NewReplacer("\r", "␍").Replace
		view.Before, view.After, view.IsCode = "", "", true
		view.Spans = worddiff.Compare(inert.Visible(ends(f.Before)), inert.Visible(ends(f.After)))
	}
	switch {
	case f.Part == describe.AsWritten, f.Name == compare.FrontMatter:
		view.Label, view.IsCode = f.Name, true
	case f.Part == describe.InRecord:
		view.Label = schema.Humanize(f.Name)
	default:
		_, isText := structured(after).(string)
		view.IsVerbatim = c != nil && isText && after == f.After
	}
	return view
}

// Heading is what a person knows the item by.
func (r *changeRow) Heading() string { return inert.Visible(cmp.Or(r.Title, r.Name)) }

// GroupList is the item's groups, by index, for the page's filter.
func (r *changeRow) GroupList() string {
	var indexes []string
	for _, group := range r.Groups {
		indexes = append(indexes, strconv.Itoa(group))
	}
	return strings.Join(indexes, " ")
}

// OpenThreads counts those that are not resolved.
func (r *changeRow) OpenThreads() (open int) {
	for _, t := range r.Threads {
		if !t.Resolved {
			open++
		}
	}
	return open
}

// Excerpts are the first of the item's edits that fit no group, each on a line.
func (r *changeRow) Excerpts() (excerpts []compare.Edit) {
	const maxText = 120
	for _, edit := range r.Odd[:min(len(r.Odd), maxOddEdits)] {
		edit.Left = edit.Left[strings.LastIndexByte(edit.Left, '\n')+1:]
		edit.Right, _, _ = strings.Cut(edit.Right, "\n")
		for _, text := range []*string{&edit.Left, &edit.Removed, &edit.Added, &edit.Right} {
			*text = excerpt(r.Proof.Spelled(*text), maxText)
		}
		excerpts = append(excerpts, edit)
	}
	return excerpts
}

// MoreExcerpts counts the edits that Excerpts leaves out.
func (r *changeRow) MoreExcerpts() int { return max(0, len(r.Odd)-maxOddEdits) }
