package navigation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/literal"
)

const itemIsOut = "This item was taken out when its page left the site. Once the page is published, put it back with file_edit: "

// missedItems returns, for each page that a write brings back, the items that went in the commit that removed it.
// They are not put back, since the page returns as a draft and their neighbours may have changed.
func missedItems(v *core.View, shift *core.Shift) (missed []core.Reference) {
	for _, change := range shift.Entries {
		was, now := change.Old, change.New
		if was.File != nil || now == nil || now.Trashed != nil || was.Trashed == nil && now.File == nil {
			continue
		}
		removal := shift.Before.State.Latest(was.Path)
		if removal == nil || removal.Exists() {
			continue
		}
		old, names := namesOf(shift.Before, was), namesOf(v.Snapshot, now)
		for _, f := range filesOf(v.Snapshot) {
			if core.IsSiteFile(v.Snapshot, f.Path) && v.MayReadFile(f.Path) && !f.reaches(v.Generator, now, names) {
				missed = append(missed, itemsBefore(v.Snapshot, f.Path, removal.Seq, was, old)...)
			}
		}
	}
	return missed
}

// itemsBefore returns those for a page that a file had before a commit, if that commit changed the file.
func itemsBefore(s *snapshot.Snapshot, path string, seq int, e *snapshot.Entry, names []pageName) (items []core.Reference) {
	r := s.State.Latest(path)
	for r != nil && r.Seq > seq {
		r = r.Before
	}
	if r == nil || r.Seq != seq {
		return nil
	}
	source, _ := snapshot.Text(s.State, r.Before) // what cannot be read has had no items
	isOwn := func(spelled spelling) bool {
		return slices.ContainsFunc(names, func(n pageName) bool { return n.name == spelled.name })
	}
	for _, f := range parse(s.Generator, path, source, s.Generator.NavigationIn(path)) {
		for _, l := range f.links {
			// The redirects that the entry's record has are put back when it is published.
			if l.place.Redirects && isRecorded(e, l) || !l.covers(s.Generator, e.Path) {
				continue
			}
			if slices.ContainsFunc(spellings(s.Generator, l.naming, l.text()), isOwn) {
				line, _ := f.Line(l.node)
				reason := itemIsOut + strings.TrimSpace(f.Excerpt(l.item()))
				items = append(items, core.Reference{Path: path, Line: line, Target: l.text(), Reason: reason})
			}
		}
	}
	return items
}

// isRecorded reports whether a redirect's target belongs to a rule from one of an entry's former URLs.
func isRecorded(e *snapshot.Entry, l *link) bool {
	from := urlNameOfFile(cmp.Or(l.item().Key, l.item().Text(literal.From)))
	return slices.ContainsFunc(e.Record.FormerURLs, func(former string) bool { return urlName(former) == from })
}
