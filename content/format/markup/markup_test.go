package markup_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/format/markup"
)

var (
	github    = markup.DialectOf("a.md")
	mdx       = markup.DialectOf("a.mdx")
	html      = markup.DialectOf("a.html")
	hugo      = markup.Dialect{Templates: markup.Shortcodes, Attributes: true, TermAnchors: true}
	jekyll    = markup.Dialect{Syntax: markup.Kramdown, Templates: markup.Liquid, Attributes: true}
	mkdocs    = markup.Dialect{Syntax: markup.PythonMarkdown, Attributes: true, Admonitions: true, Snippets: true}
	vitepress = markup.Dialect{Attributes: true, Snippets: true}
	dialects  = []markup.Dialect{github, mdx, html, hugo, jekyll, mkdocs, vitepress}
)

// Each text has "yes" where there is prose and "no" where there is not.
func TestProseIsToldFromTheRest(t *testing.T) {
	for name, text := range map[string]string{
		"fence.md":        "yes\n```go\nno\n~~~\nno\n```\nyes\n````\n```\nno\n````\nyes",
		"unclosed.md":     "yes\n~~~\nno",
		"crlf.md":         "yes\r\n```\r\nno\r\n```\r\nyes\r\n",
		"in a list.md":    "1. yes\n\n    yes\n\n   ```\n   no\n   ```\n\n       no\n- ```\n  no\n  ```\nyes",
		"in a quote.md":   "> yes\n> ```\n> no\n\nyes",
		"indented.md":     "yes\n    yes\n\n    no\n\tno\n\nyes",
		"indented.mdx":    "import no from './no.png'\n\n<Tabs no={a > no}>\n\n    yes\n    ```\n    no\n    ```\n</Tabs> {/* no */}",
		"definition.md":   "yes\n: yes\n\n    yes",
		"spans.md":        "yes `no` ``no ` no`` \\`yes `no\nno` yes ` yes\n\nyes `",
		"links.md":        "[yes](/no \"yes\") ![yes](<no no>) [yes][no] https://no.example/no, yes <https://no.example>\n\n[no]: /no",
		"html.md":         "<a href=\"/no\" title='no>no'>yes</a> <code>no</code> 1 < yes > 0 <!-- no -->\n<pre>\n\nno\n</pre>yes",
		"shortcodes.md":   "{{< no no=\"no\" >}}yes{{< /no >}} {{< highlight go >}}\nno\n{{< /highlight >}} yes {{< code-tab no />}} yes {{< code >}}no{{</ code >}} yes",
		"liquid.md":       "{% raw %}no{% endraw %} yes {{ no }} {% highlight c %}\nno{% endhighlight %} yes",
		"heading ids.md":  "## yes {#no}\n",
		"no link here.md": "a[0](yes and yes)",
	} {
		mask := markup.Scan(markup.DialectOf(name), text).Mask(len(text), []markup.Kind{markup.Code, markup.Address, markup.Tag})
		for i := range text {
			if rest := text[i:]; strings.HasPrefix(rest, "yes") && mask[i] || strings.HasPrefix(rest, "no") && !mask[i] {
				t.Errorf("%s: wrong at %q", name, rest)
			}
		}
	}
}

func TestLinks(t *testing.T) {
	type link struct {
		target string
		form   markup.Form
	}
	for text, want := range map[string][]link{
		"[a](b(c).md#d 'e') [![f](g.png)](/h)":                      {{"b(c).md#d", markup.Plain}, {"g.png", markup.Embedded}, {"/h", markup.Plain}},
		"[a]: <b c.md> \"d\"\n[^1]: note\n[e]: many words":          {{"b c.md", markup.Plain}},
		`[a]({{< ref "b#c" >}}) {{% relref path="/d" lang="de" %}}`: {{"b#c", markup.HugoRef}, {"/d", markup.HugoRef}},
		`<a href="{{< relref "b" >}}" id="c"><img src='d.png'>`:     {{"b", markup.HugoRef}, {"d.png", markup.Embedded}},
		"[a]({% link b/c.md %}) {% post_url 2020-01-02-d %}":        {{"b/c.md", markup.JekyllLink}, {"2020-01-02-d", markup.JekyllPost}},
		"[a]({{ site.baseurl }}/b/) {{ '/c/' | relative_url }}":     {{"/b/", markup.Plain}, {"/c/", markup.Guessed}},
		"`[a](b)` {{</* ref \"c\" */>}}":                            nil,
	} {
		var got []link
		for _, l := range markup.Scan(markup.Dialect{}, text).Links {
			got = append(got, link{l.In(text), l.Form})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestAnyTextGivesSpansInsideItAndLinksInOrder(t *testing.T) {
	pieces := strings.Split("`|```|\n|\n\n|    |> |- |[|]|(|)|]:|!|<|>|<a |href=|\"|'|{{<|>}}|{%|%}|{#|}| ref |link |path=|\\|://|a|/b|#|import |<code>|</code>|{{ site.url }}|[^|[[|]]|!!! a|=|srcset=|style=|url(|<!--|-->|@include:|--8<-- |<<< |mdx-code-block|raw|a.png|{|}}|{:|\r|---|: |<style>|</style>|][| ", "|")
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		outline, done := markup.Scan(rapid.SampledFrom(dialects).Draw(t, "dialect"), text), 0
		outline.Headings()
		outline.Undefined()
		for _, r := range outline.Regions {
			if r.Start > r.End || r.End > len(text) {
				t.Fatalf("%q has the region %v", text, r)
			}
		}
		for _, l := range outline.Links {
			if l.Start < done {
				t.Fatalf("%q has the links %v", text, outline.Links)
			}
			done = l.End
		}
	})
}
