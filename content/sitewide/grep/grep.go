package grep

import (
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
)

// Input is a query and the page of its lines to return.
type Input struct {
	Query  `json:",embed"`
	Limit  int    `json:"limit,omitzero" min:"1" max:"1000"`
	Cursor string `json:"cursor,omitzero"`
}

// Line is a line with a match.
type Line struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Text  string `json:"text" doc:"A long line is cut to the part around its first match."`
	Draft bool   `json:"draft,omitzero" doc:"The line is in the entry's draft, and not in its file."`
}

// Found is one page of the lines that match.
type Found struct {
	Items      []Line `json:"items"`
	Total      int    `json:"total" doc:"Lines that match, on all pages."`
	Entries    int    `json:"entries"`
	NextCursor string `json:"nextCursor,omitzero"`
}

// place is where a page ended: after so many lines of an entry.
type place struct {
	Path string `json:"path"`
	ID   string `json:"id"`
	Seen int    `json:"seen"`
}

type tally struct {
	entry *snapshot.Entry
	lines int
}

// Grep lists the lines that match, by path.
func Grep(v *core.View, in Input) (Found, error) {
	f, err := newFinder(v, in.Query)
	var last place
	if err == nil && in.Cursor != "" {
		last, err = core.DecodeCursor[place](in.Cursor)
	}
	if err != nil {
		return Found{}, err
	}
	counter := *f
	counter.onlyCounts = true
	tallies, err := each(v, f, func(e *snapshot.Entry) tally { return tally{e, len(counter.hits(v, e))} })
	var found Found
	size, more := core.Paging{Limit: in.Limit}.Size(), false
	for _, t := range tallies {
		if t.lines == 0 {
			continue
		}
		found.Total, found.Entries = found.Total+t.lines, found.Entries+1
		seen := 0
		if e := t.entry; e.Path == last.Path && e.ID == last.ID {
			seen = min(max(0, last.Seen), t.lines)
		} else if e.Path < last.Path || e.Path == last.Path && e.ID < last.ID {
			continue
		}
		take := min(t.lines-seen, size-len(found.Items))
		more = more || seen+take < t.lines
		if take > 0 {
			for _, h := range f.hits(v, t.entry)[seen : seen+take] {
				found.Items = append(found.Items, h.shown(t.entry.Path))
			}
			last = place{t.entry.Path, t.entry.ID, seen + take}
		}
	}
	if more {
		found.NextCursor, err = core.EncodeCursor(last)
	}
	return found, err
}

// hit is the first match on a line of a text. Its number is worked out only if it is shown.
type hit struct {
	doc       *codec.Document
	key, text string
	start     int
	isDraft   bool
}

func (h hit) line() string {
	start, end := lineAround(h.text, h.start)
	return h.text[start:end]
}

// hits returns the lines of an entry's file, then those that only its draft has.
func (f *finder) hits(v *core.View, e *snapshot.Entry) []hit {
	if e.Problem != nil && e.File == nil {
		source, _ := snapshot.Text(v.State, e.FileRevision()) // the checker reports a file that cannot be read
		return f.hitsIn(v, e, codec.Unparsed(source))
	}
	hits := f.hitsIn(v, e, e.File)
	if e.Working == e.File || !v.SeesDrafts() {
		return hits
	}
	inFile := map[string]int{}
	for _, h := range hits {
		inFile[h.line()]++
	}
	for _, h := range f.hitsIn(v, e, e.Working) {
		inFile[h.line()]--
		if inFile[h.line()] < 0 {
			h.isDraft = true
			hits = append(hits, h)
		}
	}
	return hits
}

func (f *finder) hitsIn(v *core.View, e *snapshot.Entry, doc *codec.Document) (hits []hit) {
	search := func(key, text string) {
		next := 0
		for start := range f.starts(e.Path, text) {
			if start >= next {
				_, end := lineAround(text, start)
				hits, next = append(hits, hit{doc: doc, key: key, text: text, start: start}), end+1
			}
		}
	}
	switch {
	case doc == nil:
	case f.Field == "":
		search("", withLF(doc.Source()))
	default:
		markup.EachText(doc, func(key, text string) {
			if f.names(v, e, key) {
				search(key, text)
			}
		})
	}
	return hits
}

func (h hit) shown(path string) Line {
	const lead, maxText = 80, 300
	start, end := lineAround(h.text, h.start)
	shown := Line{Path: path, Text: h.text[start:end], Draft: h.isDraft}
	if h.key == "" { // the text runs to the end of the file
		shown.Line = 1 + strings.Count(h.doc.Source(), "\n") - strings.Count(h.text[h.start:], "\n")
	} else {
		shown.Line = markup.NewLocator(h.doc).Line(h.key, shown.Text)
	}
	if len(shown.Text) > maxText {
		from := max(start, min(h.start-lead, end-maxText))
		shown.Text = strings.ToValidUTF8(h.text[from:from+maxText], "")
		if from > start {
			shown.Text = "…" + shown.Text
		}
		if from+maxText < end {
			shown.Text += "…"
		}
	}
	return shown
}
