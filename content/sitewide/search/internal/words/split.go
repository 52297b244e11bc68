// Package words cuts text into the words that search compares, and gives each
// its plain form and its stem.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"

	uax29 "github.com/clipperhouse/uax29/v2/words"
)

// Break separates texts that a phrase must not span. Split yields it as a word.
const Break = "\x1e"

// Split yields the start and end of each word. Words end where Unicode says,
// and also at inner punctuation, so that "l'école" holds "école". In scripts
// written without spaces, each character is a word.
func Split(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); {
			start := at
			for at < len(text) && isPlain(text[at]) {
				at++
			}
			switch {
			case at < len(text) && text[at] >= utf8.RuneSelf:
				at = endOfRun(text, at)
				if !splitAny(text[:at], start, yield) {
					return
				}
			case at > start:
				if !yield(start, at) {
					return
				}
			default:
				at++
				if text[start] == Break[0] && !yield(start, at) {
					return
				}
			}
		}
	}
}

// isPlain is isLetter for ASCII, in which a word is any run of such.
func isPlain(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// endOfRun returns where the next ASCII character is that no word goes across.
func endOfRun(text string, at int) int {
	for at < len(text) && (text[at] >= utf8.RuneSelf || isPlain(text[at])) {
		at++
	}
	return at
}

// splitAny is Split for any script, from an offset on. It reports whether yield wants more.
func splitAny(text string, from int, yield func(start, end int) bool) bool {
	for segments := uax29.FromString(text[from:]); segments.Next(); {
		for at, end := from+segments.Start(), from+segments.End(); at < end; {
			size, isWord := leading(text[at:end])
			if isWord && !yield(at, at+size) {
				return false
			}
			at += size
		}
	}
	return true
}

// leading measures the word that a segment starts with, or else its first character.
func leading(segment string) (size int, isWord bool) {
	first, size := utf8.DecodeRuneInString(segment)
	if !isLetter(first) {
		return size, first == rune(Break[0])
	}
	alone := standsAlone(first)
	for size < len(segment) {
		r, width := utf8.DecodeRuneInString(segment[size:])
		if !clings(r) && (alone || !isLetter(r) || standsAlone(r)) {
			break
		}
		size += width
	}
	return size, true
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// clings reports whether r belongs to the character before it.
func clings(r rune) bool {
	const halfWidthVoiced, halfWidthSemiVoiced = 'ﾞ', 'ﾟ'
	return r >= utf8.RuneSelf && (unicode.In(r, unicode.M, unicode.Cf) || r == halfWidthVoiced || r == halfWidthSemiVoiced)
}

func standsAlone(r rune) bool {
	const longVowel, halfWidthLongVowel = 'ー', 'ｰ'
	return r > unicode.MaxLatin1 && (r == longVowel || r == halfWidthLongVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}
