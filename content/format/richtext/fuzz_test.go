package richtext

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/schema/value"
)

func FuzzMarkdownToPortableText(f *testing.F) {
	for i, sample := range samplePassages {
		f.Add(sample+"\n\n"+samplePassages[(i+1)%len(samplePassages)]+"\n", uint8(i))
	}
	f.Fuzz(func(t *testing.T, markdown string, which uint8) {
		if !utf8.ValidString(markdown) { // no file that is read has such text
			return
		}
		blocks := ToPortableText(markdown)
		if got := mustWrite(t, blocks, markdown); got != markdown {
			t.Fatalf("%q came back as %q", markdown, got)
		}
		mustWrite(t, blocks, "")
		if len(blocks) > 0 {
			at := int(which) % len(blocks)
			mustWrite(t, slices.Delete(slices.Clone(blocks), at, at+1), markdown)
			mustWrite(t, slices.Insert(blocks, at, decodeBlocks(t, paragraph("", span("new")))...), markdown)
		}
		if !utf8.ValidString(PlainText(markdown)) {
			t.Fatalf("%q has the text %q", markdown, PlainText(markdown))
		}
	})
}

func FuzzPortableTextToMarkdown(f *testing.F) {
	for _, sample := range samplePassages {
		f.Add(show(ToPortableText(sample)), "")
	}
	f.Add(`[{"_type":"block","children":[{"_type":"span","text":"a *b","marks":["underline","k"]},{"_type":"icon"}],"markDefs":[{"_key":"k","_type":"note"}]},{"_type":"map","at":[1.0]}]`, "a \\*b\n")
	f.Fuzz(func(t *testing.T, sent, previous string) {
		var list value.Any
		if json.Unmarshal([]byte(sent), &list) != nil || !utf8.ValidString(previous) {
			return
		}
		blocks, _ := list.Value.([]any)
		markdown, err := ToMarkdown(blocks, previous)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "block ") {
				t.Fatalf("the error names no block: %v", err)
			}
			return
		}
		got := readBlocks(markdown)
		if !slices.EqualFunc(got, blocks, func(read value.Object, sent any) bool { return sameBlock(read, canonical(sent.(value.Object))) }) {
			t.Fatalf("%s was written as %q, which reads as %s", sent, markdown, show(ToPortableText(markdown)))
		}
		if again := mustWrite(t, ToPortableText(markdown), markdown); again != markdown {
			t.Fatalf("%q came back as %q", markdown, again)
		}
	})
}

func FuzzPageHTML(f *testing.F) {
	for _, seed := range []string{
		"> [!NOTE]", "> [!tip]+ *A*\n> b\n> ===", "> [!NOTE]\n> a | b\n> -|-", "> [!NOTE]\n> : a", "> [a]: b\n> [!NOTE]\n> ---",
		"a[^1] ![b[^1]](c)\n\n[^1]: > [!NOTE]\n    [^2]: [^1]", "- [x] a\n  : b",
	} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, markdown string, hasTerms bool) {
		if html, _ := ToPageHTML(markdown, Page{DefinitionLists: hasTerms}); strings.Contains(html, "<script") {
			t.Errorf("%q gives %q", markdown, html)
		}
	})
}
