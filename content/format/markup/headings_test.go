package markup_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/format/markup"
)

func TestHeadings(t *testing.T) {
	for _, c := range []struct {
		dialect markup.Dialect
		text    string
		want    []string
	}{
		{github, "# A *b* _c_d_ `<e>` &amp; \\* ##\r\n> ## [F](/g) [H] [I] <b>j</b>\n\n[h]: /h", []string{"1 A b c_d <e> & *#", "2 F H [I] j#"}},
		{github, "Two\nlines\n===\n\n- item\n---\n#hash\n\n    # code\n## C# {#own .big}", []string{"1 Two lines#", "2 C##own"}},
		{hugo, "Term\n: meaning\n\n## {{% new %}} A {id=\"b\"}\n## A {set}", []string{"0 Term#", "2  A#b", "2 A {set}#"}},
		{jekyll, "## A\n{: #b}\n\nText\n{: #c}", []string{"2 A#b"}},
		{mkdocs, "#Tight\n## A {: #b }\n!!! note\n    ### In { #c }", []string{"1 Tight#", "2 A#b", "3 In#c"}},
		{mdx, "## A {/* #b */}\n## C \\{#d}", []string{"2 A#b", "2 C#d"}},
		{vitepress, "## A %{#b}%", []string{"2 A#b"}},
		{markup.Dialect{}, "## A {#b}", []string{"2 A {#b}#"}},
	} {
		var got []string
		for _, h := range markup.Scan(c.dialect, c.text).Headings() {
			got = append(got, fmt.Sprintf("%d %s#%s", h.Level, h.Text, h.ID))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("in %q:\n got %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestCodeInAHeadingAndOtherIDs(t *testing.T) {
	outline := markup.Scan(jekyll, "# A &amp; `--b` {#own}\n\nText\n{: #c}\n\n<a name='d'></a><p id=e>")
	if h := outline.Headings()[0]; len(h.Code) != 1 || h.Code[0].In(h.Text) != "--b" {
		t.Errorf("the heading is %+v", h)
	}
	if !slices.Equal(outline.IDs, []string{"c", "d", "e"}) {
		t.Errorf("the ids are %q", outline.IDs)
	}
}
