package links

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
)

// Follow is the [core.Follower] of the links in entries. Each is rewritten in the
// style that it has, in the entry's file and in its draft, or else is reported.
func Follow(tx *core.Tx, shift *core.Shift, report *core.References) error {
	f := follower{shifted: newShifted(tx, shift), tx: tx, report: report}
	for _, from := range f.referrers() {
		if err := f.relink(from); err != nil {
			return err
		}
	}
	for _, change := range shift.Entries {
		if edited := f.edited[change.Old.ID]; edited != nil && change.New.Trashed == nil {
			report.Broken = append(report.Broken, f.partedLabels(edited)...)
		}
	}
	// What is kept for later must not hold the Tx, nor more snapshots than it needs.
	broken, names := f.broken, f.oldNames()
	before := shift.Before.State
	report.Later(func(after *core.View, report *core.References) {
		report.Broken = append(locate(after, broken), report.Broken...)
		report.Mentions = append(report.Mentions, names.mentionsIn(after, before)...)
	})
	return nil
}

type follower struct {
	*shifted
	tx     *core.Tx
	report *core.References
	broken []brokenLinks
}

// brokenLinks are those of one entry, with the reason for each target.
type brokenLinks struct {
	id      string
	reasons map[string]string
	refusal fault.Code
}

// referrers returns the entries that the write has changed, and those with a link that it bears on, by path.
func (f *follower) referrers() []*snapshot.Entry {
	found := map[*snapshot.Entry]bool{}
	for _, change := range f.Entries {
		id := change.Old.ID
		now := change.New
		if now != nil && now.Trashed == nil && (f.edited[id] != nil || f.Restored[id] != "" || f.isRenamed(change.Old, now)) {
			found[now] = true
		}
	}
	var last referrer
	f.after.Towards(f.tails(), func(from *snapshot.Entry, link Link) {
		if found[from] {
			return
		}
		if last.now != from {
			last = f.referrer(from)
		}
		if f.fateOf(last, link) != (fate{target: link.Target}) {
			found[from] = true
		}
	})
	return slices.SortedFunc(maps.Keys(found), func(a, b *snapshot.Entry) int { return strings.Compare(a.Path, b.Path) })
}

// relinked is one text of an entry with its links rewritten.
type relinked struct {
	doc *codec.Document
	// changed are the old targets, once for each link.
	changed []string
}

func (f *follower) relink(now *snapshot.Entry) error {
	from, broken := f.referrer(now), brokenLinks{id: now.ID, reasons: map[string]string{}}
	file, working := relinked{doc: now.File}, relinked{doc: now.Working}
	var fileErr, draftErr error
	hasDraft := now.Working != nil && now.Working != now.File
	if now.File != nil && (!from.isRestored || !hasDraft) {
		file, fileErr = f.respell(from, now.File, false, broken.reasons)
	}
	if hasDraft {
		working, draftErr = f.respell(from, now.Working, true, broken.reasons)
	} else {
		working.doc = file.doc
	}
	count := max(len(file.changed), len(working.changed))
	err := core.Explain(now.Path, cmp.Or(fileErr, draftErr))
	if err == nil && count > 0 {
		err = f.tx.Attempt(func() error { return f.store(now, file.doc, working.doc) })
	}
	if refusal := entries.RefusalOf(now, f.tx.ShownError(err)); refusal != nil {
		for _, target := range slices.Concat(file.changed, working.changed) {
			broken.reasons[target] = refusal.Reason
		}
		broken.refusal, count = refusal.Code, 0
	} else if err != nil {
		return err
	}
	if len(broken.reasons) > 0 {
		f.broken = append(f.broken, broken)
	}
	if count > 0 {
		f.count(from, file.doc, count)
	}
	return nil
}

func (f *follower) count(from referrer, file *codec.Document, links int) {
	f.report.Links, f.report.Relinked = f.report.Links+links, f.report.Relinked+1
	if file != nil && from.was.File != nil && len(f.report.Rewrites) < entries.MaxSamples {
		f.report.Rewrites = append(f.report.Rewrites, core.Rewrite{
			OldPath: from.was.Path, NewPath: from.now.Path, Before: from.was.File.Source(), After: file.Source(),
		})
	}
}

// store checks the caller's rights to an entry that the write has not changed already.
func (f *follower) store(e *snapshot.Entry, file, working *codec.Document) error {
	if e.Problem != nil {
		return e.Problem.Fault()
	}
	if was := f.tx.Start.Entry(e.ID); was != nil && was.Rev() == e.Rev() {
		if !f.tx.Main.State.HandEdit(e.Path).IsZero() {
			return fault.New(fault.Conflict, "A person has edits to %s that they have not committed.", e.Path)
		}
		if err := entries.MayChange(f.tx, e, entries.LockOverride{OverrideLock: f.OverrideLock}); err != nil {
			return err
		}
	}
	return entries.RewriteTexts(f.tx, e, file, working)
}

// respell rewrites the links in one text of an entry, and adds those that cannot follow to reasons.
func (f *follower) respell(from referrer, doc *codec.Document, inDraft bool, reasons map[string]string) (next relinked, err error) {
	fates := map[Link]fate{}
	next.doc, err = markup.MapTexts(doc, func(key, text string) string {
		var edits []markup.Edit
		for _, l := range f.after.outline(from.now, key, text).Links {
			link := Link{Target: l.In(text), Form: l.Form, InDraft: inDraft}
			fate, known := fates[link]
			if !known {
				fate = f.fateOf(from, link)
				fates[link] = fate
			}
			if fate.problem != "" {
				reasons[fate.target] = fate.problem
			}
			if fate.target != link.Target {
				edits, next.changed = append(edits, markup.Edit{Span: l.Span, Text: fate.target}), append(next.changed, link.Target)
			}
		}
		return markup.Splice(text, edits)
	})
	return next, err
}

func (f *follower) partedLabels(e *editedText) (parted []core.Reference) {
	was, now := cmp.Or(e.Old.File, e.Old.Working), cmp.Or(e.New.File, e.New.Working)
	dialect, lines := f.after.Generator.Dialect(e.New.Path), markup.NewLocator(now).In("", now.Body())
	for _, label := range markup.Scan(dialect, now.Body()).Parted(markup.Scan(dialect, was.Body())) {
		target := "[" + label.In(now.Body()) + "]"
		parted = append(parted, core.Reference{Path: e.New.Path, Line: lines.Of(label.Span), Target: target, Reason: labelIsGone})
	}
	return parted
}

// locate finds broken links in the site after the write, where a later step may have mended or moved them.
func locate(v *core.View, broken []brokenLinks) (found []core.Reference) {
	if len(broken) == 0 {
		return nil
	}
	site := Of(v.Snapshot)
	for _, in := range broken {
		e := v.Entry(in.id)
		if e == nil {
			continue
		}
		for _, link := range site.read(e).links {
			if reason := in.reasons[link.Target]; reason != "" {
				found = append(found, core.Reference{
					Path: e.Path, Line: link.Line, Target: link.Target, Reason: reason, Refusal: in.refusal,
				})
			}
		}
	}
	return found
}
