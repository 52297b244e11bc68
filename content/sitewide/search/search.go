// Package search finds entries by their words. Its index is derived from a snapshot when first
// needed, so writes pay nothing for it and every branch has its own. A cache on disk spares a start most of that work.
package search

import (
	"cmp"
	"hash/crc32"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/sitewide/search/internal/index"
	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
)

const defaultLimit = 20

// Input is a query and what to search with it.
type Input struct {
	Query       string   `json:"query" doc:"Words, \"a phrase\", AND, OR, NOT, brackets."`
	Collections []string `json:"collections,omitzero"`
	Locale      string   `json:"locale,omitzero"`
	TitlesOnly  bool     `json:"titlesOnly,omitzero"`
	Limit       int      `json:"limit,omitzero" min:"1" max:"50"`
	Cursor      string   `json:"cursor,omitzero" min:"1" max:"2048"`
}

// Item is an entry that matches.
type Item struct {
	Collection string          `json:"collection"`
	ID         string          `json:"id"`
	Slug       *string         `json:"slug"`
	Locale     string          `json:"locale"`
	Status     snapshot.Status `json:"status" enum:"draft,published,scheduled"`
	Title      string          `json:"title,omitzero"`
	Snippet    string          `json:"snippet" doc:"Escaped HTML, with the match in <mark>."`
	Score      float64         `json:"score" doc:"BM25; higher is better."`
}

// Page is one page of matches, best first.
type Page struct {
	Items      []Item `json:"items"`
	NextCursor string `json:"nextCursor,omitzero"`
}

// place is where a page ended. It keeps the statistics of the first page, so
// that writes between pages move no other entry's score across it.
type place struct {
	Query      uint32           `json:"q"`
	After      index.Rank       `json:"a"`
	Statistics index.Statistics `json:"s"`
}

// Search returns the entries that match, in the text that the caller reads of each.
func Search(v *core.View, in Input) (page Page, err error) {
	limit, checksum := cmp.Or(in.Limit, defaultLimit), crc32.ChecksumIEEE([]byte(in.Query))
	request := index.Request{Query: query.Parse(in.Query), Collections: in.Collections, TitlesOnly: in.TitlesOnly, Limit: limit + 1}
	if request.Query.IsCut {
		return Page{}, fault.New(fault.Validation, "A query has at most %d words or phrases, and %d bytes. Keep its rarest words, or put a passage in quotes.", query.MaxTerms, query.MaxBytes)
	}
	if in.Cursor != "" {
		last, err := core.DecodeCursor[place](in.Cursor)
		if err != nil || last.Query != checksum || !last.Statistics.Fit(len(request.Query.Terms)) {
			return Page{}, core.ErrBadCursor
		}
		request.After, request.Statistics = &last.After, &last.Statistics
	}
	reader := public
	if v.SeesDrafts() {
		reader = editors
	}
	indexes := append(libraryOf(v, everyone).indexes(in.Locale), libraryOf(v, reader).indexes(in.Locale)...)
	hits, statistics := index.Search(indexes, request)
	if len(hits) > limit {
		hits = hits[:limit]
		page.NextCursor, err = core.EncodeCursor(place{checksum, hits[limit-1].Rank, *statistics})
	}
	page.Items = make([]Item, len(hits))
	for i, hit := range hits {
		e := v.Entry(hit.ID)
		text := cmp.Or(everyone.textOf(e), reader.textOf(e))
		page.Items[i] = Item{
			Collection: e.Collection, ID: e.ID, Slug: core.OrNull(e.Slug), Locale: e.Locale, Status: v.StatusOf(e),
			Title: entries.Title(v.Collection(e.Collection), e.Path, text), Snippet: hit.Snippet(), Score: hit.Score.Float(),
		}
	}
	return page, err
}
