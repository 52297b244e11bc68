package worddiff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/format/codec"
)

// contextTokens is how many words, spaces and marks an Edit keeps on each side.
const contextTokens = 14

// Edit is the smallest run of words that one text has in place of another's.
// The same edit has the same Removed and Added wherever it is made.
type Edit struct {
	Removed, Added string
	// Left and Right are some of the new text around it.
	Left, Right string
	// At is where Added starts in the new text.
	At int
}

// Edits returns the edits within a passage.
func Edits(p Passage) (edits []Edit) {
	old, now := Words(p.Before), Words(p.After)
	at, passed := 0, 0
	for _, h := range joinAcrossSpaces(raise(codec.Hunks(old, now), old, now), now) {
		for ; passed < h.NewStart; passed++ {
			at += len(now[passed])
		}
		changed := passageOf(h, old, now)
		edits = append(edits, Edit{
			Removed: changed.Before, Added: changed.After, At: at,
			Left:  strings.Join(now[max(0, h.NewStart-contextTokens):h.NewStart], ""),
			Right: strings.Join(now[h.NewEnd:min(len(now), h.NewEnd+contextTokens)], ""),
		})
	}
	return edits
}

// raise moves each insertion and each removal as far to the left as it can go,
// so that "a b" to "a c b" and "a." to "a c." both add " c".
func raise(hunks []codec.Hunk, old, now []string) []codec.Hunk {
	floor := 0
	for i := range hunks {
		h := &hunks[i]
		for h.Start > floor && (h.Start == h.End || h.NewStart == h.NewEnd) && old[h.End-1] == now[h.NewEnd-1] {
			*h = codec.Hunk{Start: h.Start - 1, End: h.End - 1, NewStart: h.NewStart - 1, NewEnd: h.NewEnd - 1}
		}
		floor = h.End
	}
	return hunks
}

// joinAcrossSpaces makes one hunk of those that have at most a space between them.
func joinAcrossSpaces(hunks []codec.Hunk, now []string) (joined []codec.Hunk) {
	for _, h := range hunks {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if gap := now[last.NewEnd:h.NewStart]; len(gap) == 0 || len(gap) == 1 && gap[0] == " " {
				last.End, last.NewEnd = h.End, h.NewEnd
				continue
			}
		}
		joined = append(joined, h)
	}
	return joined
}

// Words cuts a text into words and single other characters, which together spell it.
func Words(text string) (words []string) {
	start, inWord := 0, false
	for i, r := range text {
		continues := IsWordPart(r)
		if i > 0 && (!continues || !inWord) {
			words, start = append(words, text[start:i]), i
		}
		inWord = continues
	}
	if text == "" {
		return nil
	}
	return append(words, text[start:])
}

// IsWordPart reports whether a character belongs to a word. Scripts without spaces go by the character.
func IsWordPart(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Passage is a run of whole lines, and what it became.
type Passage struct{ Before, After string }

// Passages returns the runs of lines in which two texts differ.
func Passages(before, after string) (passages []Passage) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for _, h := range codec.Hunks(old, now) {
		passages = append(passages, passageOf(h, old, now))
	}
	return passages
}

func passageOf(h codec.Hunk, old, now []string) Passage {
	return Passage{strings.Join(old[h.Start:h.End], ""), strings.Join(now[h.NewStart:h.NewEnd], "")}
}
