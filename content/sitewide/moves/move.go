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
	"github.com/galley-cms/galley/content/sitewide/links"
)

// Input names a page or a folder, and its new place.
type Input struct {
	From                 string `json:"from" min:"1"`
	To                   string `json:"to" min:"1"`
	DryRun               bool   `json:"dryRun,omitzero"`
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
	Entries      int               `json:"entries"`
	Moved        []Renaming        `json:"moved"`
	Collections  []string          `json:"collections,omitzero" doc:"Those whose folder has moved."`
	Links        int               `json:"links" doc:"Links rewritten."`
	Relinked     int               `json:"relinked" doc:"Entries that they are in."`
	Samples      []string          `json:"samples" doc:"Diffs of some of those."`
	Refused      []entries.Refusal `json:"refused,omitzero" doc:"Entries that keep their old links, since you may not change them."`
	RefusedTotal int               `json:"refusedTotal,omitzero"`
	Mentions     []Mention         `json:"mentions" doc:"Lines that name the old place in files that are not entries. A person has to change them."`
	MentionTotal int               `json:"mentionTotal,omitzero"`
	DryRun       bool              `json:"dryRun,omitzero"`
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
	before, after := tx.Snapshot, tx.Snapshot
	var samples []sample
	err = entries.RunOrPreview(tx, in.DryRun, func() (err error) {
		out.Collections, err = p.moveEntries(tx, in.LockOverride)
		if err != nil {
			return err
		}
		folders := p.folders(tx.Snapshot)
		if err := moveOtherFiles(tx, folders); err != nil {
			return err
		}
		after = tx.Snapshot
		samples, err = p.relink(tx, before, folders, in.LockOverride, &out)
		return err
	})
	return func(v *core.View) (Moved, error) {
		for _, s := range p.steps[:min(len(p.steps), entries.MaxListed)] {
			now := after.Entry(s.entry.ID)
			out.Moved = append(out.Moved, Renaming{s.entry.Path, now.Path, entries.URL(after, now)})
		}
		for _, s := range samples {
			out.Samples = append(out.Samples, s.diff())
		}
		mentions := p.mentions(v, before, after)
		out.Mentions, out.MentionTotal = mentions[:min(len(mentions), entries.MaxListed)], len(mentions)
		return out, nil
	}, err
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
			return nil, fault.New(fault.Validation, "%s cannot go to %s: its collection's path template gives it another place. See schema_get_collection.", s.entry.Path, s.wanted)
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
	if place.Date != s.entry.Place.Date && len(place.Date) == len(time.DateOnly) {
		to.Date = place.Date
	}
	_, err := entries.Relocate(tx, entries.Target{Collection: s.entry.Collection, ID: s.entry.ID}, entries.Guard{LockOverride: lock}, to)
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
