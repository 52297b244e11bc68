package generator

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Page is a file as it is, or as an edit would leave it.
type Page struct {
	// Path starts at the top of the repository.
	Path   string
	Fields value.Object
	// Bare is set if the file has no front matter.
	Bare bool
	// Document is the whole file, for the few rules that need more than Fields. It may be nil.
	Document *codec.Document

	// Collection, Place and Time fill in the collection's URL pattern, where the generator's rules give no URL.
	Collection *schema.Collection
	Place      schema.Place
	Time       time.Time
}

// Address is where a page is built.
type Address struct {
	// URL starts at the top of the built site, and is not percent-encoded. It is "" if there is none or it is not known.
	URL string
	// Unknown says why it is not known.
	Unknown string

	// Slug, if set, is what {slug} stands for in the collection's URL pattern.
	Slug *string
	// Own is set if the page itself decides, so that no pattern can stand in.
	Own bool
}

// Unknown returns the address of a page whose URL is out of reach.
func Unknown(format string, args ...any) Address {
	return Address{Unknown: fmt.Sprintf(format, args...)}
}

// Standing says whether, and when, the generator builds a page.
type Standing struct {
	// Draft is set if the site marks the page as one, in its own file or in another.
	Draft bool
	// DraftBy is that other file, or "".
	DraftBy string
	// Switch is the key that makes this page a draft, or publishes it. Its name is "" if no key can.
	Switch Switch
	// Never is why a page that is no draft is not built at any time, or "".
	Never string
	// From and Until bound the time in which it is built, where they are not zero.
	From, Until time.Time
}

// Switch is a front matter key that tells drafts from published pages.
type Switch struct {
	Name string
	// ForDraft is what the key holds in a draft.
	ForDraft bool
}

// Withheld returns why a build at that time leaves out a page that is no draft, or "".
func (s Standing) Withheld(at time.Time) string {
	switch {
	case s.Never != "":
		return s.Never
	case s.From.After(at):
		return "it is dated in the future, " + s.From.Format(time.RFC3339)
	case !s.Until.IsZero() && s.Until.Before(at):
		return "it expired at " + s.Until.Format(time.RFC3339)
	}
	return ""
}

// Demands are what the generator asks of one page, without which it builds no page at all.
type Demands struct {
	// DateKey, if set, must hold a date or a table of dates, without quotes.
	DateKey string
	// Unmet are the keys at which it would give up.
	Unmet []schema.Issue
}

// WantsDate reports whether the page has no date that will do, neither its own nor an inherited one.
func (d Demands) WantsDate() bool {
	return slices.ContainsFunc(d.Unmet, func(issue schema.Issue) bool { return issue.Path == d.DateKey })
}

// Names are what a page is called besides its URL. Each is "" where the generator has no such name.
type Names struct {
	// Logical is what Hugo's ref takes: the path in the content folder, as in /posts/trip.
	Logical string
	// Post is what Jekyll's post_url takes, as in 2026-03-02-trip.
	Post string
	// DocumentID is what Docusaurus's sidebars take, as in guide/setup.
	DocumentID string
}

// Escaped returns a URL as a link spells it.
func Escaped(address string) string { return (&url.URL{Path: address}).EscapedPath() }

// Unescaped undoes that. An address with a bad escape stays as it is.
func Unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

// SameURL reports whether a web server takes two URLs for one page.
func SameURL(a, b string) bool {
	bare := func(address string) string { return strings.Trim(strings.TrimSuffix(address, "/index.html"), "/") }
	return bare(a) == bare(b)
}
