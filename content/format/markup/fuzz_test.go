package markup_test

import (
	"testing"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/format/markup"
)

// Callers splice at these offsets, so links must come in order and apart, and nothing may cut a character.
func FuzzScan(f *testing.F) {
	for dialect, text := range []string{
		"# Title {#id}\n\n[a](b.md \"t\") ![é](<c d.png>) [e][f] <https://g.example> `h`\n\n[f]: /i#j\n\n```\n[k](l)\n```\n\n    code\n\n> - [m](n(o))\n",
		"import A from './a.mdx'\n\n<A href=\"/b\" src={c} id='d' />\n\nSetext\n===\n",
		"<a href=/a>{% link b.md %} {% post_url c %} {{< ref \"d\" >}} [e]({{< relref \"f\" >}})</a><pre>g</pre><!-- h --><img srcset=\"i 1x, j 2x\">\r\n",
		`<a href="{{< ref "a" >}}" b="{% c"> [d](/e) '/f' '/g' %} {{< code >}}h{{< /code >}} [i]({{site.url}}{{ site.baseurl }}/j)`,
	} {
		f.Add(text, uint8(dialect))
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		if !utf8.ValidString(text) {
			return
		}
		outline := markup.Scan(dialects[int(dialect)%len(dialects)], text)
		for _, r := range outline.Regions {
			if r.Start < 0 || r.Start > r.End || r.End > len(text) || !utf8.ValidString(r.In(text)) {
				t.Fatalf("%+v is no part of %q", r, text)
			}
		}
		done, isAddress := 0, outline.Mask(len(text), []markup.Kind{markup.Address})
		for _, link := range outline.Links {
			if link.Start < done || link.Start >= link.End || !isAddress[link.Start] || !isAddress[link.End-1] {
				t.Fatalf("the links of %q overlap, or are not addresses: %+v", text, outline.Links)
			}
			done = link.End
		}
	})
}
