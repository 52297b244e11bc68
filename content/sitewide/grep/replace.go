package grep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// ReplaceInput is a query and what takes the place of its matches.
type ReplaceInput struct {
	Query                `json:",embed"`
	Replacement          string          `json:"replacement"`
	KeepCase             bool            `json:"keepCase,omitzero" doc:"Match any case, and give the replacement the capitals of each match."`
	DryRun               bool            `json:"dryRun,omitzero"`
	Expect               *int            `json:"expect,omitzero"`
	Brief                bool            `json:"brief,omitzero" doc:"Leave the samples out."`
	Status               snapshot.Status `json:"status,omitzero" enum:"draft,published"`
	entries.LockOverride `json:",embed"`
}

// Replaced is what a replacement did, or would do.
type Replaced struct {
	Count   int `json:"count" doc:"Matches replaced. Pass it as expect."`
	Entries int `json:"entries"`
	Staged  int `json:"staged,omitzero" doc:"Entries whose edit waits in a draft. Repeat the call with status: published to make the words live."`
	Skipped int `json:"skipped,omitzero" doc:"Matches left in code, URLs, shortcodes and fields that are not prose."`
	// Samples are cut to a size that suits a reply; change_get has the whole diff.
	Samples      []string          `json:"samples" doc:"Diffs of the first few entries."`
	InDrafts     []string          `json:"inDrafts,omitzero" doc:"The first entries whose pending draft has matches of its own, which status: draft replaces."`
	Refused      []entries.Refusal `json:"refused,omitzero" doc:"The first entries with matches that you may not change."`
	RefusedTotal int               `json:"refusedTotal,omitzero"`
	InFiles      []string          `json:"inFiles,omitzero" doc:"The first of the site's own files that match too. They are left alone: edit them with file_edit."`
	Lookups      []core.Reference  `json:"lookups,omitzero" doc:"The first links that were left, since a hook may look up their text."`
	DryRun       bool              `json:"dryRun,omitzero"`
	// Preview is what the reply's references would be.
	Preview *core.References `json:"referencesPreview,omitzero" doc:"In a dry run, the links to changed headings and URLs."`
}

// Plan is a replacement worked out on one snapshot.
type Plan struct {
	in     ReplaceInput
	finder *finder
	seen   *snapshot.Snapshot
	links  *links.Site
	edits  map[string]*edit // by entry id
}

// Prepare does the searching, ahead of the commit queue. On a change, where a
// person will review them, the words go into the live text; elsewhere into drafts.
func Prepare(_ context.Context, v *core.View, in ReplaceInput) (*Plan, error) {
	if in.Skip == nil {
		in.Skip = []markup.Kind{markup.Code, markup.Address, markup.Tag}
	}
	in.IgnoreCase = in.IgnoreCase || in.KeepCase
	if entries.EditsLive(v, in.Status) {
		in.Status = snapshot.StatusPublished
	}
	f, err := newFinder(v, in.Query)
	if err == nil && in.Regex {
		err = f.checkGroups(in.Replacement)
	}
	if err != nil {
		return nil, err
	}
	p := &Plan{in: in, finder: f, seen: v.Snapshot, links: links.Of(v.Snapshot), edits: map[string]*edit{}}
	edits, err := each(v, f, func(e *snapshot.Entry) *edit { return p.editOf(v, e) })
	for _, e := range edits {
		if e != nil {
			p.edits[e.entry.ID] = e
		}
	}
	return p, err
}

// current returns the edits for the site as it is now, by path.
func (p *Plan) current(v *core.View) ([]*edit, error) {
	if v.Schema != p.seen.Schema {
		again, err := Prepare(context.Background(), v, p.in)
		if err != nil {
			return nil, err
		}
		return again.current(v)
	}
	edits := maps.Clone(p.edits)
	for _, change := range snapshot.EntriesChanged(p.seen, v.Snapshot) {
		delete(edits, cmp.Or(change.New, change.Old).ID)
		if change.New != nil && p.finder.selects(change.New) {
			if e := p.editOf(v, change.New); e != nil {
				edits[change.New.ID] = e
			}
		}
	}
	return slices.SortedFunc(maps.Values(edits), func(a, b *edit) int { return strings.Compare(a.entry.Path, b.entry.Path) }), nil
}

// Replace makes the edits that the caller may make, as one commit.
func Replace(tx *core.Tx, p *Plan) (core.Reply[Replaced], error) {
	edits, err := p.current(&tx.View)
	if err != nil {
		return nil, err
	}
	out := Replaced{DryRun: p.in.DryRun}
	var made []*edit
	var previewed *core.Tx
	err = entries.RunOrPreview(tx, p.in.DryRun, func() error {
		for _, e := range edits {
			done, err := p.apply(tx, e, &out)
			if err != nil {
				return err
			}
			if done {
				made = append(made, e)
			}
		}
		if p.in.Expect != nil && *p.in.Expect != out.Count {
			return fault.New(fault.Conflict,
				"%d matches would be replaced, not %d, so nothing was. Look at them with dryRun: true.",
				out.Count, *p.in.Expect).With(out)
		}
		if out.Entries > 0 {
			words := fmt.Sprintf("%.30q with %.30q", p.in.Pattern, p.in.Replacement)
			tx.Describe(entries.ReplaceStep + words + " in " + entries.Counted(out.Entries))
		}
		err := tx.Follow()
		if p.in.DryRun {
			previewed = new(*tx)
		}
		return err
	})
	return func(v *core.View) (Replaced, error) {
		out.InFiles = p.finder.filesWithMatches(v)
		out.InFiles = out.InFiles[:min(len(out.InFiles), entries.MaxListed)]
		after := v
		if previewed != nil {
			after = &previewed.View
		}
		if p.in.Brief {
			made = nil
		}
		for _, e := range made[:min(len(made), entries.MaxSamples)] {
			diff := codec.Diff(e.entry.Path, e.entry.Path, e.before.Source(), e.textIn(after).Source())
			out.Samples = append(out.Samples, entries.Sample(diff))
		}
		out.Lookups = leftLookups(edits)
		if previewed != nil {
			out.Preview = previewed.References(&previewed.View).ForReply()
		}
		return out, nil
	}, err
}

// apply makes one edit, or notes why not.
func (p *Plan) apply(tx *core.Tx, e *edit, out *Replaced) (done bool, err error) {
	out.Skipped += e.skipped
	if e.inDraft && len(out.InDrafts) < entries.MaxListed {
		out.InDrafts = append(out.InDrafts, e.entry.Path)
	}
	staged, err := false, e.err
	if err == nil && e.count == 0 {
		return false, nil
	} else if err == nil {
		staged, err = entries.Retext(tx, e.entry, e.after, e.isLive, p.in.LockOverride)
	}
	if refusal := entries.RefusalOf(e.entry, err); refusal != nil {
		out.RefusedTotal++
		if len(out.Refused) < entries.MaxListed {
			out.Refused = append(out.Refused, *refusal)
		}
		return false, nil
	}
	out.Count, out.Entries = out.Count+e.count, out.Entries+1
	if staged {
		out.Staged++
	}
	return err == nil, err
}
