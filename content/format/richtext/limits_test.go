package richtext

import (
	"strings"
	"testing"
)

func TestCostlyPartsStaySource(t *testing.T) {
	const n = 100_000
	tests := []struct{ name, part string }{
		{"nested quotes", strings.Repeat(">", n) + " a"},
		{"nested lists", strings.Repeat("- ", n) + "a"},
		{"unclosed links", strings.Repeat("[a](", n)},
		{"unclosed links on many lines", strings.Repeat("[a](\n", n) + "a"},
		{"unclosed links in a heading", "# " + strings.Repeat("[a](", n)},
		{"unmatched emphasis", strings.Repeat("*a_ ", n) + "a"},
		{"one run of emphasis", "a " + strings.Repeat("*", n) + "a" + strings.Repeat("*", n)},
		{"code spans after escapes", "a " + strings.Repeat("\\``", n)},
		{"unclosed comments", strings.Repeat("a <!--", n)},
		{"unclosed template tags", strings.Repeat("a {{", n)},
		{"wide table with short rows", strings.Repeat("a|", 1000) + "\n" + strings.Repeat("-|", 1000) + strings.Repeat("\na", 1000)},
		{"long table", "a|b\n-|-" + strings.Repeat("\na|b", n)},
		{"definitions", strings.Repeat("[a]: b\n", n) + "a"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			markdown := "before\n\n" + test.part + "\n\nafter\n"
			blocks := decodeBlocks(t, paragraph("", span("before"))+","+source(test.part)+","+paragraph("", span("after")))
			wantBlocks(t, markdown, blocks)
			if got := mustWrite(t, blocks[1:], markdown); got != strings.TrimPrefix(markdown, "before\n\n") {
				t.Error("an edit elsewhere changed the part")
			}
		})
	}
}

func TestCodeIsNeverCostly(t *testing.T) {
	code := strings.Repeat("> [a](", 10_000)
	wantBlocks(t, "```\n"+code+"\n```\n", decodeBlocks(t, `{"_type":"code","code":`+show(code)+`}`))
}

func TestRepeatedReferencesAreBounded(t *testing.T) {
	markdown := strings.Repeat("[a]\n\n", 2000) + "[a]: /" + strings.Repeat("a", 100_000) + "\n"
	if size := len(show(ToPortableText(markdown))); size > 30*len(markdown) {
		t.Errorf("%d bytes of Markdown gave %d of JSON", len(markdown), size)
	}
}
