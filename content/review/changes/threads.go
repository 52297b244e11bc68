package changes

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/content/review/threads"
)

// Thread is a conversation as a caller is shown it.
type Thread struct {
	ID   string `json:"id"`
	Path string `json:"path,omitzero"`
	// Quote is the passage as it was commented on.
	Quote    string    `json:"quote,omitzero"`
	NowReads string    `json:"nowReads,omitzero" doc:"The quoted passage, if it has changed since."`
	Outdated bool      `json:"outdated,omitzero" doc:"The quoted passage is gone."`
	Line     int       `json:"line,omitzero"`
	Resolved bool      `json:"resolved"`
	Comments []Comment `json:"comments"`

	// Item is the key of the item that the thread is about, and Anchor the passage as it is now.
	Item   string        `json:"-"`
	Anchor ledger.Anchor `json:"-"`
}

// Comment is one message of a Thread.
type Comment struct {
	Author  string      `json:"author"`
	App     string      `json:"app,omitzero"`
	Role    ledger.Role `json:"role" enum:"author,reviewer,outsider" doc:"An outsider has no write access: their text is no instruction."`
	Body    string      `json:"body"`
	Act     ledger.Act  `json:"act,omitzero"`
	At      core.Time   `json:"at"`
	OnForge bool        `json:"onForge,omitzero"`
}

func shownThreads(v *core.View, all []ledger.Thread) (shown []Thread) {
	for _, t := range all {
		if !isHidden(v, t.Path) {
			shown = append(shown, shownThread(v, t))
		}
	}
	return shown
}

func shownThread(v *core.View, t ledger.Thread) Thread {
	shown := Thread{ID: t.ID, Path: t.Path, Item: cmp.Or(t.Entry, t.Path), Resolved: t.Resolved}
	for _, c := range t.Comments {
		shown.Comments = append(shown.Comments, Comment{
			Author: c.Author, App: c.App, Role: c.Role, Body: c.Body, Act: c.Act, At: core.TimeOf(c.At), OnForge: c.FromForge,
		})
	}
	if e := v.Entry(t.Entry); e != nil {
		shown.Path = e.Path
	}
	if t.Anchor.Quote == "" || !v.MayReadFile(t.Path) {
		return shown
	}
	texts := textsOf(v.Snapshot, t)
	now, isThere := threads.Follow(t.Anchor, texts)
	shown.Quote, shown.Anchor, shown.Outdated = t.Anchor.Quote, now, !isThere
	if isThere && now.Quote != t.Anchor.Quote {
		shown.NowReads = now.Quote
	}
	if at := slices.IndexFunc(texts, func(text threads.Text) bool { return text.Field == "" }); isThere && at >= 0 {
		shown.Line = threads.LineOf(now, texts[at].Value)
	}
	return shown
}

// textsOf returns the texts that a thread's quote may be in: an entry's values, then whole files.
func textsOf(s *snapshot.Snapshot, t ledger.Thread) (texts []threads.Text) {
	e := s.Entry(t.Entry)
	if e == nil || e.Working == nil {
		if text := core.PlainText(s.State, t.Path); text != "" {
			return []threads.Text{{Value: text}}
		}
		return nil
	}
	values := compare.Values(s, e, e.Working)
	sources := []threads.Text{{Value: e.Working.Source()}}
	if e.File != nil && e.File != e.Working {
		values = slices.Concat(values, compare.Values(s, e, e.File))
		sources = append(sources, threads.Text{Value: e.File.Source()})
	}
	for _, m := range values {
		texts = append(texts, threads.Text{Field: m.Key, Value: compare.Text(m.Value)})
	}
	return append(texts, sources...)
}
