package describe

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/format/inert"
)

var (
	// linkStart matches up to the place where an address, a mention, an emoji or a reference can be broken.
	linkStart = regexp.MustCompile(`(?i)[@\[]|[:#!&%~$]\b|:[/+-]|\bwww`)
	// markup is what means something in any forge's Markdown, at the start of a line or anywhere.
	markup    = regexp.MustCompile("(?m)[\\\\`*_\\[\\]<>&|~$#!%{}^]|^[-+=/:]|^\\d+[.)]")
	mention   = regexp.MustCompile(`@\b`)
	backticks = regexp.MustCompile("`+")
)

// unlinked is text in which a forge finds nothing to link to.
func unlinked(text string) string {
	return linkStart.ReplaceAllStringFunc(inert.Text(text), func(start string) string { return start[:1] + inert.Joiner + start[1:] })
}

// prose is Markdown that reads as the text. No line of it may be indented.
func prose(text string) string {
	return markup.ReplaceAllStringFunc(unlinked(text), func(mark string) string {
		last := len(mark) - 1
		return mark[:last] + `\` + mark[last:]
	})
}

// phrase is prose on one line, cut to limit characters.
func phrase(text string, limit int) string { return prose(inert.Line(text, limit)) }

// literal is for text in code. It spells out the characters that would hide or reorder others,
// and is inert all the same, because a squash may copy the body into a commit.
func literal(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\t' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return unmentioned(inert.Text(out.String()))
}

// unmentioned also breaks an @ inside a word, which package inert spares for the
// sake of e-mail addresses. Markdown may end the word before it, as in _@name_.
func unmentioned(text string) string { return mention.ReplaceAllLiteralString(text, "@"+inert.Joiner) }

// code is a code span that nothing in the text can end.
func code(text string) string {
	text = literal(cut(text, maxPhrase))
	ticks := fenceFor(text, 1)
	if strings.Trim(text, "` ") != text || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenceFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// cut keeps at most limit characters, and marks the cut.
func cut(text string, limit int) string {
	count := 0
	for i := range text {
		count++
		if count > limit {
			return text[:i] + "…"
		}
	}
	return text
}

// fitting returns as many of the first parts as take at most size bytes.
func fitting(parts []string, size int) []string {
	for i, part := range parts {
		size -= len(part)
		if size < 0 {
			return parts[:i]
		}
	}
	return parts
}

// list joins the lines that fit in size bytes, and counts the others.
func list(lines []string, size int) string {
	shown := fitting(lines, size-noteSize)
	if len(shown) < len(lines) {
		return strings.Join(shown, "") + fmt.Sprintf("- and %d more\n", len(lines)-len(shown))
	}
	return strings.Join(shown, "")
}
