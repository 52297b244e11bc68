package console

import (
	"context"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/mcp"
	serving "github.com/galley-cms/galley/server/preview"
)

// maxChoices is how many pages a build offers side by side. Each item of a change links to its own.
const maxChoices = 200

// builtView is a build as the part "build" shows it.
type builtView struct {
	builds.Result
	Choices []builtChoice
	// More counts the pages that are not among them.
	More int
	// Again is the arguments of change_build, if the person may ask for that.
	Again string
}

// builtChoice is a page that can be seen before and after. Its addresses have the differences marked.
type builtChoice struct {
	Label, Kind, Before, After string
	// Whole is the page as a visitor would get it.
	Whole string
}

// builtViewOf puts first the pages whose source comes first.
func builtViewOf(result builds.Result, links builds.Links, sources []string) *builtView {
	view := &builtView{Result: result, More: max(0, len(links.Pages)-maxChoices)}
	ranks := make(map[string]int, len(sources))
	for i, source := range sources {
		ranks[source] = i - len(sources)
	}
	pages := slices.Clone(links.Pages)
	slices.SortStableFunc(pages, func(a, b builds.PageLink) int { return ranks[a.Source] - ranks[b.Source] })
	add := func(label, kind string, page builds.PageLink) {
		view.Choices = append(view.Choices, builtChoice{label, kind, serving.Marked(page.Before), serving.Marked(page.After), page.After})
	}
	for _, page := range pages[:len(pages)-view.More] {
		add(page.URL, string(page.Kind), page)
	}
	for i, edit := range result.Pages.Shared[:min(len(result.Pages.Shared), len(links.Shared))] {
		add("Shared, "+edit.String(), "shared", links.Shared[i])
	}
	return view
}

// Summary says how many pages differ.
func (b *builtView) Summary() string {
	var parts []string
	for _, kind := range []builds.PageKind{builds.PageChanged, builds.PageAdded, builds.PageRemoved} {
		pages := 0
		for _, choice := range b.Choices {
			if choice.Kind == string(kind) {
				pages++
			}
		}
		if pages > 0 {
			parts = append(parts, count(pages, "page", "pages")+" "+string(kind))
		}
	}
	if b.More > 0 {
		parts = append(parts, fmt.Sprint(b.More, " more"))
	}
	if shared := len(b.Pages.Shared); shared > 0 {
		parts = append(parts, count(shared, "edit", "edits")+" of what pages share")
	}
	if len(parts) == 0 {
		return "No page looks different"
	}
	return strings.Join(parts, ", ")
}

// First is the choice that the frames start with, or nil if previews are not served.
func (b *builtView) First() *builtChoice {
	if len(b.Choices) == 0 || b.Choices[0].Before+b.Choices[0].After == "" {
		return nil
	}
	return &b.Choices[0]
}

// frameOrigin returns where a page may have frames from besides the console, or "".
func (c *console) frameOrigin() string {
	if c.Builds.Settings() == nil {
		return ""
	}
	return c.PreviewOrigin()
}

// addBuild lays out the build of an open change.
func (p *proof) addBuild() {
	if !p.IsOpen || p.Contents == nil {
		return
	}
	links := p.Changes.BuiltPages(p.Contents.View)
	p.builtPages = make(map[string]builds.PageLink, len(links.Pages))
	for _, page := range links.Pages {
		if page.Source != "" {
			p.builtPages[page.Source] = page
		}
	}
	var sources []string
	for _, row := range p.Rows {
		sources = append(sources, row.Path)
	}
	p.Built = builtViewOf(p.Build, links, sources)
	p.Built.Again, _ = arguments("change", p.Change.ID) // a text always encodes
}

// BuildStops reports whether the build keeps the change from being merged, unless a person overrules it.
func (p *proof) BuildStops() bool {
	return p.Build.State == builds.Failed || p.Build.State == builds.Held
}

// BuiltPage is the address of the item's page in the preview, or "".
func (r *changeRow) BuiltPage() string { return r.Proof.builtPages[r.Path].After }

// renderedText is an entry's text as plain Markdown gives it, for when the site is not built.
type renderedText struct{ Before, After template.HTML }

// Rendered is nil if the site is built, or the item has no text that changes.
func (r *changeRow) Rendered() *renderedText {
	if r.Entry == "" || r.Withheld || r.Proof.Builds.Settings() != nil {
		return nil
	}
	view := r.Proof.Contents.View
	before, after := view.Main.Entry(r.Entry), view.Entry(r.Entry)
	if before == nil && r.FromPath != "" { // moved by hand, and so with another id
		before = view.Main.AtFile(r.FromPath)
	}
	if bodyOf(before) == bodyOf(after) {
		return nil
	}
	return &renderedText{r.Proof.rendered(before), r.Proof.rendered(after)}
}

func bodyOf(e *snapshot.Entry) string {
	if e == nil || e.Working == nil || e.Trashed != nil {
		return ""
	}
	return e.Working.Body()
}

func (c client) rendered(e *snapshot.Entry) template.HTML {
	if bodyOf(e) == "" {
		return ""
	}
	shown, err := call[previewed](c, "console_preview", previewInput{Markdown: bodyOf(e), Entry: e.ID})
	if err != nil {
		return "This text cannot be rendered."
	}
	return template.HTML(shown.HTML) // which is sanitised
}

// draftPreview is the page on which a writer sees an entry as the site would have it.
type draftPreview struct {
	inCollection
	entries.Result
	// Built is nil if there is nothing unpublished to build.
	Built    *builtView
	Markdown template.HTML
}

func showDraftPreview(v *request) (err error) {
	var d draftPreview
	d.inCollection, err = v.inCollection()
	if err != nil {
		return err
	}
	d.Result, err = d.getEntry(d.target())
	if err != nil {
		return err
	}
	e := v.View.Entry(d.Item.ID)
	if e == nil || !v.View.SeesDrafts() {
		return fault.New(fault.NotFound, "There is no draft to preview.")
	}
	if v.View.Project(e).HasDraft {
		subject := v.Builds.Draft(v.View, e)
		d.Built = builtViewOf(v.Builds.Start(subject), v.Builds.Links(subject), []string{e.Path})
	}
	if d.Built == nil || d.Built.State == builds.Unset {
		d.Markdown = v.rendered(e)
	}
	return v.render("draft-preview", "Preview of "+d.Title(d.Item), d)
}

// Back is the entry's own page.
func (d draftPreview) Back() string {
	return link("content", d.Collection.Slug, d.Item.ID)
}

type allowDraftInput struct {
	Entry string `json:"entry"`
	Rev   string `json:"_rev"`
}

func (c *console) buildTools() []*mcp.Tool {
	allow := func(_ context.Context, person *access.Caller, in allowDraftInput) (none, error) {
		view, err := c.Site.View(person, "")
		if err != nil {
			return none{}, err
		}
		e := view.Entry(in.Entry)
		if e == nil || !e.HasRev(in.Rev) {
			return none{}, fault.New(fault.Conflict, "The draft has changed since this page was loaded. Load the page again.")
		}
		c.Builds.AllowDraft(e)
		return none{}, nil
	}
	return []*mcp.Tool{mcp.Declare(mcp.Spec{Name: "draft_allow", Role: access.Editor}, allow)}
}
