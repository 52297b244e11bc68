// Package lookup finds things by what people call them, for the console's search boxes and pickers.
package lookup

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Query is some words, to be found without regard to case, accents or punctuation.
type Query struct {
	whole string
	words []string
}

// Parse returns the query that a person typed.
func Parse(text string) Query {
	whole := folded(text)
	return Query{whole, strings.Fields(whole)}
}

func folded(text string) string {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(schema.SortKey(text)), isBreak), " ")
}

// NoMatch is the rank of names that lack the query.
const NoMatch = 1 << 10

// Rank is lower for a better match: a name that is the query comes before one that holds its words,
// and an earlier name before a later. An empty query matches all.
func (q Query) Rank(names ...string) int {
	if q.whole == "" {
		return 0
	}
	best := NoMatch
	for i, name := range names {
		name = folded(name)
		if name == q.whole {
			best = min(best, min(i, 2))
		} else if !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(name, word) }) {
			best = min(best, min(i, 2)+2)
		}
	}
	return best
}

// Match is an entry that was found.
type Match struct {
	*snapshot.Entry
	Title string
	// Snippet is escaped HTML, for a match in the text.
	Snippet string
	rank    int
}

// Scope narrows a search. What is empty does not.
type Scope struct{ Collection, Locale string }

// Entries yields the entries that the caller may read and that match: first by title, slug or
// term, and then by their text. It ends after an error.
func Entries(v *core.View, query string, in Scope) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		seen := map[string]bool{}
		for _, m := range byName(v, query, in) {
			seen[m.ID] = true
			if !yield(m, nil) {
				return
			}
		}
		request := search.Input{Query: query, Locale: in.Locale, Limit: 50}
		if in.Collection != "" {
			request.Collections = []string{in.Collection}
		}
		for more := query != "" && v.ReadsEntries(); more; more = request.Cursor != "" {
			page, err := search.Search(v, request)
			if err != nil {
				yield(Match{}, err)
				return
			}
			for _, item := range page.Items {
				if !seen[item.ID] && !yield(Match{Entry: v.Entry(item.ID), Title: item.Title, Snippet: item.Snippet}, nil) {
					return
				}
			}
			request.Cursor = page.NextCursor
		}
	}
}

func byName(v *core.View, text string, in Scope) (matches []Match) {
	query := Parse(text)
	if query.whole == "" && text != "" { // only punctuation
		return nil
	}
	for _, c := range v.Collections {
		if in.Collection != "" && c.Slug != in.Collection {
			continue
		}
		keys := termKeys(v.Snapshot, c)
		for e := range v.In(c.Slug) {
			text := textOf(v, e)
			if text == nil || in.Locale != "" && e.Locale != in.Locale {
				continue
			}
			title := c.Title(text.Fields)
			if rank := query.Rank(append([]string{title, e.Slug}, namesUnder(text, keys)...)...); rank != NoMatch {
				matches = append(matches, Match{Entry: e, Title: title, rank: rank})
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(a.rank-b.rank, v.Project(b.Entry).UpdatedAt.Compare(v.Project(a.Entry).UpdatedAt), strings.Compare(a.ID, b.ID))
	})
	return matches
}

// textOf returns what the caller may read of an entry, or nil.
func textOf(v *core.View, e *snapshot.Entry) *codec.Document {
	if !v.Shows(e) || !v.ReadsEntries() {
		return nil
	}
	return v.Project(e).Text
}

// termKeys are where a collection's files hold terms, or lists of words that serve as such.
func termKeys(s *snapshot.Snapshot, c *schema.Collection) (keys []string) {
	for _, t := range vocabulary.Of(s).All {
		if key := t.KeyIn(c); key != "" {
			keys = append(keys, key)
		}
	}
	for _, f := range c.Fields {
		if f.Type == schema.TypeMultiSelect && !slices.Contains(keys, f.Slug) {
			keys = append(keys, f.Slug)
		}
	}
	return keys
}

func namesUnder(text *codec.Document, keys []string) (names []string) {
	for _, key := range keys {
		for _, item := range value.AsList(text.Fields.At(key)) {
			if name, isText := item.(string); isText {
				names = append(names, name)
			}
		}
	}
	return names
}

// Title is what to call an entry, for a caller who may read it: its title, else its opening heading, else its slug.
func Title(v *core.View, e *snapshot.Entry) string {
	title := ""
	if text := textOf(v, e); text != nil {
		title = entries.Title(v.Collection(e.Collection), e.Path, text)
	}
	return cmp.Or(title, e.Slug, "Untitled")
}
