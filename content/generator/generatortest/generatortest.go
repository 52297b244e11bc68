// Package generatortest asks a generator about a site that is only in memory.
package generatortest

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/schema"
)

// Files maps paths to texts.
type Files map[string]string

// Text returns "" for a file that is not there.
func (f Files) Text(file string) string { return f[file] }

// Has reports whether a file is there.
func (f Files) Has(file string) bool {
	_, has := f[file]
	return has
}

// Starting yields the paths with a prefix, in order.
func (f Files) Starting(prefix string) iter.Seq[string] {
	isOther := func(file string) bool { return !strings.HasPrefix(file, prefix) }
	return slices.Values(slices.DeleteFunc(slices.Sorted(maps.Keys(f)), isOther))
}

// Open returns the site that the files make.
func (f Files) Open() *generator.Site { return known.Open(f, new(config.Default("main"))) }

// fate is "draft", "withheld", "unknown" or the URL of a page in a collection with that pattern.
func fate(t *testing.T, site *generator.Site, pattern, file, matter string) string {
	t.Helper()
	doc, err := codec.Parse(file, "---\n"+matter+"\n---\n")
	if err != nil {
		t.Fatal(err)
	}
	p := generator.Page{Path: file, Fields: doc.Fields, Document: doc, Collection: &schema.Collection{URLPattern: pattern}}
	p.Place = schema.Place{Slug: "Own_Slug", Locale: "en"}
	switch standing := site.Standing(p); {
	case standing.Draft:
		return "draft"
	case standing.Withheld(time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)) != "":
		return "withheld"
	}
	return cmp.Or(site.Address(p).URL, "unknown")
}

// Case is a page with its front matter, in a collection with a URL pattern.
type Case struct {
	Site                  Files
	Pattern, File, Matter string
	// Want is "draft", "withheld", "unknown" or the page's URL.
	Want string
}

// Expect fails the test for each page that has another fate.
func Expect(t *testing.T, cases []Case) {
	t.Helper()
	for _, c := range cases {
		if got := fate(t, c.Site.Open(), c.Pattern, c.File, c.Matter); got != c.Want {
			t.Errorf("%s %q: got %s, want %s", c.File, c.Matter, got, c.Want)
		}
	}
}
