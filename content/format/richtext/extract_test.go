package richtext

import (
	"slices"
	"testing"
)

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

func TestLinks(t *testing.T) {
	tests := []struct {
		name, markdown string
		want           []Link
	}{
		{"none", "plain /a.png", nil},
		{"links and images", "[a](/a) [a](/a) <https://b.test> **![c](</c d.png>)**", []Link{{"/a", false}, {"https://b.test", false}, {"/c d.png", true}}},
		{"linked image", "[![a](/a.png)](/b)", []Link{{"/a.png", true}, {"/b", false}}},
		{"definitions", "![a]\n\n[a]: /a.png\n[b]:\n  </b c> 'title'", []Link{{"/a.png", true}, {"/a.png", false}, {"/b c", false}}},
		{"table", "a | b\n-|-\n[c](/c) | ![d](/d.png)", []Link{{"/c", false}, {"/d.png", true}}},
		{"HTML", "<p><IMG SRC=/a.png srcset='/b.png 2x, /c.png 3x'>\n\nx <a href=\"/d?e&amp;f\">", []Link{{"/a.png", true}, {"/b.png", true}, {"/c.png", true}, {"/d?e&f", false}}},
		{"shortcode", `{{< figure src="/a.png" >}}`, []Link{{"/a.png", true}}},
		{"footnote", "[^1]: see ![a](/a.png), not `[b](/b)`", []Link{{"/a.png", true}}},
		{"extras", "![](/a.png)\n" + `<!--galley {"for":"image","set":{"asset":{"_ref":"m1","url":"/a.png"}},"was":{"asset":{"url":"/a.png"}}} -->`, []Link{{"m1", true}, {"/a.png", true}}},
		{"unknown block", `<!--ec:block {"_type":"gallery","url":"/g","images":[{"asset":{"_ref":"m2"}}]} -->`, []Link{{"/g", false}, {"m2", true}}},
		{"code", "`![a](/a.png)`\n\n```\n<img src=\"/b.png\">\n```\n\n    [c](/c)", nil},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := Links(test.markdown); !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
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
