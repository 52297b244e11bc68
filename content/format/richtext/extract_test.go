package richtext

import "testing"

func TestPlainText(t *testing.T) {
	tests := []struct{ name, markdown, want string }{
		{"prose", "# Tides\n\nlow\nwater\n", "Tides\nlow water"},
		{"marks and links", "**a**b [c](/d \"e\") `f` &amp; \\*", "ab c f & *"},
		{"containers", "> - [x] a\n> - b\n\n***\n\n```go\nc\n```", "a\nb\nc"},
		{"table", "a | b\n-|-\nc | d", "a b\nc d"},
		{"image", "![a](/b.png)\n" + `<!--galley {"for":"image","set":{"caption":"c"}} -->`, "a c"},
		{"HTML", "<div title=\"x\">a<p>b &lt;</p><script>x</script></div>\n\nc<br>d <i>e</i>", "a b <\nc\nd e"},
		{"comments", "<!-- x > y -->\n\na<!-- x -->b\n\n" + `<!--ec:block {"_type":"poll"} -->`, "ab"},
		{"foreign syntax", "import A from 'a'\n\n{{< tip >}}\n**a** [b](/x)\n{{< /tip >}}\n\nc[^1]\n\n[^1]: d\n\n[x]: /x", "a b\nc\nd"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := PlainText(test.markdown); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func BenchmarkPlainText(b *testing.B) {
	for _, text := range benchmarkTexts {
		b.Run(text.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				PlainText(text.markdown)
			}
		})
	}
}
