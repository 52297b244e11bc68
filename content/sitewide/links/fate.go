package links

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
)

// Why a link cannot follow.
const (
	pageIsGone     = "The page that it leads to is no longer on the site."
	noSpelling     = "What it leads to has moved out of reach of a link of this kind."
	headingIsGone  = "The page no longer has the heading or id that it leads to."
	labelIsGone    = "The label no longer has a definition."
	leadsToNothing = "The text is from the past, and the page or file that this names is no longer there."
)

// fate is what a write means for one link: its target from now on, and why that is no good, if it is not.
type fate struct{ target, problem string }

// shifted is a site before and after a write.
type shifted struct {
	*core.Shift
	before, after *Site
	now           time.Time
	// edited has, by id, the entries whose text the write has changed.
	edited map[string]*editedText
}

// editedText is the text of an entry before and after. It is read when a link first needs it.
type editedText struct {
	snapshot.EntryChange
	was, now outlined
	became   []int
}

func newShifted(tx *core.Tx, shift *core.Shift) *shifted {
	s := &shifted{Shift: shift, before: Of(shift.Before), after: Of(tx.Snapshot), now: tx.Now, edited: map[string]*editedText{}}
	for _, change := range shift.Entries {
		if change.New == nil {
			continue
		}
		was, now := cmp.Or(change.Old.File, change.Old.Working), cmp.Or(change.New.File, change.New.Working)
		if was != nil && now != nil && was.Body() != now.Body() {
			s.edited[change.Old.ID] = &editedText{EntryChange: change}
		}
	}
	return s
}

// IsBuilt reports whether a build at that time has an entry, which may be nil.
func (s *Site) IsBuilt(e *snapshot.Entry, at time.Time) bool {
	return e != nil && e.Live() != nil && s.Withheld(e, at) == ""
}

func (s *shifted) hasLeft(was, now *snapshot.Entry) bool {
	return now == nil || now.Trashed != nil || s.before.IsBuilt(was, s.now) && !s.after.IsBuilt(now, s.now)
}

// isRenamed reports whether an entry has another name in any space.
func (s *shifted) isRenamed(was, now *snapshot.Entry) bool {
	if was.Path != now.Path || entries.PlainURL(s.before.Snapshot, was) != entries.PlainURL(s.after.Snapshot, now) {
		return true
	}
	return s.before.generatorNames(was) != s.after.generatorNames(now)
}

// hasGainedNamesake reports whether an entry's short name has come to be another's too.
func (s *shifted) hasGainedNamesake(e *snapshot.Entry) bool {
	name, has := s.after.nameIn(byBase, e)
	return has && s.before.named(byBase, name, e) != nil && s.after.named(byBase, name, e) == nil
}

// tails returns all that a link may end in if the write bears on it.
func (s *shifted) tails() Tails {
	tails := Tails{}
	for _, change := range s.Entries {
		was, now := change.Old, change.New
		switch {
		case was.Trashed != nil:
		case s.hasLeft(was, now) || s.isRenamed(was, now):
			tails.AddEntry(s.before, was)
			tails.addFolders(was.Path)
			tails.addFolders(entries.PlainURL(s.before.Snapshot, was))
			if now != nil {
				tails.AddEntry(s.after, now) // whose new name may take another's links
			}
			if was.Place().Bundle {
				for r := range s.before.State.Files(path.Dir(was.Path) + "/") {
					tails.AddPath(r.Path)
				}
			}
		case s.edited[was.ID] != nil || s.hasGainedNamesake(now):
			tails.AddEntry(s.before, was)
		}
	}
	for file := range s.Files {
		tails.AddPath(file)
		tails.addFolders(file)
	}
	return tails
}

// referrer is an entry whose links may have to change.
type referrer struct {
	// was is the entry as site has it, for which its links were written.
	site     *Site
	was, now *snapshot.Entry
	// shown and drafted are the targets that its text and its draft had. Both are nil if the write has left these alone.
	shown, drafted map[string]bool
	isRestored     bool
}

func (s *shifted) referrer(now *snapshot.Entry) referrer {
	r := referrer{site: s.before, was: cmp.Or(s.before.Entry(now.ID), now), now: now}
	if file, isRestored := s.Restored[now.ID]; isRestored {
		r.site, r.was, r.isRestored = s.after.inThePast(), s.after.Moved(now, file), true
	} else if r.was.Rev() != now.Rev() {
		r.shown, r.drafted = map[string]bool{}, map[string]bool{}
		for _, link := range s.before.read(r.was).links {
			if link.InDraft && r.was.File != nil {
				r.drafted[link.Target] = true
			} else {
				r.shown[link.Target] = true
			}
		}
	}
	return r
}

// fateOf leaves alone a link that the write itself has made, if that leads somewhere.
func (s *shifted) fateOf(from referrer, link Link) fate {
	unchanged := fate{target: link.Target}
	r := respelling{from.site, s.after, s.Files, from.now, link, from.site.Resolve(from.was, link.Form, link.Target)}
	isNewToSite := from.shown != nil && !from.shown[link.Target]
	isNew := isNewToSite && !from.drafted[link.Target]
	switch {
	case r.was.IsExternal:
		return unchanged
	case (isNew || from.isRestored && !r.was.Found) && s.after.Resolve(from.now, link.Form, link.Target).Found:
		r.was = s.after.Resolve(from.now, link.Form, link.Target)
	case !r.was.Found && from.isRestored && s.after.IsKnowable(from.now, link):
		return fate{link.Target, leadsToNothing}
	case !r.was.Found && isNew:
		return unchanged
	case !r.was.Found:
		return fate{target: r.unknownTarget(from.was)}
	}
	var to *snapshot.Entry
	if r.was.Entry != nil {
		to = s.after.Entry(r.was.Entry.ID)
	}
	target := r.target()
	isOnSite := s.after.IsBuilt(from.now, s.now) && !link.InDraft
	switch isLost := r.was.Entry != nil && (to == nil || to.Trashed != nil); {
	case isLost && target == "":
		return fate{link.Target, pageIsGone}
	case target == "":
		return fate{link.Target, noSpelling}
	case to == nil:
		return fate{target: target}
	case isOnSite && s.hasLeft(r.was.Entry, to):
		return fate{target, pageIsGone}
	case from.isRestored && !s.after.HasAnchor(to, true, link.Form, r.was.Anchor):
		return fate{target, headingIsGone}
	case r.was.Anchor == "" || s.edited[to.ID] == nil || from.isRestored:
		return fate{target: target}
	}
	return s.anchorFate(s.edited[to.ID], Link{Target: target, Form: link.Form}, r.was.Anchor, isNewToSite)
}

// AnchorsAfter tells what a write has made of an anchor of the entry with an id, for links that are in no entry.
func AnchorsAfter(tx *core.Tx, shift *core.Shift) func(id, anchor string) (now, problem string) {
	s := newShifted(tx, shift)
	return func(id, anchor string) (now, problem string) {
		if s.edited[id] == nil {
			return anchor, ""
		}
		f := s.anchorFate(s.edited[id], Link{Target: "#" + anchor}, media.PathIn(anchor), false)
		return f.target[len("#"):], f.problem
	}
}

// anchorFate takes a link along with the heading that it leads to.
func (s *shifted) anchorFate(to *editedText, link Link, anchor string, isNew bool) fate {
	if to.was.anchors == nil {
		was, now := cmp.Or(to.Old.File, to.Old.Working), cmp.Or(to.New.File, to.New.Working)
		to.was = outlined{s.before.anchorsIn(to.Old, was), was.Body()}
		to.now = outlined{s.after.anchorsIn(to.New, now), now.Body()}
		to.became = pairHeadings(to.was, to.now)
	}
	old, found := to.was.place(link.Form, anchor), to.now.place(link.Form, anchor)
	next := -1
	if old >= 0 && old < len(to.became) {
		next = to.became[old]
	}
	// Where ids are compared loosely, one that was spelled exactly is kept so.
	isSame := next >= 0 && next == found && (anchor != to.was.ids[old] || anchor == to.now.ids[next])
	switch {
	case old < 0, isSame, found >= 0 && (isNew || next < 0 || found >= len(to.now.headings)):
		return fate{target: link.Target}
	case next < 0 || to.now.ids[next] == "" || to.now.headings[next].Computed && to.now.headings[next].ID == "":
		return fate{link.Target, headingIsGone}
	}
	start := link.Target[:strings.LastIndexByte(link.Target, '#')+1]
	spelled := to.now.ids[next]
	switch {
	case link.Form == markup.Wiki && anchor != to.was.ids[old]:
		spelled = to.now.headings[next].Text
	case strings.Contains(link.Target[len(start):], "%") || strings.ContainsAny(spelled, ` ()"'<>%`):
		spelled = url.PathEscape(spelled)
	}
	return fate{target: start + spelled}
}
