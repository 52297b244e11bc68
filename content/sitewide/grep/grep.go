package grep

import (
	"slices"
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
	Live  bool   `json:"live,omitzero" doc:"The line is in the entry's file, and its draft has changed it."`
}

// Found is one page of the lines that match.
type Found struct {
	Items      []Line `json:"items"`
	Total      int    `json:"total" doc:"Lines that match, on all pages."`
	Entries    int    `json:"entries"`
	NextCursor string `json:"nextCursor,omitzero"`
	Notice     string `json:"notice,omitzero" doc:"Set if path names files that were not searched."`
}

// place is where a page ended: after so many lines of an entry.
type place struct {
	Path string `json:"path"`
	ID   string `json:"id"`
	Seen int    `json:"seen"`
}

// tally counts the lines that match in an entry or, if that is nil, in one of the site's own files.
type tally struct {
	entry    *snapshot.Entry
	path, id string
	lines    int
}

func (t tally) hits(v *core.View, f *finder) []hit {
	if t.entry == nil {
		return f.hitsInFile(v, t.path)
	}
	return f.hits(v, t.entry)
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
	tallies, err := each(v, f, func(e *snapshot.Entry) tally { return tally{e, e.Path, e.ID, len(counter.hits(v, e))} })
	if err != nil {
		return Found{}, err
	}
	tallies = append(tallies, counter.tallyFiles(v)...)
	found := Found{Notice: f.unsearched(v, len(tallies))}
	tallies = slices.DeleteFunc(tallies, func(t tally) bool { return t.lines == 0 })
	slices.SortStableFunc(tallies, func(a, b tally) int { return strings.Compare(a.path, b.path) })
	size, more := core.Paging{Limit: in.Limit}.Size(), false
	for _, t := range tallies {
		found.Total, found.Entries = found.Total+t.lines, found.Entries+1
		seen := 0
		if t.path == last.Path && t.id == last.ID {
			seen = min(max(0, last.Seen), t.lines)
		} else if t.path < last.Path || t.path == last.Path && t.id < last.ID {
			continue
		}
		take := min(t.lines-seen, size-len(found.Items))
		more = more || seen+take < t.lines
		if take > 0 {
			for _, h := range t.hits(v, f)[seen : seen+take] {
				found.Items = append(found.Items, h.shown(t.path))
			}
			last = place{t.path, t.id, seen + take}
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
	// isDraft and isLive are set for a line that only that text of the entry has.
	isDraft, isLive bool
}

func (h hit) line() string {
	start, end := lineAround(h.text, h.start)
	return h.text[start:end]
}

// hits returns the lines of the text that the caller reads, then those that only the file under a draft has.
func (f *finder) hits(v *core.View, e *snapshot.Entry) []hit {
	if e.Problem != nil && e.File == nil {
		source, _ := snapshot.Text(v.State, e.FileRevision()) // the checker reports a file that cannot be read
		return f.hitsIn(v, e, codec.Unparsed(source))
	}
	hits := f.hitsIn(v, e, e.File)
	if e.Working == e.File || !v.Project(e).HasDraft {
		return hits
	}
	unmatched := map[string]int{}
	for _, h := range hits {
		unmatched[h.line()]++
	}
	working := f.hitsIn(v, e, e.Working)
	for i, h := range working {
		unmatched[h.line()]--
		working[i].isDraft = unmatched[h.line()] < 0
	}
	for _, h := range hits {
		if unmatched[h.line()] > 0 {
			unmatched[h.line()]--
			h.isLive = true
			working = append(working, h)
		}
	}
	return working
}

func (f *finder) hitsIn(v *core.View, e *snapshot.Entry, doc *codec.Document) (hits []hit) {
	switch {
	case doc == nil:
	case f.Field == "":
		return f.hitsInText(e.Path, doc, "", withLF(doc.Source()))
	default:
		markup.EachText(doc, func(key, text string) {
			if f.names(v, e, key) {
				hits = append(hits, f.hitsInText(e.Path, doc, key, text)...)
			}
		})
	}
	return hits
}

func (f *finder) hitsInText(file string, doc *codec.Document, key, text string) (hits []hit) {
	next := 0
	for start := range f.starts(file, text) {
		if start >= next {
			_, end := lineAround(text, start)
			hits, next = append(hits, hit{doc: doc, key: key, text: text, start: start}), end+1
		}
	}
	return hits
}

func (h hit) shown(path string) Line {
	const lead, maxText = 80, 300
	start, end := lineAround(h.text, h.start)
	shown := Line{Path: path, Text: h.text[start:end], Draft: h.isDraft, Live: h.isLive}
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
