package navigation

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator"
)

// fate is what a write has done to a name.
type fate struct {
	// page is the path that the page had, and id its entry's.
	page, id string
	was, now pageName
	// isGone is set if nothing is there any more, and isDraft if its file stays but is not built.
	isGone, isDraft bool
}

// fates holds those of each name. Versions of the docs may share one.
type fates map[name][]fate

func fatesOf(after *snapshot.Snapshot, shift *core.Shift) fates {
	all := fates{}
	for _, change := range shift.Entries {
		if change.Old.Trashed == nil {
			all.addPage(shift.Before, after, change.Old, change.New)
			all.addFolders(shift.Before, after, change.Old, change.New)
		}
	}
	return all
}

// editedPages has the names of the pages whose text the write has changed. One that languages share stands for the default's.
func editedPages(shift *core.Shift) fates {
	all, before := fates{}, shift.Before
	for _, change := range shift.Entries {
		was := change.Old
		if was.File == nil || hasLeft(was, change.New) || was.FileRevision().Hash() == change.New.FileRevision().Hash() {
			continue
		}
		for _, old := range namesOf(before, was) {
			if was.Locale == before.Config.Locales.Default || !isKeptByTranslation(before, was, old.name) {
				all[old.name] = append(all[old.name], fate{page: was.Path, id: was.ID})
			}
		}
	}
	return all
}

// mayBeIn is a quick look for one of the URLs in a text.
func (all fates) mayBeIn(text string) bool {
	for old := range all {
		if old.naming == generator.ByURL && old.text != "" && strings.Contains(text, old.text) {
			return true
		}
	}
	return false
}

func hasLeft(was, now *snapshot.Entry) bool {
	return now == nil || now.Trashed != nil || was.File != nil && now.File == nil
}

func (all fates) addPage(before, after *snapshot.Snapshot, was, now *snapshot.Entry) {
	base := fate{page: was.Path, isGone: hasLeft(was, now)}
	var names []pageName
	if !base.isGone {
		names, base.isDraft = namesOf(after, now), was.Live() != nil && now.Live() == nil
	}
	for _, old := range namesOf(before, was) {
		f := base
		f.was, f.now = old, old
		if at := slices.IndexFunc(names, func(n pageName) bool { return n.naming == old.naming }); at >= 0 {
			f.now = names[at]
		}
		if (f.isGone || f.isDraft || f.now.name != old.name) && !isKeptByTranslation(after, was, old.name) {
			all[old.name] = append(all[old.name], f)
		}
	}
}

// isKeptByTranslation reports whether a name that all languages of a page share still stands for one of them.
// Document ids are the source's alone.
func isKeptByTranslation(after *snapshot.Snapshot, was *snapshot.Entry, old name) bool {
	return old.naming != generator.ByDocumentID && slices.ContainsFunc(after.Translations(was.Group), func(other *snapshot.Entry) bool {
		return other.ID != was.ID && other.Live() != nil &&
			slices.ContainsFunc(namesOf(after, other), func(n pageName) bool { return n.name == old })
	})
}

// addFolders follows a page's folders outwards, for as long as the write has emptied them.
func (all fates) addFolders(before, after *snapshot.Snapshot, was, now *snapshot.Entry) {
	f := fate{page: was.Path, isGone: hasLeft(was, now)}
	from, to := was.Path, was.Path
	if !f.isGone {
		to = now.Path
	}
	for path.Base(from) == path.Base(to) && path.Dir(from) != "." && isEmptied(after, path.Dir(from)) {
		from, to = path.Dir(from), path.Dir(to)
		f.was.name = name{generator.ByFolder, inContent(before.Generator, from)}
		f.now.name = name{generator.ByFolder, inContent(after.Generator, to)}
		isKnown := len(all[f.was.name]) > 0 && path.Dir(all[f.was.name][0].page) == path.Dir(f.page)
		if f.was.text != "" && f.now.text != "" && !isKnown && (f.isGone || from != to) {
			all[f.was.name] = append(all[f.was.name], f)
		}
	}
}

func isEmptied(s *snapshot.Snapshot, folder string) bool {
	for e := range s.Below(folder) {
		if e.Trashed == nil {
			return false
		}
	}
	return true
}

// of returns the fate of what a link names, and how the link spells that.
func (all fates) of(site *generator.Site, l *link) (f fate, s spelling, isShifted bool) {
	for _, s := range spellings(site, l.naming, l.text()) {
		for _, f := range all[s.name] {
			if s.naming == generator.ByURL || l.covers(site, f.page) {
				return f, s, true
			}
		}
	}
	return fate{}, spelling{}, false
}
