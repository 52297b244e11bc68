package richtext

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A comment is one line: an opener, JSON, and the closer.
const (
	blockComment  = "<!--ec:block " // a whole block, as EmDash writes it
	extrasComment = "<!--galley "   // what the block above cannot show
	commentCloser = "-->"
)

// commentEscaper spells as JSON escapes whatever could end a comment or begin a
// template tag. None of these sequences occurs in JSON outside a string.
var commentEscaper = strings.NewReplacer(
	"<", `\u003c`, ">", `\u003e`, "--", `-\u002d`, "{{", `{\u007b`, "{%", `{\u0025`, "{#", `{\u0023`,
)

func encodeComment(opener string, content any) (string, error) {
	encoded, err := json.Marshal(content, jsontext.AllowInvalidUTF8(true))
	return opener + commentEscaper.Replace(string(encoded)) + " " + commentCloser, err
}

func decodeComment[T any](opener, html string) (content T, ok bool) {
	rest, isOpened := strings.CutPrefix(strings.TrimLeft(html, " "), opener)
	encoded, isClosed := strings.CutSuffix(rest, commentCloser)
	if !isOpened || !isClosed {
		return content, false
	}
	err := json.Unmarshal([]byte(encoded), &content)
	return content, err == nil
}
