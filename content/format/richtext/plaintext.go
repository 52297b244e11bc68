package richtext

import (
	"html"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

const (
	hiddenHTML  = `(?is:<!--.*?(?:-->|$)|<script\b.*?(?:</script>|$)|<style\b.*?(?:</style>|$))`
	templateTag = `(?s:\{\{.*?(?:\}\}|$)|\{%.*?(?:%\}|$)|\{/\*.*?(?:\*/\}|$))`
)

var (
	htmlMarkup   = regexp.MustCompile(hiddenHTML + `|` + templateTag + `|</?[a-zA-Z][^<>]*>`)
	sourceMarkup = regexp.MustCompile("(?m)^\\[[^\\[\\]^]+\\]:.*|\\[\\^[^\\[\\]]+\\]:?|\\]\\([^()]*\\)|!?\\[|[\\]*`]|~~")
)

// PlainText returns the words of a Markdown text without markup or comments,
// with a line break after each block or table row but the last.
func PlainText(markdown string) string {
	var lines []string
	for _, block := range readBlocks(markdown) {
		if text := strings.TrimSpace(plainText(block)); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

func plainText(object value.Object) string {
	switch typeOf(object) {
	case typeSpan:
		return object.String("text")
	case typeBlock, typeCell:
		return plainParts(object, "")
	case typeRow:
		return plainParts(object, " ")
	case typeTable:
		return plainParts(object, "\n")
	case typeCode:
		return object.String("code")
	case typeImage:
		return strings.TrimSpace(object.String("alt") + " " + object.String("caption"))
	case typeHTML:
		return strings.Join(strings.Fields(html.UnescapeString(htmlMarkup.ReplaceAllString(object.String("html"), " "))), " ")
	case typeMarkdown:
		return plainSource(object.String("markdown"))
	default:
		return ""
	}
}

func plainParts(object value.Object, separator string) string {
	parts := objectsAt(object, partsKey(object))
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = plainText(part)
	}
	return strings.Join(texts, separator)
}

// plainSource strips source that was not parsed, as well as patterns can.
func plainSource(source string) string {
	switch {
	case isModuleStatement(source):
		return ""
	case strings.HasPrefix(source, "<br"):
		return "\n"
	default:
		return unescape(sourceMarkup.ReplaceAllString(htmlMarkup.ReplaceAllString(source, ""), ""))
	}
}
