package tree

import (
	"fmt"
	"strings"
	"time"
)

// LineStart returns the offset at which the line that holds at begins.
func LineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// LineEnd returns the offset of the first newline from at on, or the text's length.
func LineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

// LineNumber returns the line that holds at, counting from 1.
func LineNumber(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

// Indent returns the spaces and tabs with which text begins.
func Indent(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// SkipBlank returns the first offset from at on that is outside white space and comments.
func SkipBlank(text string, at int) int {
	for at < len(text) {
		switch text[at] {
		case ' ', '\t', '\n', '\r':
			at++
		case '#':
			at = LineEnd(text, at)
		default:
			return at
		}
	}
	return at
}

// Printable reports whether r can stand for itself in a line of any syntax.
func Printable(r rune) bool {
	switch r {
	case '\u2028', '\u2029', '\uFEFF', '\uFFFE', '\uFFFF':
		return false
	default:
		return ' ' <= r && r <= '~' || r >= '\u00A0'
	}
}

// PrintableBut reports whether all of s is printable or among the characters of allowed.
func PrintableBut(s, allowed string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !Printable(r) && !strings.ContainsRune(allowed, r) })
}

// Quote returns s in double quotes, using only escapes that all three syntaxes share.
func Quote(s string) string { return `"` + Escape(s) + `"` }

// Escape is Quote without the quotes.
func Escape(s string) string {
	const special, letters = "\"\\\n\r\t", `"\nrt`
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		if i := strings.IndexRune(special, r); i >= 0 {
			out.WriteByte('\\')
			out.WriteByte(letters[i])
		} else if Printable(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04X`, r)
		}
	}
	return out.String()
}

// StartsWithDate reports whether s begins with a real day, as YYYY-MM-DD.
func StartsWithDate(s string) bool {
	if len(s) < len(time.DateOnly) || s[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, s[:len(time.DateOnly)])
	return err == nil
}
