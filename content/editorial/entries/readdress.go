package entries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

// addresser settles what a write does to an entry's address, whether by its
// slug, its date, a title or a term in its URL, a restored text or a move.
type addresser struct{ *editing }

// text is the one that decides the entry's address.
func (a addresser) text() *codec.Document { return cmp.Or(a.file, a.draft) }

func (a addresser) url() string { return urlOf(a.tx.Snapshot, a.page(a.text()), a.text()) }

// before returns the entry and its site as visitors know them. The earlier steps of a move may have changed either.
func (a addresser) before() (*snapshot.Snapshot, *snapshot.Entry) {
	if site := a.tx.Unshifted(); site.Entry(a.id) != nil {
		return site, site.Entry(a.id)
	}
	return a.tx.Snapshot, a.old
}

// settle keeps the old URL working, takes the new one, and tells the write if references have to follow.
func (a addresser) settle() error {
	old := a.was()
	hasMoved := a.old != nil && (a.path != old.Path || a.place.Slug != old.Slug)
	isAsLive := a.isLive() == (old.Live() != nil) && a.deletedAt.IsZero() == (old.Trashed == nil)
	if !hasMoved && isAsLive && a.text() == cmp.Or(old.File, old.Working) && a.record.PublishedAt.Equal(old.Record.PublishedAt) {
		return nil
	}
	was, now := "", a.url()
	if a.old != nil {
		was = PlainURL(a.before())
	}
	if a.old != nil && (hasMoved || !isAsLive || was != now || a.withholds() || a.unsettlesText()) {
		a.tx.NoteShift(a.id)
	}
	isElsewhere := now != "" && (was == "" || !generator.SameURL(was, now))
	if isElsewhere && was != "" && a.hasBeenPublic() {
		if err := a.editRedirects(was, now); err != nil {
			return err
		}
	}
	if now == "" || !a.isLive() || old.Live() != nil && !isElsewhere {
		return nil
	}
	a.noteNamesake()
	return a.claim(now)
}

// noteNamesake lets the links to another page follow, if they call it by a short name that is now this one's too.
func (a addresser) noteNamesake() {
	key := shortNameKey(a.tx.Generator.Names(a.page(a.file)), a.place.Locale)
	if key == "" {
		return
	}
	var namesakes []string
	for id := range claims(a.tx.Snapshot).With(key) {
		if id != a.id {
			namesakes = append(namesakes, id)
		}
		if len(namesakes) > 1 { // so the name has been of no use before
			return
		}
	}
	for _, id := range namesakes {
		a.tx.NoteShift(id)
	}
}

// withholds reports whether the write makes the generator leave out a page that it has built.
func (a addresser) withholds() bool {
	if !a.isLive() || a.tx.Generator.Standing(a.page(a.file)).Withheld(a.tx.Now) == "" {
		return false
	}
	site, old := a.before()
	return site.Withheld(old, a.tx.Now) == ""
}

// unsettlesText reports whether the write may take away an anchor, or part a link from its definition.
func (a addresser) unsettlesText() bool {
	was, now := cmp.Or(a.old.File, a.old.Working), a.text()
	if was == nil || now == nil || !was.HasBody() || was.Body() == now.Body() {
		return false
	}
	dialect := a.tx.Generator.Dialect(a.path)
	before, after := markup.Scan(dialect, was.Body()), markup.Scan(dialect, now.Body())
	return !after.KeepsAnchorsOf(before) || len(after.Parted(before)) > 0
}

func (a addresser) hasBeenPublic() bool {
	site, old := a.before()
	isEmbargoed := site.Generator.Standing(site.Page(old)).From.After(a.tx.Now)
	return !isEmbargoed && (a.old.Live() != nil || !a.old.Record.PublishedAt.IsZero())
}

// editRedirects adds one former URL and drops another; either may be "".
func (a addresser) editRedirects(add, drop string) error {
	a.record.FormerURLs = withRedirect(a.record.FormerURLs, "", drop)
	if a.tx.Generator.RedirectKey(a.collection) == "" {
		a.record.FormerURLs = withRedirect(a.record.FormerURLs, add, drop)
		return nil
	}
	root := a.tx.Generator.RedirectRoot(a.page(a.text()), drop)
	return a.editTexts(func(doc *codec.Document) (*codec.Document, error) {
		key := redirectKeyIn(a.tx.Snapshot, a.collection, doc)
		formers := a.pinned(namesIn(held(doc, key)), add, drop)
		return a.listing(doc, withRedirect(formers, strings.TrimPrefix(add, root), strings.TrimPrefix(drop, root)))
	})
}

// pinned spells from the root each relative redirect that is to be dropped, or
// that would mean another URL now that the page has left the URL was, which may be "".
func (a addresser) pinned(formers []string, was, drop string) (spelled []string) {
	site, page, now := a.tx.Generator, a.page(a.text()), a.url()
	for _, former := range formers {
		meant, means := site.RedirectFrom(page, cmp.Or(was, now), former), site.RedirectFrom(page, now, former)
		hasDrifted := meant != means && slices.Contains(PlainRedirects(a.before()), meant)
		switch {
		case strings.HasPrefix(former, "/") || !site.Redirects.PageRelative:
		case hasDrifted:
			former = strings.TrimPrefix(meant, site.RedirectRoot(page, meant))
		case generator.SameURL(means, drop):
			former = strings.TrimPrefix(means, site.RedirectRoot(page, means))
		}
		spelled = append(spelled, former)
	}
	return spelled
}

// listing returns doc with these former URLs under the generator's key.
func (a addresser) listing(doc *codec.Document, formers []string) (*codec.Document, error) {
	key := redirectKeyIn(a.tx.Snapshot, a.collection, doc)
	var items []any
	for _, former := range formers {
		items = append(items, former)
	}
	if key == "" || value.Equal(value.AsList(held(doc, key)), items) {
		return doc, nil
	}
	return apply(a.collection, doc, listPatch(key, held(doc, key), items))
}

// keepingRedirects returns a text from the past with the former URLs that the entry has now.
func (a addresser) keepingRedirects(past *codec.Document) (*codec.Document, error) {
	now := a.working()
	if now == nil {
		return past, nil
	}
	formers := namesIn(held(past, redirectKeyIn(a.tx.Snapshot, a.collection, past)))
	for _, former := range namesIn(held(now, redirectKeyIn(a.tx.Snapshot, a.collection, now))) {
		if !slices.Contains(formers, former) {
			formers = append(formers, former)
		}
	}
	doc, err := a.listing(past, formers)
	return doc, a.explain(err)
}

func withRedirect(formers []string, add, drop string) (kept []string) {
	for _, former := range formers {
		if drop == "" || !generator.SameURL(former, drop) {
			kept = append(kept, former)
		}
	}
	if add != "" && !slices.ContainsFunc(kept, func(former string) bool { return generator.SameURL(former, add) }) {
		kept = append(kept, add)
	}
	return kept
}

// checkURLIsFree refuses a URL at which the generator builds another page, since one of the two would vanish.
func (a addresser) checkURLIsFree(url string) error {
	if url == "" || a.tx.Generator.Name == "" {
		return nil
	}
	for _, other := range Claimants(a.tx.Snapshot, url, a.place.Locale) {
		isBuilt := other.Live() != nil && a.tx.Generator.Standing(a.tx.Page(other)).Never == ""
		if other.ID != a.id && isBuilt && generator.SameURL(PlainURL(a.tx.Snapshot, other), url) {
			return fault.New(fault.SlugConflict, "%s would be at %s, where %s is. Give it another slug, title or URL.",
				a.path, generator.Escaped(url), other.Path)
		}
	}
	return nil
}

// claim takes a URL from the entries that still redirect from it. Zola refuses
// to build such a site, and Jekyll would hide the new page.
func (a addresser) claim(url string) error {
	if err := a.checkURLIsFree(url); err != nil {
		return err
	}
	for _, other := range Claimants(a.tx.Snapshot, url, a.place.Locale) {
		if other.ID == a.id || other.Problem != nil {
			continue
		}
		if slices.ContainsFunc(other.Record.FormerURLs, func(former string) bool { return generator.SameURL(former, url) }) {
			a.tx.NoteShift(other.ID) // the site's list of redirects may have it too
		}
		former := begin(a.tx, other)
		if err := (addresser{former}).editRedirects("", url); err != nil {
			return err
		}
		if err := (storer{former}).write(); err != nil {
			return err
		}
	}
	return nil
}
