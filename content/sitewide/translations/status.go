// Package translations says what a locale lacks, and what has changed under it.
package translations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/parallel"
)

// State is how a translation stands to its source.
type State string

// The states.
const (
	Missing State = "missing"
	Stale   State = "stale"
	Current State = "current"
)

// Input names the locale, and the entries to compare.
type Input struct {
	Locale            string `json:"locale"`
	Source            string `json:"source,omitzero"`
	entries.Selection `json:",embed"`
	State             State  `json:"state,omitzero" enum:"missing,stale"`
	Limit             int    `json:"limit,omitzero" min:"1" max:"1000"`
	Cursor            string `json:"cursor,omitzero"`
}

// Item is a live entry of the source locale whose translation needs work.
type Item struct {
	State      State  `json:"state" enum:"missing,stale"`
	Collection string `json:"collection"`
	ID         string `json:"id" doc:"Of the source: pass it to content_create as translationOf."`
	Source     string `json:"source"`
	Path       string `json:"path" doc:"The translation's file, or where it would go."`
	Diff       string `json:"diff,omitzero" doc:"What the source has changed since the translation was last changed."`
	Cut        bool   `json:"cut,omitzero" doc:"The diff is not whole. Pass this entry's path to get more of it."`
}

// Status is one page of a locale's state, with counts for all pages.
type Status struct {
	Missing    int    `json:"missing"`
	Stale      int    `json:"stale"`
	Current    int    `json:"current"`
	Items      []Item `json:"items"`
	NextCursor string `json:"nextCursor,omitzero"`
}

// replyBudget is the bytes of diffs on one page.
const replyBudget = 40_000

// Report compares the live entries of the source locale with their translations, by path.
func Report(v *core.View, in Input) (status Status, err error) {
	pairs, err := pairsOf(v, in)
	last, cursorErr := core.DecodeCursor[string](in.Cursor)
	if err := cmp.Or(err, cursorErr); err != nil {
		return status, err
	}
	counts := map[State]int{}
	for _, p := range pairs {
		counts[p.state]++
		if p.err != nil {
			return status, p.err
		}
	}
	status.Missing, status.Stale, status.Current = counts[Missing], counts[Stale], counts[Current]
	pairs = slices.DeleteFunc(pairs, func(p pair) bool {
		return p.state == Current || in.State != "" && p.state != in.State || p.source.Path <= last
	})
	spent, maxDiff := 0, max(replyBudget/max(1, status.Stale), replyBudget/10)
	for i, p := range pairs {
		if i == (core.Paging{Limit: in.Limit}).Size() || spent >= replyBudget {
			status.NextCursor, err = core.EncodeCursor(pairs[i-1].source.Path)
			break
		}
		item := p.item(v, in.Locale, maxDiff)
		status.Items, spent = append(status.Items, item), spent+len(item.Diff)
	}
	return status, err
}

func pairsOf(v *core.View, in Input) ([]pair, error) {
	locales := v.Config.Locales
	target, err := entries.ListedLocale(locales, in.Locale)
	if err != nil {
		return nil, err
	}
	source, err := entries.ListedLocale(locales, in.Source)
	if err != nil {
		return nil, err
	} else if source == target {
		return nil, fault.New(fault.Validation, "%s is the locale that is translated from. Name another, of: %s.",
			source, strings.Join(locales.All(), ", "))
	}
	selects, err := in.Filter(v, "")
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, e := range entries.ByPath(v.Snapshot) {
		if e.Locale != source || e.Live() == nil {
			continue
		}
		p, group := pair{source: e}, v.Translations(e.Group)
		if i := slices.IndexFunc(group, func(t *snapshot.Entry) bool { return t.Locale == target && t.Trashed == nil }); i >= 0 {
			p.translation = group[i]
		}
		if selects(e) || p.translation != nil && selects(p.translation) {
			pairs = append(pairs, p)
		}
	}
	return parallel.Map(pairs, func(p pair) pair { return p.judged(v) }), nil
}

func (p pair) item(v *core.View, locale string, maxDiff int) Item {
	item := Item{State: p.state, Collection: p.source.Collection, ID: p.source.ID, Source: p.source.Path}
	if p.translation == nil {
		place := p.source.Place()
		place.Locale, _ = entries.ListedLocale(v.Config.Locales, locale) // pairsOf has checked it
		item.Path, _ = v.Router.Path(p.source.Collection, place)         // "" if the template has no place for it
		return item
	}
	item.Path, item.Diff = p.translation.Path, codec.Diff(p.source.Path, p.source.Path, p.then, p.source.File.Source())
	item.Cut = len(item.Diff) > maxDiff
	if item.Cut {
		item.Diff = strings.ToValidUTF8(item.Diff[:maxDiff], "")
	}
	return item
}
