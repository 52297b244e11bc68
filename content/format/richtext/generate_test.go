package richtext

import (
	"strings"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/schema/value"
)

func joined(pieces []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(s []string) string { return strings.Join(s, "") })
}

var textPieces = []string{
	"a", "tide", "é", "潮", " ", " ", "  ", "\n", "\t", "\r", "\u00a0", "*", "**", "_", "~~", "`", "```", "\\", "#", "# ", "1. ", "- ", "> ",
	"[", "]", "](", "(", ")", "!", "|", ":", ".", "=", "\"", "<b>", "<!--", "-->", "&amp;", "&", "{{", "}}", "[^1]", "[ ] ", "[r]",
}

var anyText = joined(textPieces, 4)

// anyMarkdown is a soup of syntax.
var anyMarkdown = joined(append([]string{
	"\n", "\n", "\n\n", "\n\n", "\r\n", "\n- ", "\n  - ", "\n3. ", "\n> ", "\n    ", "\n---\n", "\n```\n", "\n|-|\n", "![i](/i)", "[l](/l)", "\n[r]: /r\n", "\n<div>",
	"\n" + `<!--galley {"set":{"n":1},"spans":[{"text":"a","child":{"marks":["u"]}}]} -->` + "\n", "\n" + `<!--ec:block {"_type":"x"} -->` + "\n",
}, textPieces...), 30)

// samplePassages each hold the word "tide" once in every block that has text.
var samplePassages = []string{
	"tide _and_\n__wrapped__", "tide\n====", "##  tide  ##", "* tide\n* tide\n    + tide\n* tide", "3) tide\n\n4) tide\n\n   tide", "- [X] tide\n- [ ] tide",
	">tide\n>\n> > tide", "> 1. tide\n> 1. tide", "~~~ go\ntide\n~~~", "| tide | b |\n|:---|---:|\n| 1  | 2 |", "![tide](/t.png 'T')",
	"tide {{< a_b >}} &copy;", "- - -", "<div>\n  a\n</div>", "[^n]: a *b*", "tide[^n] <kbd>a</kbd>", "{% include a_b.html %}", "[tide][r]\n\n[r]: /r",
}

func maybe(t *rapid.T, object value.Object, key string, values ...any) value.Object {
	if rapid.IntRange(0, 3).Draw(t, "has "+key) < 3 {
		return object
	}
	return object.With(key, rapid.SampledFrom(values).Draw(t, key))
}

func typed(typ string, members ...value.Member) value.Object {
	return append(value.Object{member("_type", typ)}, members...)
}

func drawSpans(t *rapid.T, holder value.Object, key string) value.Object {
	marks, defs, children := []any{"strong", "em", "code", "strike-through", "underline"}, []any{}, []any{}
	for _, name := range []string{"x", "y"}[:rapid.IntRange(0, 2).Draw(t, "definitions")] {
		def := typed(rapid.SampledFrom([]string{"link", "link", "note"}).Draw(t, "type"), member("_key", name), member("href", anyText.Draw(t, "href")))
		marks, defs = append(marks, name), append(defs, maybe(t, maybe(t, def, "blank", true), "title", anyText.Draw(t, "title")))
	}
	for range rapid.IntRange(0, 4).Draw(t, "children") {
		chosen := rapid.SliceOfNDistinct(rapid.SampledFrom(marks), 0, 3, rapid.ID).Draw(t, "marks")
		text := anyText.Draw(t, "text")
		plain := typed("span", member("text", text), member("marks", append([]any{}, chosen...)))
		children = append(children, rapid.SampledFrom([]value.Object{
			plain, plain, plain, plain, plain, typed("mention", member("name", text)), typed("markdown", member("markdown", text)),
		}).Draw(t, "child"))
	}
	return holder.With("markDefs", defs).With(key, children)
}

func drawTable(t *rapid.T) value.Object {
	rows, columns := []any{}, rapid.IntRange(1, 2).Draw(t, "columns")
	for i := range rapid.IntRange(0, 2).Draw(t, "rows") {
		cells := []any{}
		for range columns {
			cell := drawSpans(t, typed("tableCell", member("isHeader", i == 0)), "content")
			cells = append(cells, maybe(t, maybe(t, cell, "textAlign", "left", "justify"), "colspan", value.Int(2)))
		}
		rows = append(rows, typed("tableRow", member("cells", cells)))
	}
	return typed("table", member("hasHeaderRow", rapid.Bool().Draw(t, "header")), member("rows", rows))
}

var anyBlock = rapid.Custom(func(t *rapid.T) any {
	var block value.Object
	switch kind := rapid.SampledFrom([]string{"block", "block", "block", "image", "code", "table", "htmlBlock", "markdown", "poll"}).Draw(t, "kind"); kind {
	case "block":
		style := rapid.SampledFrom([]string{"normal", "normal", "h2", "blockquote", "lead"}).Draw(t, "style")
		block = drawSpans(t, typed(kind, member("style", style)), "children")
	case "image":
		block = typed(kind, member("asset", maybe(t, value.Object{member("url", anyText.Draw(t, "url"))}, "_ref", "m1")))
		block = maybe(t, block, "alt", anyText.Draw(t, "alt"))
	case "code":
		block = maybe(t, typed(kind, member("code", anyMarkdown.Draw(t, "code"))), "language", "go", anyText.Draw(t, "language"))
	case "table":
		block = drawTable(t)
	default:
		block = typed(kind, member(strings.TrimSuffix(kind, "Block"), anyMarkdown.Draw(t, "source")))
	}
	if rapid.Bool().Draw(t, "listed") {
		block = block.With("listItem", rapid.SampledFrom([]string{"bullet", "number", "square"}).Draw(t, "list"))
		block = maybe(t, block.With("level", value.Int(rapid.IntRange(1, 3).Draw(t, "level"))), "listStart", value.Int(0), value.Int(4))
	}
	block = maybe(t, block, "within", []any{"item"}, []any{"quote", "item"}, []any{nil}, "item")
	return maybe(t, maybe(t, block, "joinedBy", " ", "", "\n"), "checked", true, nil)
})
