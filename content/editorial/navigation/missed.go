package navigation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/repo/history"
)

const (
	itemIsOut   = "This item was taken out when its page left the site. "
	itemReturns = itemIsOut + "Publishing the page puts it back: "
	itemIsLost  = itemIsOut + "Once the page is published, put it back with file_edit: "
)

// returnItems looks, for each page that a write brings back, at the items that went in the commit that removed it.
// It puts them back once the page is published, and reports those that are still out.
func (w write) returnItems(shift *core.Shift) error {
	for _, change := range shift.Entries {
		was, now := change.Old, change.New
		if was.File != nil || now == nil || now.Trashed != nil || was.Trashed == nil && now.File == nil {
			continue
		}
		removal := shift.Before.State.Latest(was.Path)
		if removal == nil || removal.Exists() {
			continue
		}
		back := comeback{w, now, namesOf(shift.Before, was), namesOf(w.tx.Snapshot, now), removal.Seq}
		for _, f := range filesOf(w.tx.Snapshot) {
			if !core.IsSiteFile(w.tx.Snapshot, f.Path) || f.lists(w.tx.Generator, now, back.names) {
				continue
			}
			if err := back.mend(f, was); err != nil {
				return err
			}
		}
	}
	return nil
}

// comeback is a page that returns.
type comeback struct {
	write
	page            *snapshot.Entry
	oldNames, names []pageName
	// left is the place in history of the commit that removed it.
	left int
}

// revisionOf returns what the commit that removed the page made of a file, or nil.
func (c comeback) revisionOf(path string) *history.Revision {
	r := c.tx.State.Latest(path)
	for r != nil && r.Seq > c.left {
		r = r.Before
	}
	if r == nil || r.Seq != c.left {
		return nil
	}
	return r
}

func (c comeback) mend(f *file, was *snapshot.Entry) error {
	r := c.revisionOf(f.Path)
	if r == nil {
		return nil
	}
	earlier, _ := snapshot.Text(c.tx.State, r.Before) // what cannot be read has had no items
	// The redirects that the entry's record has are put back when it is published.
	missed := slices.DeleteFunc(c.linksIn(f.Path, earlier, c.oldNames), func(l *link) bool {
		return l.place.Redirects && isRecorded(was, l)
	})
	// Another redirect stays out, since a page may have taken its URL.
	items := slices.DeleteFunc(slices.Clone(missed), func(l *link) bool { return l.place.Redirects })
	text, fits := c.withItems(f.Path, earlier, items)
	if fits && c.page.Live() != nil {
		err := c.tx.Put(f.Path, text) // the caller may be held to other paths
		fits = err == nil
	}
	for _, l := range missed {
		switch {
		case !fits || l.place.Redirects:
			c.reportOut(l, itemIsLost)
		case c.page.Live() == nil:
			c.reportOut(l, itemReturns)
		default:
			c.report.Links, c.report.Files = c.report.Links+1, append(c.report.Files, f.Path)
		}
	}
	return c.tx.Refresh()
}

func (c comeback) reportOut(l *link, reason string) {
	if c.tx.MayReadFile(l.file.Path) {
		(&rewrite{write: c.write, file: l.file}).leave(l, reason+strings.TrimSpace(l.file.Excerpt(l.item())))
	}
}

// linksIn returns those of a file's text that have one of the page's names.
func (c comeback) linksIn(path, source string, names []pageName) (links []*link) {
	site := c.tx.Generator
	isOwn := func(spelled spelling) bool {
		return slices.ContainsFunc(names, func(n pageName) bool { return n.name == spelled.name })
	}
	for _, f := range parse(site, path, source, site.NavigationIn(path)) {
		for _, l := range f.links {
			if l.covers(site, c.page.Path) && slices.ContainsFunc(spellings(site, l.naming, l.text()), isOwn) {
				links = append(links, l)
			}
		}
	}
	return links
}

// withItems returns a file with the items of an earlier text of it back in their places. They fit if they were
// this very entry's, still name it, land in the groups that they had, and bring neither code nor anything else.
func (c comeback) withItems(path, earlier string, items []*link) (text string, fits bool) {
	isSameEntry := c.revisionOf(snapshot.Trash.Path(c.page.ID)).Exists() ||
		c.revisionOf(snapshot.Drafts.Path(c.page.ID)).Exists()
	current, err := snapshot.Text(c.tx.State, c.tx.State.Latest(path))
	if len(items) == 0 || !isSameEntry || err != nil {
		return "", false
	}
	text, isClean := codec.MergeLines(without(items), earlier, current)
	landed := slices.DeleteFunc(c.linksIn(path, text, c.names), func(l *link) bool { return l.place.Redirects })
	isInPlace := slices.EqualFunc(items, landed, func(a, b *link) bool { return slices.Equal(groupsOf(a), groupsOf(b)) })
	return text, isClean && isInPlace && without(landed) == current &&
		!sitefiles.ChangesCode(c.tx.Generator, path, current, text)
}

// without returns the text of a file less some of its links, as a deletion leaves it, or "" if it cannot.
func without(links []*link) string {
	r := rewrite{write: write{report: &core.References{}}, file: links[0].file, edits: literal.NewEdits()}
	for _, l := range links {
		r.remove(l)
	}
	text, _ := r.Apply(r.edits)
	return text
}

// groupsOf returns the keys and labels of all that a link is in.
func groupsOf(l *link) (groups []string) {
	for n := l.node.Parent; n != nil; n = n.Parent {
		groups = append(groups, n.Key, n.Text("label", "text", "title", "name"))
	}
	return groups
}

// isRecorded reports whether a redirect's target belongs to a rule from one of an entry's former URLs.
func isRecorded(e *snapshot.Entry, l *link) bool {
	from := urlNameOfFile(cmp.Or(l.item().Key, l.item().Text(literal.From)))
	return slices.ContainsFunc(e.Record.FormerURLs, func(former string) bool { return urlName(former) == from })
}
