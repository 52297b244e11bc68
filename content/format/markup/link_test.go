package markup_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/markup"
)

var formMarks = map[markup.Form]string{
	markup.Embedded: "!", markup.Guessed: "?", markup.Named: "name:", markup.Wiki: "wiki:", markup.Snippet: "snippet:",
	markup.HugoRef: "ref:", markup.JekyllLink: "link:", markup.JekyllPost: "post:",
}

func TestEachDialectsReferences(t *testing.T) {
	for _, c := range []struct {
		dialect    markup.Dialect
		text, want string
	}{
		{github, "[the guide]:\n  /a/\n[two\nlines]: <b c> 'd'\n> [e]:\n> /f", "/a/, b c, /f"},
		{github, "![a] ![b][c] [d]\n\n[a]: a.png\n[C]: c.png\n[d]: d.md", "!a.png, !c.png, d.md"},
		{github, "[a\nb](\n/c) [d](e\\).md) [f](/g?h&amp;i)", "/c, e).md, /g?h&i"},
		{github, "a[^1]\n\n[^1]: ![b](b.png)\n\n    [c](c.md)\n\nd\n\n    [e](code.md)", "!b.png, c.md"},
		{github, "[[a]] [[b c#D|e]] ![[f.png]] [[g]](/h) [[ -f i ]] `[[j]]`", "wiki:a, wiki:b c#D, wiki:f.png, /h"},
		{github, `<IMG SRC=a.png srcset='b.png 2x,c,d.png 3x, e.png, f.png'>`, "!a.png, !b.png, !c,d.png, !e.png, !f.png"},
		{github, `<object data="a.svg"></object> <p data="no" style="background: url('b.png')"> <a href="c d.pdf">`, "!a.svg, !b.png, c d.pdf"},
		{github, "<style>\np { background: url(a.png), URL( \"b c.png\" ); fill: url(#no) }\n</style>", "!a.png, !b c.png"},
		{github, "https://a.example/b, <https://c.example>", "?https://a.example/b, ?https://c.example"},
		{github, "!!! note\n\n    [a](code.md)", ""},
		{github, `<!--galley {"set":{"asset":{"_ref":"m1","url":"/a-\u002db.png"}},"href":"/c"} --> <!-- [d](/no) -->`, "name:m1, !/a--b.png, /c"},
		{html, "<div>\n\n    <img\n\n src=\"/a.png\"> [b](/no) `<a href=/c>`\n</div>", "!/a.png, /c"},
		{mkdocs, "!!! note \"[a](a.md)\"\n\n    [b](b.md)\n\n        [c](code.md)\n\n    ???+ tip\n        [d](d.md)\n\n=== \"Tab\"\r\n\r\n\t[e](e f.md \"g\")", "a.md, b.md, d.md, e f.md"},
		{mkdocs, "- a\n\n      [b](b.md)\n\n--8<-- \"c.md:part\"", "b.md, snippet:c.md"},
		{vitepress, "<<< ./a.js{2}\n\n<!--@include: ./b.md#c-->\n<script setup>\nimport d from './d.vue'\n</script>\n[[toc]]", "snippet:./a.js, snippet:./b.md, ?./d.vue"},
		{mdx, "import A from '@site/a.mdx'\r\n\r\n<Tabs>\r\n\r\n    ![b](./b.png)\r\n\r\n</Tabs> <img src={require('./c.png').default} /> {d('e.png')}", "?@site/a.mdx, !./b.png, ?./c.png, name:e.png"},
		{mdx, "```mdx-code-block\nimport A from './a.js'\n```\n\n[b](b.md)\n```\n[c](code.md)\n```", "?./a.js, b.md"},
		{hugo, "```\n{{< ref \"a\" >}} {{</* ref \"no\" */>}} {% link no %}\n```\n`{{% relref b %}}`", "ref:a, ref:b"},
		{hugo, "{{< img \"a b.png\" caption=\"[c](/d)\" >}} {{< box >}}\n\n    <img src=e.png>\n{{< /box >}}\n\n    <img src=code.png>", "name:a b.png, ?/d, !e.png"},
		{jekyll, "`{% link a b.md %}` {% raw %}{% link no %}{% endraw %}\n```\n{% raw %}{% post_url no %}{% endraw %}{% post_url c -%}\n```", "link:a b.md, post:c"},
		{jekyll, "[a]({% link a.md %}#b) [c]({{ '/c/' | relative_url }}#d) {{< ref \"e\" >}}#f", "link:a.md#b, ?/c/#d, ref:e#f"},
		{jekyll, "<div>\n\n    <img src=\"{{ \"/a.png\" | relative_url }}\" srcset=\"{{ site.baseurl }}/b.png 2x\">\n</div>\n{% picture c.png %} ![d]({{ cdn }}/d.png)", "?/a.png, !/b.png, name:c.png, name:/d.png"},
	} {
		var got []string
		for form, address := range markup.Addresses(c.dialect, c.text) {
			got = append(got, formMarks[form]+address)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("in %q:\n got %s\nwant %s", c.text, strings.Join(got, ", "), c.want)
		}
	}
}

func TestFileNames(t *testing.T) {
	const text = "logo = \"/a b.png\"\r\nbody { background: url(../c.svg?v=1.2) } {{ resources.Get `d.jpg` }} e.f(g) https://h.example.org/i.ico"
	var got []string
	for name := range markup.FileNames(text) {
		got = append(got, name.In(text))
	}
	if want := []string{"b.png", "/a b.png", "../c.svg", "resources.Get", "d.jpg", "https://h.example.org/i.ico"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
