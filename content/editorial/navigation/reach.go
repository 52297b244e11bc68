package navigation

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator"
)

// Gap says where to add a page that the navigation does not reach.
type Gap struct {
	Notice string `json:"notice"`
	// Path is the file to edit.
	Path string `json:"path"`
	Line int    `json:"line,omitzero" doc:"That of the nearest page's link."`
	Near string `json:"near,omitzero" doc:"The item that has it, as it is written."`
	Link string `json:"link,omitzero" doc:"What that file would call the page."`
}

// GapFor returns nil if the navigation reaches a page, or is not meant to.
func GapFor(v *core.View, e *snapshot.Entry) *Gap {
	site := v.Generator
	if !v.ReadsEntries() || site.NeedsNoNavigation != nil && site.NeedsNoNavigation(e.Path) {
		return nil
	}
	files := filesOf(v.Snapshot)
	if len(files) == 0 {
		return gapInFrontMatter(v, e)
	}
	names := namesOf(v.Snapshot, e)
	if slices.ContainsFunc(files, func(f *file) bool { return f.reaches(site, e, names) }) {
		return nil
	}
	nearest, own := nearestLink(site, files, e, names)
	if nearest == nil {
		return gapInFrontMatter(v, e)
	}
	gap := &Gap{Path: nearest.file.Path, Link: nearest.spellLike(site, own)}
	gap.Notice = "The navigation does not reach this page. To add it, edit " + gap.Path + " with file_edit."
	if !core.IsSiteFile(v.Snapshot, gap.Path) || !v.MayReadFile(gap.Path) {
		gap.Notice = "The navigation does not reach this page, and you may not edit " + gap.Path + ". Ask the site's owner to add it."
		return gap
	}
	gap.Line, _ = nearest.file.Line(nearest.node)
	gap.Near = nearest.file.Excerpt(nearest.item())
	return gap
}

// lists reports whether the file has a link to the page itself.
func (f *file) lists(site *generator.Site, e *snapshot.Entry, names []pageName) bool {
	return slices.ContainsFunc(names, func(n pageName) bool {
		l := f.named[n.name]
		return l != nil && (n.naming == generator.ByURL || l.covers(site, e.Path))
	})
}

func (f *file) reaches(site *generator.Site, e *snapshot.Entry, names []pageName) bool {
	return f.lists(site, e, names) || slices.ContainsFunc(foldersOf(site, e.Path), func(folder name) bool {
		l := f.named[folder]
		return l != nil && l.place.Complete && l.node.Key != l.place.Base && l.covers(site, e.Path)
	})
}

// nearestLink returns the last link to a page in the same folder. Navigation that should have all pages
// comes first, and may have its nearest in another folder.
func nearestLink(site *generator.Site, files []*file, e *snapshot.Entry, names []pageName) (nearest *link, own pageName) {
	best := -1
	for _, f := range files {
		for _, n := range names {
			for _, near := range f.folders {
				score := closeness(near, n)
				if score >= max(best, 0) && near.last.covers(site, e.Path) {
					nearest, own, best = near.last, n, score
				}
			}
		}
	}
	return nearest, own
}

// closeness is negative if a page has no place among the links to a folder.
func closeness(near folder, page pageName) int {
	const perFolder, forSame, forComplete = 2, 1, 1000
	dir := path.Dir(page.text)
	if near.naming != page.naming || !near.last.place.Complete && near.text != dir {
		return -1
	}
	score, theirs := 0, strings.Split(near.text, "/")
	for i, segment := range strings.Split(dir, "/") {
		if i == len(theirs) || segment != theirs[i] {
			break
		}
		score += perFolder
	}
	if near.text == dir {
		score += forSame
	}
	if near.last.place.Complete {
		score += forComplete
	}
	return score
}

// spellLike writes a page's name as the link has its own.
func (l *link) spellLike(site *generator.Site, page pageName) string {
	for _, s := range spellings(site, l.naming, l.text()) {
		if s.naming != page.naming {
			continue
		}
		s.fragment = ""
		like := pageName{s.name, page.ending}
		if strings.HasSuffix(s.ending, "/") {
			like.ending = s.ending
		}
		if l.base != nil {
			return strings.TrimPrefix(s.respell(like, page), l.base.Value)
		}
		return s.respell(like, page)
	}
	return page.text
}

// gapInFrontMatter goes by whether the pages beside a new one put themselves in a menu.
func gapInFrontMatter(v *core.View, e *snapshot.Entry) *Gap {
	const enough = 10
	keys := v.Generator.MenuKeys()
	if len(keys) == 0 || e.Working == nil || menuKeyOf(keys, e) != "" {
		return nil
	}
	folder, _ := path.Split(e.Slug)
	looked := 0
	for other := range v.WithSlugPrefix(e.Collection, folder) {
		isBeside := other.Live() != nil && path.Dir(other.Slug) == path.Dir(e.Slug) && !strings.HasSuffix(generator.Stem(other.Path), "_index")
		if key := menuKeyOf(keys, other); key != "" && isBeside {
			return &Gap{Path: e.Path, Notice: fmt.Sprintf("No menu has this page. To add it, give it the key %s, as %s has.", key, other.Path)}
		}
		looked++
		if looked == enough {
			break
		}
	}
	return nil
}

// menuKeyOf returns the key by which a page puts itself in a menu, or "".
func menuKeyOf(keys []string, e *snapshot.Entry) string {
	if e.Working == nil {
		return ""
	}
	for _, m := range e.Working.Fields {
		if slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, m.Key) }) {
			return m.Key
		}
	}
	return ""
}
