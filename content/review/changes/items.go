package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// itemsOf lists what merging a change would do: its entries by name, then its other files.
func itemsOf(v *core.View) (items []Shown, err error) {
	covered := map[string]bool{core.PeoplePath: true}
	for _, change := range snapshot.EntriesChanged(v.Main, v.Snapshot) {
		if isUnreadable(change.Old) || isUnreadable(change.New) {
			continue // shown as the files that it is
		}
		for _, e := range [...]*snapshot.Entry{change.Old, change.New} {
			if e != nil {
				for _, path := range e.Paths() {
					covered[path] = true
				}
			}
		}
		if change.Old == nil || change.New == nil || !change.Old.HasRev(change.New.Rev()) {
			items = append(items, Shown{Item: entryItem(v, change.Old, change.New), Path: cmp.Or(change.New, change.Old).Path})
		}
	}
	slices.SortFunc(items, func(a, b Shown) int { return cmp.Compare(a.Name, b.Name) })
	for _, path := range history.Changed(v.Main.State, v.State) {
		if !covered[path] && v.Main.State.Visible(path) != v.State.Visible(path) {
			item, err := fileItem(v, path)
			if err != nil {
				return nil, err
			}
			items = append(items, Shown{Item: item, Path: path, IsFile: true})
		}
	}
	return items, nil
}

func isUnreadable(e *snapshot.Entry) bool { return e != nil && e.Problem != nil }

func liveText(e *snapshot.Entry) *codec.Document {
	if e == nil {
		return nil
	}
	return e.Live()
}

func entryItem(v *core.View, was, now *snapshot.Entry) describe.Item {
	e, s := now, v.Snapshot
	if now == nil {
		e, s = was, v.Main
	}
	c := s.Collection(e.Collection)
	item := describe.Item{Name: e.Name(), Action: actionOf(was, now)}
	if e.Locale != s.Config.Locales.Default {
		item.Name += " (" + e.Locale + ")"
	}
	if item.Action == describe.Moved {
		item.From = was.Name()
	}
	before, after := liveText(was), liveText(now)
	item.Live = (before == nil) != (after == nil) || (after != nil && (!before.SameSource(after) || was.Path != now.Path))
	stored := func(live *codec.Document, of *snapshot.Entry) value.Object {
		switch {
		case of == nil:
			return nil
		case item.Live && live != nil: // someone else's pending draft is no part of this
			return entries.Stored(c, live)
		}
		return entries.Stored(c, of.Working)
	}
	item.Title = c.Title(stored(e.Live(), e))
	if now == nil || now.Trashed != nil {
		return item
	}
	if item.Action == describe.Published { // all of it is new to visitors
		was = nil
	}
	item.Fields = fieldsBetween(stored(before, was), stored(after, now))
	if item.Action == describe.Scheduled {
		item.Note = "for " + string(core.TimeOf(now.Record.ScheduledAt))
	} else if item.Live && now.Draft != nil && after != nil {
		item.Note = "a draft stays pending"
	}
	return item
}

func actionOf(was, now *snapshot.Entry) describe.Action {
	switch {
	case now == nil:
		return describe.Deleted
	case now.Trashed != nil && (was == nil || was.Trashed == nil):
		return describe.Trashed
	case !now.Record.ScheduledAt.IsZero() && (was == nil || !was.Record.ScheduledAt.Equal(now.Record.ScheduledAt)):
		return describe.Scheduled
	case was == nil:
		return describe.Added
	case was.Live() == nil && now.Live() != nil:
		return describe.Published
	case was.Trashed != nil && now.Trashed == nil:
		return describe.Restored
	case was.Live() != nil && now.Live() == nil:
		return describe.Unpublished
	case was.Path != now.Path:
		return describe.Moved
	}
	return describe.Edited
}

func fieldsBetween(before, after value.Object) (fields []describe.Field) {
	shown := func(v any) string {
		if text, isText := v.(string); isText || v == nil {
			return text
		}
		text, _ := json.Marshal(value.Any{Value: v}) // values always marshal
		return string(text)
	}
	for i, m := range slices.Concat(after, before) {
		was, _ := before.Get(m.Key)
		if now, stays := after.Get(m.Key); stays == (i < len(after)) && !value.Equal(was, now) {
			fields = append(fields, describe.Field{Name: m.Key, Before: shown(was), After: shown(now)})
		}
	}
	return fields
}

func fileItem(v *core.View, path string) (item describe.Item, err error) {
	f := v.Config.Folders
	item = describe.Item{Name: path, Action: describe.Edited}
	item.Live = !slices.ContainsFunc([]string{config.Dir, f.Documents, f.Storage}, func(folder string) bool { return snapshot.Inside(folder, path) })
	var texts [2]string
	for i, state := range [...]*history.State{v.Main.State, v.State} {
		r := state.Latest(path)
		if !r.Exists() {
			item.Action = [...]describe.Action{describe.Added, describe.Deleted}[i]
			continue
		}
		text, isWhole, err := core.Shown(state, r)
		if err != nil {
			return item, err
		}
		if isWhole {
			texts[i] = text
		} else {
			item.Note, _, _ = strings.Cut(text[1:], ",")
		}
	}
	if texts[0] != texts[1] {
		item.Fields = []describe.Field{{Before: texts[0], After: texts[1]}}
	}
	return item, nil
}
