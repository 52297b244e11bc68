package entries

import (
	"cmp"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// URL returns the percent-encoded path at which the site's generator publishes
// an entry, or will; "" if it has none or that cannot be known.
func URL(s *snapshot.Snapshot, e *snapshot.Entry) string { return generator.Escaped(PlainURL(s, e)) }

// PlainURL is URL without the encoding.
func PlainURL(s *snapshot.Snapshot, e *snapshot.Entry) string {
	page := s.Page(e)
	page.Time = cmp.Or(publishedAt(page.Collection, e), e.CreatedAt)
	return urlOf(s, page, cmp.Or(e.File, e.Working))
}

// urlOf goes by the page's time, unless a generator will go by the file's own date.
func urlOf(s *snapshot.Snapshot, page generator.Page, doc *codec.Document) string {
	if doc == nil {
		return ""
	}
	if date, dated := dateOf(page.Collection, doc.Fields, page.Place); dated && s.Generator.Name != "" {
		page.Time = date
	}
	return s.Generator.Address(snapshot.WithText(page, doc)).URL
}

// Redirects returns the former URLs of an entry, as [URL] spells them: those
// that its file lists for the generator, then those that its record keeps.
func Redirects(s *snapshot.Snapshot, e *snapshot.Entry) []string {
	urls := PlainRedirects(s, e)
	for i, url := range urls {
		urls[i] = generator.Escaped(url)
	}
	return urls
}

// PlainRedirects is Redirects without the encoding.
func PlainRedirects(s *snapshot.Snapshot, e *snapshot.Entry) (urls []string) {
	var listed []string
	if doc := cmp.Or(e.File, e.Working); doc != nil {
		listed = namesIn(held(doc, redirectKeyIn(s, s.Collection(e.Collection), doc)))
	}
	for _, former := range listed {
		urls = append(urls, s.Generator.RedirectFrom(s.Page(e), PlainURL(s, e), former))
	}
	return append(urls, e.Record.FormerURLs...)
}

// redirectKeyIn returns the key that lists a page's former URLs, as its text spells it.
func redirectKeyIn(s *snapshot.Snapshot, c *schema.Collection, doc *codec.Document) string {
	key := s.Generator.RedirectKey(c)
	for _, m := range doc.Fields {
		if s.Generator.FoldsKeys && strings.EqualFold(m.Key, key) {
			return m.Key
		}
	}
	return key
}

// IsOwnAddress reports whether a key says where a page itself is or was, so that no other page may have its value.
func IsOwnAddress(s *snapshot.Snapshot, c *schema.Collection, key string) bool {
	standard, _ := s.Generator.Key(key)
	return standard.Pins || key != "" && key == s.Generator.RedirectKey(c)
}

type claimsName struct{}

func claimKey(url, locale string) string {
	return strings.Trim(strings.TrimSuffix(url, "/index.html"), "/") + "\x00" + locale
}

// shortNameKey is that of the last part of a logical path, which Hugo's ref takes while only one page has it.
func shortNameKey(names generator.Names, locale string) string {
	if names.Logical == "" {
		return ""
	}
	return "\x00" + claimKey(path.Base(names.Logical), locale)
}

// claims finds entries by the URLs that they have or redirect from, and live ones by their short name.
func claims(s *snapshot.Snapshot) sorted.Pairs {
	return snapshot.Holders(s, claimsName{}, "", func(e *snapshot.Entry) (keys []string) {
		for _, url := range append(PlainRedirects(s, e), PlainURL(s, e)) {
			if url != "" && e.Trashed == nil {
				keys = append(keys, claimKey(url, e.Locale))
			}
		}
		if e.Live() != nil && s.Generator.Links.ByLogicalPath {
			keys = append(keys, shortNameKey(s.Generator.Names(s.Page(e)), e.Locale))
		}
		return keys
	})
}

// Claimants returns the entries of a locale that are at a plain URL, or redirect from it.
func Claimants(s *snapshot.Snapshot, url, locale string) (found []*snapshot.Entry) {
	for id := range claims(s).With(claimKey(url, locale)) {
		found = append(found, s.Entry(id))
	}
	return found
}
