package richtext

import (
	"strings"
	"testing"
)

func TestToMarkdown(t *testing.T) {
	link := `{"_type":"link","_key":"l","href":"/a b(c)"}`
	tests := []struct{ name, blocks, want string }{
		{"nothing", "", ""},
		{"lists", item("number", 1, "a") + "," + item("bullet", 2, "b") + "," + item("number", 1, "c") + "," + item("bullet", 1, "d"), "1. a\n   - b\n2. c\n\n- d\n"},
		{"quote", styled("blockquote", "", span("a")) + "," + styled("blockquote", "", span("b\nc")), "> a\n>\n> b\\\n> c\n"},
		{"order of marks", paragraph("", span("a", "strong", "em")+","+span(" ")+","+span("b", "em", "strong")), "**_a_** ***b***\n"},
		{"emphasis around punctuation", paragraph("", span("a")+","+span("(b)", "strong")+","+span("c")), "&#97;**(b)**&#99;\n"},
		{"link", linked(link, span("a", "l")+","+span("b", "l", "code")), "[a`b`](</a b(c)>)\n"},
		{"text like a heading", paragraph("", span("# a\n1. b\n> c")), "\\# a\\\n1\\. b\\\n\\> c\n"},
		{"text like HTML", paragraph("", span("<script>a</script> &amp; 1 < 2")), "\\<script>a\\</script> \\&amp; 1 < 2\n"},
		{"text like a template", paragraph("", span("{{ a }} {% b %}")), "{\\{ a }} {\\% b %}\n"},
		{"text like emphasis", paragraph("", span("*a* `b`")), "\\*a\\* \\`b\\`\n"},
		{"text that needs no escapes", paragraph("", span(`a_b * [c] C:\d #e`)), "a_b * [c] C:\\d #e\n"},
		{"backticks in code", paragraph("", span("`a``", "code")), "``` `a`` ```\n"},
		{"fence in code", `{"_type":"code","code":"` + "```" + `\n"}`, "````\n```\n\n````\n"},
		{"pipes in a cell", `{"_type":"table","hasHeaderRow":true,"rows":[{"_type":"tableRow","cells":[
			{"_type":"tableCell","isHeader":true,"markDefs":[],"content":[` + span("a|") + "," + span("b|c", "code") + `]}]}]}`, "| a\\|`b\\|c` |\n| --- |\n"},
		{"spaces at the edges", paragraph("", span(" a ")), "&#32;a&#32;\n"},
		{"alignment", paragraph(`"textAlign":"center",`, span("a")), "a\n" + `<!--galley {"set":{"textAlign":"center"}} -->` + "\n"},
		{"unknown style", styled("lead", "", span("a")), "a\n" + `<!--galley {"set":{"style":"lead"},"was":{"style":"normal"}} -->` + "\n"},
		{"underline", paragraph("", span("a b ")+","+span("b", "underline")), "a b b\n" + `<!--galley {"spans":[{"text":"b","skip":1,"child":{"marks":["underline"]}}]} -->` + "\n"},
		{"equal neighbours", paragraph("", span("a")+","+span("b")), "ab\n" + `<!--galley {"spans":[{"after":"a"}]} -->` + "\n"},
		{"inline object", paragraph("", span("hi ")+`,{"_type":"mention","id":7}`), "hi&#32;\n" + `<!--galley {"spans":[{"after":"hi ","child":{"_type":"mention","id":7}}]} -->` + "\n"},
		{"link in a new tab", linked(`{"_type":"link","_key":"l","href":"/a","blank":true}`, span("a", "l")),
			"[a](/a)\n" + `<!--galley {"markDefs":[{"_type":"link","_key":"-m0","href":"/a","blank":true}]} -->` + "\n"},
		{"image with a caption", `{"_type":"image","alt":"a","caption":"b","asset":{"url":"/a.png"}}`,
			"![a](/a.png)\n" + `<!--galley {"for":"image","set":{"caption":"b"}} -->` + "\n"},
		{"skipped level", item("bullet", 2, "a"), "- a\n" + `  <!--galley {"set":{"level":2},"was":{"level":1}} -->` + "\n"},
		{"image without a URL", `{"_type":"image","asset":{"_ref":"m1"}}`, `<!--ec:block {"_type":"image","asset":{"_ref":"m1"}} -->` + "\n"},
		{"empty block", paragraph("", ""), `<!--ec:block {"_type":"block","style":"normal","markDefs":[],"children":[]} -->` + "\n"},
		{"text that would end the comment", `{"_type":"note","_key":"n","text":"--> --!> {{< a >}}\n"}`,
			`<!--ec:block {"_type":"note","text":"-\u002d\u003e -\u002d!\u003e {\u007b\u003c a \u003e}}\n"} -->` + "\n"},
		{"HTML that would swallow what follows", `{"_type":"htmlBlock","html":"<pre>"},` + paragraph("", span("a")),
			`<!--ec:block {"_type":"htmlBlock","html":"\u003cpre\u003e"} -->` + "\n\na\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mustWrite(t, decodeBlocks(t, test.blocks), ""); got != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestAbsentDefaultsNeedNoComment(t *testing.T) {
	got, err := ToMarkdown(decodeBlocks(t, `{"_type":"block","listItem":"bullet","children":[{"_type":"span","text":"a"}]}`), "")
	if got != "- a\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestToMarkdownNamesWhatIsNotPortableText(t *testing.T) {
	tests := map[string]string{
		`{"_type":"break"},"a"`: "block 1: want an object with a _type, got string",
		`{"text":"a"}`:          "block 0: want a _type that is a non-empty string",
		`{"_type":7}`:           "block 0: want a _type that is a non-empty string",
	}
	for blocks, want := range tests {
		if _, err := ToMarkdown(decodeBlocks(t, blocks), ""); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", blocks, err, want)
		}
	}
}

func TestEditsKeepOtherBytes(t *testing.T) {
	// Each edit is given as Markdown in another spelling, and made through Portable Text.
	tests := []struct{ name, previous, edited, want string }{
		{"no change", "\nTitle\n=====\n\n\n* a", "# Title\n- a", "\nTitle\n=====\n\n\n* a"},
		{"one paragraph", "__a__\n\n\n\nb\n\n+ c\n\n\n", "**a**\n\nz\n\n- c", "__a__\n\n\n\nz\n\n+ c\n\n\n"},
		{"one word keeps the wrapping", "_one_ two\nthre four\nfive\n", "*one* two three four five", "_one_ two\nthree four\nfive\n"},
		{"one cell keeps the padding", "a   | b\n----|--\none | 2\n", "a|b\n-|-\nones|2", "a   | b\n----|--\nones | 2\n"},
		{"one item", "*   a\n*   b\n    * c\n", "- a\n- z\n  - c", "*   a\n*   z\n    * c\n"},
		{"item added", "1) a\n\n2) b\n", "1. a\n2. b\n3. c", "1) a\n\n2) b\n\n3) c\n"},
		{"item added first", "* a\n* b\n", "- z\n- a\n- b", "* z\n* a\n* b\n"},
		{"first item removed", "1. a\n2. _b_\n3. c\n", "1. *b*\n2. c", "1. _b_\n3. c\n"},
		{"parent numbered", "- a\n  - _b_\n", "1. a\n   - *b*", "1. a\n   - _b_\n"},
		{"blocks swapped", "_a_\n\n__b__\n", "**b**\n\n*a*", "__b__\n\n_a_\n"},
		{"heading demoted", "# a\nb\n", "a\n\nb", "a\n\nb\n"},
		{"block after an open fence", "```\na\n", "```\na\n```\nb", "```\na\n```\n\nb\n"},
		{"Windows line ends", "a\r\n\r\nb\r\n", "a\n\nb\n\n- c\n- d", "a\r\n\r\nb\r\n\r\n- c\r\n- d\r\n"},
		{"beside a shortcode", "a {{< x_y \"*\" >}} b\n", "z {{< x_y \"*\" >}} c", "z {{< x_y \"*\" >}} c\n"},
		{"link to a definition", "a\n\n[m]: /m\n", "[b](/m)\n\n[m]: /m", "[b][m]\n\n[m]: /m\n"},
		{"definition removed", "[m]\n\n[m]: /m\n", "[m](/m)", "[m](/m)\n"},
		{"everything removed", "a\n", "", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := mustWrite(t, ToPortableText(test.edited), test.previous); got != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestVisibleTextWinsOverTheComment(t *testing.T) {
	underlined := paragraph(`"textAlign":"right",`, span("low ")+","+span("spring tide", "underline"))
	blank := linked(`{"_type":"link","_key":"l","href":"/a","blank":true}`, span("map", "l"))
	image := `{"_type":"image","alt":"fern","caption":"c","asset":{"_ref":"m1","url":"/a.png"}}`
	tests := []struct{ name, block, find, replace, want string }{
		{"text nearby", underlined, "low", "a very low", paragraph(`"textAlign":"right",`, span("a very low ")+","+span("spring tide", "underline"))},
		{"the marked text", underlined, "spring", "neap", paragraph(`"textAlign":"right",`, span("low neap tide"))},
		{"its marks", underlined, "spring", "**spring**",
			paragraph(`"textAlign":"right",`, span("low ")+","+span("spring", "strong", "underline")+","+span(" tide", "underline"))},
		{"style", styled("lead", "", span("tide")), "tide", "# tide", styled("h1", "", span("tide"))},
		{"link text", blank, "map", "chart", strings.Replace(blank, "map", "chart", 1)},
		{"link address", blank, "(/a)", "(/b)", linked(`{"_type":"link","_key":"l","href":"/b"}`, span("map", "l"))},
		{"link removed", blank, "[map](/a)", "map", paragraph("", span("map"))},
		{"alt text", image, "fern", "moss", strings.Replace(image, "fern", "moss", 1)},
		{"image address", image, "(/a.png)", "(/b.png)", `{"_type":"image","alt":"fern","caption":"c","asset":{"url":"/b.png"}}`},
		{"blank line before the comment", image, "\n<!--", "\n\n<!--", image},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			stored := mustWrite(t, decodeBlocks(t, test.block), "")
			wantBlocks(t, strings.Replace(stored, test.find, test.replace, 1), decodeBlocks(t, test.want))
		})
	}
}

func BenchmarkToMarkdown(b *testing.B) {
	blocks := ToPortableText(strings.Replace(benchmarkProse, "boats", "nets", 1))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ToMarkdown(blocks, benchmarkProse); err != nil {
			b.Fatal(err)
		}
	}
}
