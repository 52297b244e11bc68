package markup

import (
	"strings"

	"github.com/galley-cms/galley/content/codec"
)

// BodyLine returns the line of a file on which its body starts.
func BodyLine(doc *codec.Document) int {
	return 1 + strings.Count(doc.Source(), "\n") - strings.Count(doc.Body(), "\n")
}

// FieldLine returns the line of a file on which a piece of a key's value
// stands, or that of the key if the file spells the piece with escapes.
func FieldLine(doc *codec.Document, key, piece string) int {
	number, keyLine, last := 0, 0, BodyLine(doc)
	for line := range strings.Lines(doc.Source()) {
		if number++; number > last {
			break
		}
		if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t\"'[{"), key); found && keyLine == 0 && strings.IndexAny(rest, ` "':=].`) == 0 {
			keyLine = number
		}
		if keyLine > 0 && strings.Contains(line, piece) {
			return number
		}
	}
	return max(1, keyLine)
}
