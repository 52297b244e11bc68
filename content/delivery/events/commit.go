// Package events says what the commits of the live branch changed: to each
// reader as much as they may know, and to a build whether it has work to do.
package events

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/repo/history"
)

// Action is what happened to a thing, as one reader sees it: to someone who
// reads no drafts, publishing creates an entry and unpublishing deletes it.
type Action string

// The actions.
const (
	Created Action = "created"
	Updated Action = "updated"
	Deleted Action = "deleted"
)

func actionOf(was, is bool) Action {
	switch {
	case !was:
		return Created
	case !is:
		return Deleted
	}
	return Updated
}

// Change names one thing that a commit changed. It holds none of its content.
type Change struct {
	Kind   core.Kind `json:"kind"`
	Action Action    `json:"action"`
	Path   string    `json:"path"`
	// Live is set if the built site changes with it.
	Live bool `json:"live"`
	// ID is that of an entry or a media file.
	ID         string `json:"id,omitzero"`
	Collection string `json:"collection,omitzero"`
	Slug       string `json:"slug,omitzero"`
	Locale     string `json:"locale,omitzero"`
	// Status is an entry's, or "trashed".
	Status string `json:"status,omitzero"`
	// FormerPath is set if the entry moved.
	FormerPath string `json:"formerPath,omitzero"`
}

// fact is a change before anyone's rights are applied.
type fact struct {
	Change
	// public is an entry's change for those who read no drafts; nil if they see none.
	public *Change
	// before and after are a file's revisions.
	before, after *history.Revision
}

// commit is what one commit of the live branch did.
type commit struct {
	*history.Commit
	// schemas give its paths their meaning, before and after.
	schemas [2]*snapshot.Schema
	facts   []fact
}

func compare(from, to *snapshot.Snapshot) *commit {
	c := &commit{schemas: [...]*snapshot.Schema{from.Schema, to.Schema}}
	for c.Commit = range to.State.Commits() {
		break
	}
	for _, change := range snapshot.EntriesToCompare(from, to) {
		if f, differs := entryFact(change.Old, change.New); differs {
			c.facts = append(c.facts, f)
		}
	}
	for _, file := range history.Changed(from.State, to.State) {
		if f, counts := fileFact(from, to, file); counts {
			c.facts = append(c.facts, f)
		}
	}
	slices.SortStableFunc(c.facts, func(a, b fact) int { return strings.Compare(a.Path, b.Path) })
	// An upload writes a file and its record.
	c.facts = slices.CompactFunc(c.facts, func(a, b fact) bool { return a.Kind == core.MediaKind && a.Change == b.Change })
	return c
}

func entryFact(was, is *snapshot.Entry) (f fact, differs bool) {
	if was != nil && is != nil && is.HasRev(was.Rev()) && was.Path == is.Path && was.Status == is.Status {
		return f, false
	}
	f.Change = entryChange(was, is)
	f.Live = liveVersion(was) != liveVersion(is)
	if f.Live {
		f.public = new(entryChange(ifLive(was), ifLive(is)))
		f.public.Live = true
	}
	return f, true
}

func ifLive(e *snapshot.Entry) *snapshot.Entry {
	if liveVersion(e) == "" {
		return nil
	}
	return e
}

func entryChange(was, is *snapshot.Entry) Change {
	e := cmp.Or(is, was)
	c := Change{Kind: core.EntryKind, Action: actionOf(was != nil, is != nil), Path: e.Path, ID: e.ID, Collection: e.Collection, Slug: e.Slug, Locale: e.Locale}
	if is == nil {
		return c
	}
	c.Status = string(is.Status)
	if is.Trashed != nil {
		c.Status = "trashed"
	}
	if was != nil && was.Path != is.Path {
		c.FormerPath = was.Path
	}
	return c
}

func fileFact(from, to *snapshot.Snapshot, file string) (f fact, counts bool) {
	f.before, f.after = from.State.Latest(file), to.State.Latest(file)
	if f.before.Hash() == f.after.Hash() || from.AtFile(file) != nil || to.AtFile(file) != nil {
		return f, false
	}
	kind := core.KindOf(to, file)
	if !f.after.Exists() {
		kind = core.KindOf(from, file)
	}
	f.Change = Change{Kind: kind, Action: actionOf(f.before.Exists(), f.after.Exists()), Path: file, Live: isLive(kind)}
	if kind != core.MediaKind {
		return f, !slices.Contains(untold, kind)
	}
	was, is := mediaAt(from, file), mediaAt(to, file)
	if named := cmp.Or(is, was); named != nil {
		f.Action, f.ID, f.Path = actionOf(was != nil, is != nil), named.ID, named.Path()
	}
	return f, f.ID != ""
}

// mediaAt returns the media that a file is, or is the record of.
func mediaAt(s *snapshot.Snapshot, file string) *media.File {
	if snapshot.Inside(core.MediaRecordsDir, file) {
		return media.Find(s, strings.TrimSuffix(path.Base(file), path.Ext(file)))
	}
	return media.WithKey(s, strings.TrimPrefix(file, s.Config.Folders.Media+"/"))
}

// isLive reports whether a file of that kind, which is no entry's, goes into the built site.
func isLive(kind core.Kind) bool {
	return slices.Contains([]core.Kind{
		core.MediaKind, core.MenuKind, core.TaxonomyKind, core.BylineKind, core.SettingsKind, core.PublicationKind, core.DataKind, core.AssetKind,
	}, kind)
}

// untold are the kinds of file that have no event of their own.
var untold = []core.Kind{"", core.EntryKind, core.DataKind, core.AssetKind}
