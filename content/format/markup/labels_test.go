package markup_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/format/markup"
)

func labelsOf(text string, labels []markup.Label) (names []string) {
	for _, l := range labels {
		names = append(names, l.In(text))
	}
	return names
}

func TestUndefinedLabels(t *testing.T) {
	const text = "[a][lost] [gone][] note[^2] [b][Has  It] [plain] m[i][j] [1][2] [^a-z] `[c][d]` \\[e][f] - [x] [g](/h) fine[^1]\n\n" +
		"[has it]: /a\n[^1]: Text"
	if got := labelsOf(text, markup.Scan(github, text).Undefined()); !slices.Equal(got, []string{"lost", "gone", "^2"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnEditPartsLabels(t *testing.T) {
	before := markup.Scan(github, "[Acme] [b][c] [aside]\n\n[acme]: /a\n[c]: /c")
	for text, want := range map[string][]string{
		"[Acme] [b][c] [aside] [new]\n\n[acme]: /a\n[c]: /c": nil,
		"[Acme] [b][c] [aside]\n\n[c]: /c":                   {"Acme"},
		"[Zenith] [b][c] [aside]\n\n[acme]: /a\n[c]: /c":     {"Zenith"},
		"[b][c] [aside]\n\n[acme]: /a\n[d]: /c":              {"c"},
	} {
		if got := labelsOf(text, markup.Scan(github, text).Parted(before)); !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}

// In each text, « and » enclose what a replacement turns into "Zenith".
func TestLabelsStayWithTheirDefinitions(t *testing.T) {
	for marked, want := range map[string]string{
		"[«Acme»] [«Acme»][] [it][Acme]\n\n[Acme]: /a":  "[Zenith] [Zenith][] [it][Zenith]\n\n[Zenith]: /a",
		"[«Acme»] [acme] [ACME][]\n\n[acme]: /a":        "[Zenith] [acme][Zenith] [ACME][Zenith]\n\n[Zenith]: /a",
		"[«Acme»] [Zenith]\n\n[Acme]: /a\n[zenith]: /z": "[Zenith][Acme] [Zenith]\n\n[Acme]: /a\n[zenith]: /z",
		"[it][«Acme»]\n\n[«Acme»]: /a\n[zenith]: /z":    "[it][Acme]\n\n[Acme]: /a\n[zenith]: /z",
		"[it][acme]\n\n[«Acme»]: /a":                    "[it][Zenith]\n\n[Zenith]: /a",
		"a[^acme]\n\n[^«Acme»]: «Acme»":                 "a[^Zenith]\n\n[^Zenith]: Zenith",
		"[«Acme»][1] [«Acme» too]\n\n[1]: /a":           "[Zenith][1] [Zenith too]\n\n[1]: /a",
		"«[Acme]» [Acme]\n\n[Acme]: /a":                 "Zenith [Acme]\n\n[Acme]: /a",
	} {
		text, edits := "", []markup.Edit(nil)
		for i, part := range regexp.MustCompile("[«»]").Split(marked, -1) {
			if i%2 == 1 {
				edits = append(edits, markup.Edit{Span: markup.Span{Start: len(text), End: len(text) + len(part)}, Text: "Zenith"})
			}
			text += part
		}
		if got := markup.Splice(text, markup.Scan(github, text).KeepLabels(edits)); got != want {
			t.Errorf("%q became %q, want %q", marked, got, want)
		}
	}
}

func TestOfTwoDefinitionsOneIsUnused(t *testing.T) {
	const text = "[a]\n\n[a]: /first\n[A]: /last\n"
	for syntax, want := range map[markup.Syntax]string{markup.CommonMark: "/last", markup.PythonMarkdown: "/first", markup.Kramdown: "/first"} {
		var got string
		for link := range markup.Scan(markup.Dialect{Syntax: syntax}, text).Unused() {
			got += link.In(text)
		}
		if got != want {
			t.Errorf("in syntax %d, %q is unused", syntax, got)
		}
	}
}
