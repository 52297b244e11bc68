package richtext

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/schema/value"
)

func TestToPortableText(t *testing.T) {
	image := `{"_type":"image","alt":"fern","asset":{"url":"/f.png"}`
	cell := func(text, rest string) string {
		return `{"_type":"tableCell","markDefs":[],"content":[` + span(text) + `],` + rest + `}`
	}
	tests := []struct {
		name, markdown string
		want           []string
	}{
		{"nothing", " \n\n", nil},
		{"headings", "## Tides\n\nLow\n===\n", []string{styled("h2", "", span("Tides")), styled("h1", "", span("Low"))}},
		{"line breaks", "one\ntwo  \nthree\\\nfour", []string{paragraph("", span("one two\nthree\nfour"))}},
		{"Windows line ends", "one\r\ntwo\r\n\r\n```\r\na\r\nb\r\n```\r\n", []string{paragraph("", span("one two")), `{"_type":"code","code":"a\nb"}`}},
		{"marks", "**a *b*** ~~c~~`d`", []string{paragraph("", strings.Join([]string{
			span("a ", "strong"), span("b", "strong", "em"), span(" "), span("c", "strike-through"), span("d", "code"),
		}, ","))}},
		{"escapes and entities", `\*a\* &amp; &#233; \&amp; &nope; http://a.test`, []string{paragraph("", span("*a* & é &amp; &nope; http://a.test"))}},
		{"link with a title", `[map](/m "Harbour")`, []string{linked(`{"_type":"link","_key":"l","href":"/m","title":"Harbour"}`, span("map", "l"))}},
		{"autolink", `<kim@a.test>`, []string{linked(`{"_type":"link","_key":"l","href":"mailto:kim@a.test"}`, span("kim@a.test", "l"))}},
		{"reference", "[map]\n\n[map]: /m\n", []string{linked(`{"_type":"link","_key":"l","href":"/m"}`, span("map", "l")), source("[map]: /m")}},
		{"nested lists", "- a\n  1. b\n- c\n", []string{item("bullet", 1, "a"), item("number", 2, "b"), item("bullet", 1, "c")}},
		{"list start", "7. a\n8. b\n", []string{paragraph(`"listItem":"number","level":1,"listStart":7,`, span("a")), item("number", 1, "b")}},
		{"task", "- [x] a\n", []string{paragraph(`"listItem":"bullet","level":1,"checked":true,`, span("a"))}},
		{"link that looks like a task", "- [X](/x)\n", []string{`{"_type":"block","style":"normal","listItem":"bullet","level":1,
			"markDefs":[{"_type":"link","_key":"l","href":"/x"}],"children":[` + span("X", "l") + `]}`}},
		{"emphasis that ends in an asterisk", `*a\**`, []string{paragraph("", span("a*", "em"))}},
		{"item that starts with a list", "- - a\n", []string{item("bullet", 1, ""), item("bullet", 2, "a")}},
		{"more in an item", "- a\n\n  b\n\n      c\n", []string{
			item("bullet", 1, "a"), paragraph(`"within":["item"],`, span("b")), `{"_type":"code","code":"c","within":["item"]}`,
		}},
		{"quotes", "> a\n>\n> > b\n>\n> - c\n", []string{
			styled("blockquote", "", span("a")), styled("blockquote", `"within":["quote","quote"],`, span("b")),
			paragraph(`"listItem":"bullet","level":1,"within":["quote","item"],`, span("c")),
		}},
		{"code", "````go {hl=1}\n```\n````\n", []string{`{"_type":"code","language":"go","meta":"{hl=1}","code":"` + "```" + `"}`}},
		{"image in a paragraph", "see ![fern](/f.png \"Frond\").", []string{
			paragraph("", span("see")), image + `,"title":"Frond","joinedBy":" "}`, paragraph(`"joinedBy":"",`, span(".")),
		}},
		{"linked image", "[![fern](/f.png)](/big)", []string{image + `,"link":"/big"}`}},
		{"image in a heading", "# ![fern](/f.png)", []string{styled("h1", "", image+"}")}},
		{"table", "a | b\n:-: | -\n1 \\| 2\n", []string{`{"_type":"table","hasHeaderRow":true,"rows":[
			{"_type":"tableRow","cells":[` + cell("a", `"isHeader":true,"textAlign":"center"`) + "," + cell("b", `"isHeader":true`) + `]},
			{"_type":"tableRow","cells":[` + cell("1 | 2", `"isHeader":false,"textAlign":"center"`) + "," + cell("", `"isHeader":false`) + `]}]}`}},
		{"thematic break", "___", []string{`{"_type":"break"}`}},
		{"HTML", "<div>\n*a*\n</div>\n", []string{`{"_type":"htmlBlock","html":"<div>\n*a*\n</div>"}`}},
		{"footnote", "a[^n]\n\n[^n]: a *b*\n", []string{paragraph("", span("a")+","+source("[^n]")), source("[^n]: a *b*")}},
		{"shortcode", "{{< tip >}}\na_b\n{{< /tip >}}", []string{source("{{< tip >}}\na_b\n{{< /tip >}}")}},
		{"Liquid in text", "a {% x *b* %}", []string{paragraph("", span("a ")+","+source("{% x *b* %}"))}},
		{"MDX", "import A from './a'\n\nb <A n={1 > 0} />", []string{source("import A from './a'"), paragraph("", span("b ")+","+source("<A n={1 > 0} />"))}},
		{"prose that starts like MDX", "import duties rose", []string{paragraph("", span("import duties rose"))}},
		{"alert", "> [!TIP]\n> a", []string{styled("blockquote", "", span("[!TIP]")+","+source("\n")+","+span("a"))}},
		{"EmDash's comment", `<!--ec:block {"_type":"poll","_key":"p","n":1.50} -->`, []string{`{"_type":"poll","n":1.50}`}},
		{"broken comment", `<!--ec:block {"n": -->`, []string{`{"_type":"htmlBlock","html":"<!--ec:block {\"n\": -->"}`}},
		{"extras under nothing", `<!--galley {} -->`, []string{`{"_type":"htmlBlock","html":"<!--galley {} -->"}`}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			want := decodeBlocks(t, strings.Join(test.want, ","))
			wantBlocks(t, test.markdown, want)
			if rewritten := mustWrite(t, want, ""); strings.Contains(rewritten, "<!--") && !strings.Contains(test.markdown, "<!--") {
				t.Errorf("writing it anew took a comment: %q", rewritten)
			}
		})
	}
}

func collectKeys(v any) (keys []string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			keys = append(keys, collectKeys(item)...)
		}
	case value.Object:
		if _, ok := v.Get("_type"); ok {
			keys = append(keys, v.String("_key"))
		}
		for _, m := range v {
			keys = append(keys, collectKeys(m.Value)...)
		}
	}
	return keys
}

func TestKeysAreUnique(t *testing.T) {
	const twice = "[a](/a) [a](/a)\n\n| a | a |\n|-|-|\n| [a](/a) | [a](/a) |\n\n***\n\n" +
		`<!--ec:block {"_type":"block","_key":"b","children":[{"_type":"span","_key":"s","text":""}]} -->` + "\n\n"
	seen := map[string]bool{"": true}
	for _, key := range collectKeys(ToPortableText(twice + twice)) {
		if seen[key] {
			t.Errorf("key %q is empty or repeated", key)
		}
		seen[key] = true
	}
}

func TestKeysOutliveEditsToOtherBlocks(t *testing.T) {
	before := collectKeys(ToPortableText("first\n\nsecond\n")[1:])
	after := collectKeys(ToPortableText("new\n\n**first**\n\nsecond\n")[2:])
	if !slices.Equal(before, after) {
		t.Errorf("keys went from %q to %q", before, after)
	}
}

var benchmarkProse = "## Notes\n\n" + strings.Repeat(strings.Repeat("The tide went out, and left the boats on the mud. ", 8)+"End.\n\n", 5)

var benchmarkTexts = []struct{ name, markdown string }{
	{"prose", benchmarkProse},
	{"marked", benchmarkProse + "Some **bold** and a [link](/a).\n\n- one\n- two\n"},
}

func BenchmarkToPortableText(b *testing.B) {
	for _, text := range benchmarkTexts {
		b.Run(text.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ToPortableText(text.markdown)
			}
		})
	}
}
