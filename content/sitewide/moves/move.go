// Package moves moves a page or a whole section, and keeps every link to and from it.
package moves

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// Input names a page or a folder, and its new place.
type Input struct {
	From                 string `json:"from" min:"1"`
	To                   string `json:"to" min:"1"`
	DryRun               bool   `json:"dryRun,omitzero"`
	Brief                bool   `json:"brief,omitzero" doc:"Leave the samples out."`
	entries.LockOverride `json:",embed"`
}

// Renaming is one entry's move.
type Renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
	URL  string `json:"url,omitzero"`
}

// Moved is what a move did, or would do. Its lists hold the first of each.
type Moved struct {
	Entries         int        `json:"entries"`
	Moved           []Renaming `json:"moved"`
	Collections     []string   `json:"collections,omitzero" doc:"Those whose folder has moved."`
	core.References `json:",embed"`
	Samples         []string          `json:"samples" doc:"Diffs of some entries whose links were rewritten."`
	Refused         []entries.Refusal `json:"refused,omitzero" doc:"Entries that keep their old links, since you may not change them."`
	RefusedTotal    int               `json:"refusedTotal,omitzero"`
	DryRun          bool              `json:"dryRun,omitzero"`
}

// Prepare brings the link index up to date, ahead of the commit queue.
func Prepare(_ context.Context, v *core.View, in Input) (Input, error) {
	links.BuildIndex(v.Snapshot)
	return in, nil
}

// Move moves the entries at once, whether or not the caller's edits are staged.
// If one of them cannot move, none does.
func Move(tx *core.Tx, in Input) (core.Reply[Moved], error) {
	p, err := newPlan(&tx.View, in)
	if err != nil {
		return nil, err
	}
	out := Moved{Entries: len(p.steps), DryRun: in.DryRun}
	if len(p.steps) == 0 {
		return core.Returns(out), nil
	}
	var after core.View
	err = entries.RunOrPreview(tx, in.DryRun, func() (err error) {
		out.Collections, err = p.moveEntries(tx, in.LockOverride)
		if err != nil {
			return err
		}
		if err := moveOtherFiles(tx, p.folders(tx.Snapshot)); err != nil {
			return err
		}
		err = tx.FollowInto(&out.References, in.OverrideLock)
		after = tx.View
		return err
	})
	if in.Brief {
		out.Rewrites = nil
	}
	return func(*core.View) (Moved, error) { return p.result(&after, out), nil }, err
}

// result fills in the lists, off the commit queue.
func (p *plan) result(after *core.View, out Moved) Moved {
	for _, s := range p.steps[:min(len(p.steps), entries.MaxListed)] {
		now := after.Entry(s.entry.ID)
		out.Moved = append(out.Moved, Renaming{s.entry.Path, now.Path, entries.URL(after.Snapshot, now)})
	}
	for _, r := range out.Rewrites {
		out.Samples = append(out.Samples, entries.Sample(codec.Diff(r.OldPath, r.NewPath, r.Before, r.After)))
	}
	all := out.Complete(after)
	for _, broken := range all.Broken {
		if broken.Refusal != "" {
			out.Refused = append(out.Refused, entries.Refusal{Path: broken.Path, Code: broken.Refusal, Reason: broken.Reason})
		}
	}
	refused := slices.CompactFunc(out.Refused, func(a, b entries.Refusal) bool { return a.Path == b.Path })
	out.References, out.Refused, out.RefusedTotal = all.Cut(), refused[:min(len(refused), entries.MaxListed)], len(refused)
	return out
}

func (p *plan) moveEntries(tx *core.Tx, lock entries.LockOverride) (rehomed []string, err error) {
	for _, s := range p.steps {
		if err := entries.MayChange(tx, s.entry, lock); err != nil {
			return nil, about(s.entry, err)
		}
	}
	rehomed, err = p.rehome(tx)
	if err != nil {
		return nil, err
	} else if len(rehomed) > 0 {
		tx.Describe("Move " + p.from + " to " + p.to)
	}
	for _, s := range p.steps {
		if !slices.Contains(rehomed, s.entry.Collection) {
			if err := s.take(tx, lock); err != nil {
				return nil, about(s.entry, err)
			}
		}
		if now := tx.Entry(s.entry.ID); now == nil || s.model == s.entry.Path && now.Path != s.wanted {
			return nil, fault.New(fault.Validation,
				"%s cannot go to %s: its collection's path template gives it another place. See schema_get_collection.",
				s.entry.Path, s.wanted)
		}
	}
	return rehomed, nil
}

func (s step) take(tx *core.Tx, lock entries.LockOverride) error {
	c, place := tx.Router.Route(s.wanted)
	if c == nil {
		return fault.New(fault.Validation, "%s would be in no collection. schema_list_collections shows their paths.", s.wanted)
	}
	to := entries.Destination{Collection: c.Slug, Slug: place.Slug}
	if place.Date != s.entry.Place().Date && len(place.Date) == len(time.DateOnly) {
		to.Date = place.Date
	}
	target := entries.Target{Collection: s.entry.Collection, ID: s.entry.ID}
	_, err := entries.Relocate(tx, target, entries.Guard{LockOverride: lock}, to)
	return err
}

// about names the entry that a fault is about, among the many of a move.
func about(e *snapshot.Entry, err error) error {
	if refusal := entries.RefusalOf(e, err); refusal != nil {
		return fault.New(refusal.Code, "Nothing was moved, because of %s. %s", e.Path, refusal.Reason).With(refusal)
	}
	return err
}

// moveOtherFiles takes along what is left in the folders, but for dot files, which no tool may write.
func moveOtherFiles(tx *core.Tx, folders map[string]string) error {
	for was, now := range folders {
		for _, shelf := range [...]string{"", snapshot.Shelf} {
			for r := range tx.State.Files(shelf + was + "/") {
				rest := r.Path[len(shelf+was):]
				if tx.AtFile(r.Path) != nil || strings.Contains(rest, "/.") {
					continue
				}
				if err := tx.Caller.RequireRole(access.Editor, "move "+r.Path+", which is part of no entry"); err != nil {
					return err
				}
				if err := entries.MoveFile(tx, r, shelf+now+rest); err != nil {
					return err
				}
			}
		}
	}
	return tx.Refresh()
}
