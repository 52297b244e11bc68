package richtext

import (
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/schema/value"
)

// markup holds the bytes that can begin inline syntax.
var markup = byteSet("\\`*_~[<&{|\r\t")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// readProse reads a text of nothing but plain paragraphs and headings, as most
// are, without building a syntax tree. It gives what [read] would, or false.
func readProse(markdown string) ([]value.Object, bool) {
	for i := range len(markdown) {
		if markup[markdown[i]] {
			return nil, false
		}
	}
	blocks := make([]value.Object, 0, 8)
	for text := range strings.SplitSeq(markdown, "\n\n") {
		text = strings.Trim(text, "\n")
		if text == "" {
			continue
		}
		style := any(styleNormal)
		if level := strings.IndexByte(text, ' '); text[0] == '#' && level > 0 && level <= len(headingStyles) {
			if strings.Trim(text[:level], "#") != "" || strings.ContainsAny(text[level:], "#\n") {
				return nil, false
			}
			style, text = headingStyles[level-1], text[level+1:]
		}
		if !isProse(text) {
			return nil, false
		}
		blocks = append(blocks, newTextBlock(style, nil, []any{newSpan(strings.ReplaceAll(text, "\n", " "), nil)}))
	}
	return blocks, true
}

// isProse reports whether each line starts with a letter and ends without a space.
func isProse(text string) bool {
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" || line[len(line)-1] <= ' ' || !isLetter(line[0]) && line[0] < utf8.RuneSelf {
			return false
		}
	}
	return !isModuleStatement(text)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
