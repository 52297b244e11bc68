// Package address knows at which URL each generator publishes a page, and how
// it is told of a page's former URLs. It does no I/O.
package address

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Page is what an entry's address can depend on.
type Page struct {
	schema.Place
	Fields value.Object
	Time   time.Time
}

// Of returns a page's path on the built site, not percent-encoded, or "" if it
// has none or that cannot be known.
func Of(site *config.Config, c *schema.Collection, p Page) string {
	if !c.IsRoutable() || p.Slug == "" {
		return ""
	}
	a := addressing{
		pattern: cmp.Or(c.URLPattern, usualPattern(site, c)), fields: p.Fields, bundle: p.Bundle, section: path.Base(path.Dir(c.Path[:strings.LastIndexByte(c.Path, '}')])),
		URLParts: schema.URLParts{Slug: p.Slug, ID: p.ID, Locale: p.Locale, IsDefault: p.Locale == site.Locales.Default, Day: p.Date, Time: p.Time},
	}
	if site.Generator != "hugo" { // which alone goes by the language's code, and not by its folder
		a.Locale = cmp.Or(site.Locales.Folders[p.Locale], p.Locale)
	}
	if strings.Contains(a.pattern, "{titleSlug}") {
		a.TitleSlug = schema.Slugify(c.Title(p.Fields))
	}
	if rules := generators[site.Generator]; rules != nil {
		return rules(&a)
	}
	return a.expand()
}

// usualPattern is that of a collection that a tool made in the content folder of
// a generator whose URLs mirror that folder.
func usualPattern(site *config.Config, c *schema.Collection) string {
	mirrors := site.Generator == "hugo" || site.Generator == "zola" || site.Generator == "eleventy"
	if !mirrors || c.Path != path.Join(site.Folders.Content, c.Slug, "{slug}.md") {
		return ""
	}
	return "/{locale?}/" + c.Slug + "/{slug}/"
}

// Escaped returns an address as a link spells it.
func Escaped(address string) string { return (&url.URL{Path: address}).EscapedPath() }

// Same reports whether a web server takes two addresses for one page.
func Same(a, b string) bool {
	bare := func(address string) string { return strings.Trim(strings.TrimSuffix(address, "/index.html"), "/") }
	return bare(a) == bare(b)
}

// RedirectKey returns the key under which a collection's files list their
// former addresses, or "" if the generator reads none.
func RedirectKey(site *config.Config, c *schema.Collection) string {
	usual := map[string]string{"hugo": "aliases", "zola": "aliases", "jekyll": "redirect_from"}
	return cmp.Or(c.RedirectKey, usual[site.Generator])
}

// RedirectRoot returns what the generator itself puts before each redirect of a
// page in a locale: Hugo reads them from the root of the page's language.
func RedirectRoot(site *config.Config, address, locale string) string {
	if root := "/" + strings.ToLower(locale); site.Generator == "hugo" && strings.HasPrefix(address, root+"/") {
		return root
	}
	return ""
}
