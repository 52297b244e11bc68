package snapshot

import (
	"cmp"
	"iter"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/repo/history"
)

// stateFiles lets a generator see a State.
type stateFiles struct{ state *history.State }

func (f stateFiles) Has(file string) bool { return f.state.Latest(file).Exists() }

func (f stateFiles) Starting(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for r := range f.state.Files(prefix) {
			if !yield(r.Path) {
				return
			}
		}
	}
}

func (f stateFiles) Text(file string) string {
	text, _ := Text(f.state, f.state.Latest(file)) // what cannot be read sets nothing
	return text
}

func (s *Snapshot) openGenerator() { s.Generator = known.Open(stateFiles{s.State}, &s.Config) }

// Page returns an entry as its generator sees it: its file, or the text that will become that.
func (s *Snapshot) Page(e *Entry) generator.Page {
	p := generator.Page{Path: e.Path, Collection: s.Collection(e.Collection), Place: e.Place()}
	p.Place.Slug, p.Place.ID, p.Place.Locale = e.Slug, e.ID, e.Locale
	p.Time = cmp.Or(e.Record.PublishedAt, e.CreatedAt)
	return WithText(p, cmp.Or(e.File, e.Working))
}

// WithText returns a page with the front matter of doc, which may be nil.
func WithText(p generator.Page, doc *codec.Document) generator.Page {
	if doc != nil {
		p.Fields, p.Bare, p.Document = doc.Fields, doc.Syntax == "", doc
	}
	return p
}

// Withheld returns why a build at that time leaves out an entry that is published, or "".
func (s *Snapshot) Withheld(e *Entry, at time.Time) string {
	if e.Live() == nil {
		return ""
	}
	return s.Generator.Standing(s.Page(e)).Withheld(at)
}
