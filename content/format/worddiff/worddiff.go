// Package worddiff compares prose word by word, as a proofreader marks it.
package worddiff

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/galley-cms/galley/content/format/codec"
)

// Kind says what happened to a span.
type Kind string

// The kinds. Skipped is unchanged text far from any change.
const (
	Same    Kind = "same"
	Removed Kind = "removed"
	Added   Kind = "added"
	Skipped Kind = "skipped"
)

// Span is a run of text.
type Span struct {
	Kind Kind
	Text string
}

// Lines counts the lines of the span.
func (s Span) Lines() int { return strings.Count(strings.TrimSuffix(s.Text, "\n"), "\n") + 1 }

const (
	// patience bounds the search for the smallest diff. After it the diff is coarser, and still true.
	patience = 100 * time.Millisecond
	// contextLines are kept on each side of a change.
	contextLines = 3
	// firstCode is above the surrogates, which do not survive in a string.
	firstCode = 0xE000
)

// Scripts without spaces go by the character.
var token = regexp.MustCompile(`(?s)[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}](?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\pM\pN'’])*|\pN+|.\pM*`)

// Compare returns the spans that lead from before to after. Without the added
// ones they spell before, and without the removed ones after.
func Compare(before, after string) (spans []Span) {
	if before == "" || after == "" {
		return replaced(before, after)
	}
	// Lines go first, since most of a page is as it was.
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	deadline, done := time.Now().Add(patience), 0
	var runs []Span
	for _, h := range joinAcrossBlankLines(codec.Hunks(old, now), old) {
		runs = append(runs, Span{Same, strings.Join(old[done:h.Start], "")})
		runs, done = append(runs, compareWords(passageOf(h, old, now), deadline)...), h.End
	}
	runs = joinAlike(append(runs, Span{Same, strings.Join(old[done:], "")}))
	for i, run := range runs {
		if run.Kind == Same {
			spans = append(spans, shortened(run.Text, i > 0, i < len(runs)-1)...)
		} else {
			spans = append(spans, run)
		}
	}
	return slices.DeleteFunc(spans, isEmpty)
}

// joinAcrossBlankLines keeps a blank line from pairing a paragraph with the wrong one.
func joinAcrossBlankLines(hunks []codec.Hunk, old []string) (joined []codec.Hunk) {
	for _, h := range hunks {
		last := len(joined) - 1
		if last >= 0 && strings.TrimSpace(strings.Join(old[joined[last].End:h.Start], "")) == "" {
			joined[last].End, joined[last].NewEnd = h.End, h.NewEnd
		} else {
			joined = append(joined, h)
		}
	}
	return joined
}

func compareWords(p Passage, deadline time.Time) (spans []Span) {
	var words vocabulary
	a, b := words.encode(p.Before), words.encode(p.After)
	if firstCode+len(words.list) > unicode.MaxRune {
		return replaced(p.Before, p.After)
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = max(time.Until(deadline), time.Millisecond)
	kinds := map[diffmatchpatch.Operation]Kind{
		diffmatchpatch.DiffDelete: Removed, diffmatchpatch.DiffInsert: Added, diffmatchpatch.DiffEqual: Same,
	}
	for _, d := range differ.DiffCleanupSemantic(differ.DiffMainRunes(a, b, false)) {
		spans = append(spans, Span{kinds[d.Type], words.decode(d.Text)})
	}
	return spans
}

func joinAlike(spans []Span) (joined []Span) {
	for _, span := range slices.DeleteFunc(spans, isEmpty) {
		if last := len(joined) - 1; last >= 0 && joined[last].Kind == span.Kind {
			joined[last].Text += span.Text
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

func isEmpty(s Span) bool { return s.Text == "" }

func replaced(before, after string) []Span {
	return slices.DeleteFunc([]Span{{Removed, before}, {Added, after}}, isEmpty)
}

func shortened(text string, followsChange, precedesChange bool) []Span {
	lines := slices.Collect(strings.Lines(text))
	from, to := 0, len(lines)
	if followsChange {
		from += contextLines
	}
	if precedesChange {
		to -= contextLines
	}
	if to-from < contextLines {
		return []Span{{Same, text}}
	}
	return []Span{{Same, strings.Join(lines[:from], "")}, {Skipped, strings.Join(lines[from:to], "")}, {Same, strings.Join(lines[to:], "")}}
}

// vocabulary gives each word a rune, since the library compares runes.
type vocabulary struct {
	list  []string
	codes map[string]rune
}

func (v *vocabulary) encode(text string) (codes []rune) {
	if v.codes == nil {
		v.codes = map[string]rune{}
	}
	for _, word := range token.FindAllString(text, -1) {
		if _, known := v.codes[word]; !known {
			v.codes[word], v.list = firstCode+rune(len(v.list)), append(v.list, word)
		}
		codes = append(codes, v.codes[word])
	}
	return codes
}

func (v *vocabulary) decode(codes string) string {
	var text strings.Builder
	for _, code := range codes {
		text.WriteString(v.list[code-firstCode])
	}
	return text.String()
}
