package buildcode

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator"
)

func readingFor(name, file string) reading {
	r := reading{isMDX: strings.HasSuffix(file, ".mdx") || name == "docusaurus", isGuess: name == ""}
	r.Code = map[string]generator.Code{
		"": {TemplateTags: true}, "jekyll": {TemplateTags: true}, "eleventy": {TemplateTags: true},
		"hugo": {InlineShortcodes: true}, "vitepress": {Vue: true, Snippets: true},
	}[name]
	return r
}

func TestDataIsNoCode(t *testing.T) {
	for text, want := range map[string]bool{
		`{["a", {b: 1}]}`: true, "{/* note */}": true, "import a from '../a.png';": true,
		"{a}": false, "{`${a}`}": false, "{1 // }": false, "{1], run(), [2}": false, "import a from './a.js'": false, "import a from 'a.png'": false,
	} {
		if mdxPieces(text)[0].isData() != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestCodeInPages(t *testing.T) {
	const fence = "```"
	for _, c := range []struct {
		name, generator, file, text string
		want                        []string
	}{
		{"prose", "hugo", "a.md", "---\ntitle: {a: 1}\n---\nA {brace} and {{< figure src=x >}}.\nimport duties\n", nil},
		{"inline shortcode", "hugo", "a.md", "{{< t.inline >}}{{ now }}{{< /t.inline >}}", []string{"{{< t.inline >}}{{ now }}{{< /t.inline >}}"}},
		{"Liquid, also in a fence", "jekyll", "a.md", fence + "\n{{ site.x }}\n" + fence + "\n{% include y %}", []string{"{{ site.x }}", "{% include y %}"}},
		{"template in front matter", "eleventy", "a.md", "---\npermalink: '{{ x }}'\n---\n", []string{"{{ x }}"}},
		{"unknown generator", "", "a.html", "<%= x %>", []string{"<%= x %>"}},
		{"script front matter", "astro", "a.md", "\ufeff---js\n{a: 1}\n---\nText", []string{"\ufeff---js\n{a: 1}\n---"}},
		{"braces in plain Markdown", "astro", "a.md", "{x}", nil},
		{"Docusaurus reads Markdown as MDX", "docusaurus", "a.md", "---\nx: {a: 1}\n---\n# H {#id}\n\n{x}", []string{"{x}"}},
		{"imports", "astro", "a.mdx", "import A from 'a'\r\nimport {B} from 'b';\r\n\r\nText", []string{"import A from 'a'", "import {B} from 'b';"}},
		{"export over a blank line", "astro", "a.mdx", "export const f = () => {\n\n  run()\n}\n\nText", []string{"export const f = () => {\n\n  run()\n}"}},
		{"attribute", "astro", "a.mdx", `<A b="c" d={{e: 1}} /> and {f}`, []string{"{{e: 1}}", "{f}"}},
		{"samples", "astro", "a.mdx", "Use `{a}` or \\{b.\n\n" + fence + "js\nimport x from 'y'\n{c}\n" + fence + "\n\n- d\n  ~~~\n  {e}\n  ~~~\n", nil},
		{"after a fence", "astro", "a.mdx", fence + "\n" + fence + "`\n{a}", []string{"{a}"}},
		{"fence ended by its list", "astro", "a.mdx", "- a\n  " + fence + "\n{b}", []string{"{b}"}},
		{"fence opened after a bullet", "astro", "a.mdx", "- " + fence + "\n  " + fence + "\n\n  {a}", []string{"{a}"}},
		{"unwrapped fence", "docusaurus", "a.md", fence + "mdx-code-block\n{a}\n" + fence, []string{"{a}"}},
		{"escaped backtick", "astro", "a.mdx", "\\` {a} `", []string{"{a}"}},
		{"span over two lines", "astro", "a.mdx", "`a\nb` {c} `d`", []string{"{c}"}},
		{"backticks in attributes", "astro", "a.mdx", "<a b=\"`\" c={d} e=\"`\" />", []string{"{d}"}},
		{"backticks in addresses", "astro", "a.mdx", "[a](`) {b} [c](`)", []string{"{b}"}},
		{"brace in a string", "astro", "a.mdx", `{"}" + a}`, []string{`{"}" + a}`}},
		{"bar in a span", "astro", "a.mdx", "`a | {b}`", nil},
		{"bar in a table", "astro", "a.mdx", "a | b\n-|-\n`c | {d}`\n`e`", []string{"{d}"}},
		{"escaped bar in a table", "astro", "a.mdx", "a | b\n-|-\n`c \\| {d}` | e", nil},
		{"span of two backticks", "astro", "a.mdx", "``a `${b}` c`` {d}", []string{"{d}"}},
		{"ragged fence", "astro", "a.mdx", "<A>\n\t " + fence + "\nimport {a} from 'b'\n      " + fence + "\n</A>\n\n" + fence + "\n{c}\n" + fence, nil},
		{"fence beside a number", "astro", "a.mdx", "2.  " + fence + "\n    {a}\n    " + fence + "\n\n{b}", []string{"{b}"}},
		{"fence ended by its directive", "astro", "a.mdx", ":::a\n" + fence + "\n:::\n{b}", []string{"{b}"}},
		{"colon in a sample", "astro", "a.mdx", ":::a\n" + fence + "\n:\n{b}\n" + fence + "\n:::", nil},
		{"fence ended by its footnote", "astro", "a.mdx", "[^a]: b\n\n    " + fence + "\n  {c}", []string{"{c}"}},
		{"unclosed", "astro", "a.mdx", "<a b=\"", nil},
		{"MDX of an unknown generator", "", "a.mdx", fence + "\n{{ a }}\n" + fence, nil},
		{"Vue samples", "vitepress", "a.md", fence + "vue\n{{ store.count }}\n<b :a=\"b\"/>\n" + fence + "\n\n`{{ a }}` {#id}\n\n<!-- {{ text: string }} -->\n", nil},
		{"Vue code", "vitepress", "a.md", "{{ a }} <B c=\"d\" :e=\"f\" />\n\n<script setup>\ng()\n\n</script>", []string{"{{ a }}", "<B c=\"d\" :e=\"f\" />", "<script setup>\ng()\n\n</script>"}},
		{"Vue in a fence that asks for it", "vitepress", "a.md", fence + "js-vue\n{{ a }}\n" + fence, []string{"{{ a }}"}},
		{"Vue in HTML", "vitepress", "a.md", "<div>\n" + fence + "\n{{ a }}\n" + fence + " `{{ b }}`", []string{"{{ a }}", "{{ b }}"}},
		{"Vue in indented code", "vitepress", "a.md", "a\n\n    " + fence + "\n    {{ a }}", []string{"{{ a }}"}},
		{"Vue spelled otherwise", "vitepress", "a.md", "\\{\\{ a }} *b*{v-if=c}", []string{"\\{\\{ a }}", "{v-if=c}"}},
		{"snippets", "vitepress", "a.md", "<<< @/../a.txt\n\n<!--@include: ./b.md-->", []string{"<<< @/../a.txt", "<!--@include: ./b.md-->"}},
		{"unclosed brace", "astro", "a.mdx", "{", []string{"{"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, p := range readingFor(c.generator, c.file).pieces(c.file, c.text) {
				got = append(got, p.text)
			}
			if !slices.Equal(got, c.want) {
				t.Fatalf("got %q, want %q", got, c.want)
			}
		})
	}
}

func FuzzMDX(f *testing.F) {
	f.Add("import a from 'b'\n\n<A b={c} d='{'>`e` [f](g) {h(\"}\")}\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		if pieces := mdxPieces("{first}\n\n" + text); pieces[0].text != "{first}" {
			t.Fatalf("got %q", pieces)
		}
	})
}
