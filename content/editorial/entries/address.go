package entries

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// URL returns the percent-encoded path at which the site's generator publishes
// an entry, or will; "" if it has none or that cannot be known.
func URL(s *snapshot.Snapshot, e *snapshot.Entry) string { return address.Escaped(addressOf(s, e)) }

// Redirects returns the former URLs of an entry, as [URL] spells them: those
// that its file lists for the generator, then those that its record keeps.
func Redirects(s *snapshot.Snapshot, e *snapshot.Entry) (urls []string) {
	if doc := cmp.Or(e.File, e.Working); doc != nil {
		root := address.RedirectRoot(&s.Config, addressOf(s, e), e.Locale)
		for _, former := range namesIn(held(doc, address.RedirectKey(&s.Config, s.Collection(e.Collection)))) {
			urls = append(urls, address.Escaped(root+"/"+strings.TrimPrefix(former, "/")))
		}
	}
	for _, former := range e.Record.FormerURLs {
		urls = append(urls, address.Escaped(former))
	}
	return urls
}

func addressOf(s *snapshot.Snapshot, e *snapshot.Entry) string {
	c, place := s.Collection(e.Collection), e.Place
	place.Slug, place.ID, place.Locale = e.Slug, e.ID, e.Locale
	return addressAt(s, c, place, cmp.Or(e.File, e.Working), cmp.Or(publishedAt(c, e), e.CreatedAt))
}

// addressAt takes published as the page's time, unless a generator will go by the file's own date.
func addressAt(s *snapshot.Snapshot, c *schema.Collection, place schema.Place, doc *codec.Document, published time.Time) string {
	if doc == nil {
		return ""
	}
	if date, dated := dateOf(c, doc.Fields, place); dated && s.Config.Generator != "" {
		published = date
	}
	return address.Of(&s.Config, c, address.Page{Place: place, Fields: doc.Fields, Time: published})
}

func (e *editing) address() string {
	place, published := e.place, e.record.PublishedAt
	place.ID = e.id
	if published.IsZero() && e.old != nil {
		published = publishedAt(e.collection, e.old)
	}
	return addressAt(e.tx.Snapshot, e.collection, place, cmp.Or(e.file, e.draft), cmp.Or(published, e.tx.Now))
}

// redirect keeps the address that a move takes from a page which has been public.
func (e *editing) redirect() error {
	if old := e.old; old == nil || (e.path == old.Path && e.place.Slug == old.Slug) || (old.Live() == nil && old.Record.PublishedAt.IsZero()) {
		return nil
	}
	was, now := addressOf(e.tx.Snapshot, e.old), e.address()
	if was == "" || now == "" || address.Same(was, now) {
		return nil
	}
	return e.editRedirects(was, now)
}

// editRedirects adds one former address and drops another; either may be "".
func (e *editing) editRedirects(add, drop string) error {
	site := &e.tx.Config
	key, root := address.RedirectKey(site, e.collection), address.RedirectRoot(site, drop, e.place.Locale)
	e.record.FormerURLs = withRedirect(e.record.FormerURLs, "", drop)
	if key == "" {
		e.record.FormerURLs = withRedirect(e.record.FormerURLs, add, drop)
		return nil
	}
	return e.editTexts(func(doc *codec.Document) (*codec.Document, error) {
		was := held(doc, key)
		var items []any
		for _, former := range withRedirect(namesIn(was), strings.TrimPrefix(add, root), strings.TrimPrefix(drop, root)) {
			items = append(items, former)
		}
		if value.Equal(itemsOf(was), items) {
			return doc, nil
		}
		return apply(e.collection, doc, listPatch(key, was, items))
	})
}

func withRedirect(formers []string, add, drop string) (kept []string) {
	for _, former := range formers {
		if !address.Same(former, drop) {
			kept = append(kept, former)
		}
	}
	if add != "" && !slices.ContainsFunc(kept, func(former string) bool { return address.Same(former, add) }) {
		kept = append(kept, add)
	}
	return kept
}

// reclaimAddress takes the address of a page that has just appeared from any
// entry that had its slug and still redirects from there. Zola refuses to build
// such a site, and Jekyll would hide the new page.
func (e *editing) reclaimAddress() error {
	if !e.isLive() || (e.was().Live() != nil && e.path == e.old.Path) {
		return nil
	}
	for other := range e.tx.WithFormerSlug(e.collection.Slug, e.place.Slug) {
		if other.ID == e.id || other.Locale != e.place.Locale || other.Problem != nil || e.address() == "" {
			continue
		}
		former := begin(e.tx, other)
		if err := former.editRedirects("", e.address()); err != nil {
			return err
		}
		if err := former.storeAlone(); err != nil {
			return err
		}
	}
	return nil
}
