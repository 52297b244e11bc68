package richtext

import (
	"flag"
	"log"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/schema/value"
)

// TestMain fixes the seed. Pass -rapid.seed=0 for a random one, and -rapid.checks for more cases.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

func TestPortableTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(anyBlock, 1, 5).Draw(t, "blocks")
		if markdown := mustWrite(t, blocks, ""); !strings.HasSuffix(markdown, "\n") {
			t.Fatalf("%q does not end in a newline", markdown)
		}
	})
}

func TestMarkdownRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		markdown := anyMarkdown.Draw(t, "markdown")
		blocks := ToPortableText(markdown)
		if got := mustWrite(t, blocks, markdown); got != markdown {
			t.Fatalf("%q came back as %q", markdown, got)
		}
		mustWrite(t, blocks, "")
	})
}

func TestAnyRearrangementReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		previous := anyMarkdown.Draw(t, "previous")
		blocks := ToPortableText(previous)
		at := rapid.IntRange(0, len(blocks)).Draw(t, "at")
		end := rapid.IntRange(at, min(at+1, len(blocks))).Draw(t, "end")
		blocks = slices.Replace(blocks, at, end, rapid.SliceOfN(anyBlock, 0, 1).Draw(t, "new")...)
		if rapid.Bool().Draw(t, "shuffled") {
			blocks = rapid.Permutation(blocks).Draw(t, "order")
		}
		mustWrite(t, blocks, previous)
	})
}

func TestAnEditLeavesOtherBlocksAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		previous := "tide\n"
		for _, sample := range rapid.SliceOfN(rapid.SampledFrom(samplePassages), 0, 6).Draw(t, "passages") {
			previous += rapid.SampledFrom([]string{"\n", "\n\n", " \n"}).Draw(t, "gap") + sample + "\n"
		}
		blocks, parts := ToPortableText(previous), strings.SplitAfter(previous, "tide")
		var editable []int
		for i, block := range blocks {
			if strings.Contains(show(block), "tide") {
				editable = append(editable, i)
			}
		}
		chosen := rapid.IntRange(0, len(editable)-1).Draw(t, "block")
		blocks[editable[chosen]] = replaceWord(blocks[editable[chosen]], "tide", "tide"+anyText.Draw(t, "addition")+"s")

		before, after := strings.Join(parts[:chosen+1], ""), strings.Join(parts[chosen+1:], "")
		own := read(previous, nil)[editable[chosen]]
		if own.start > len(before) || own.end < len(before) {
			t.Fatalf("the passage %q does not hold the word before %q", previous[own.start:own.end], after)
		}
		got := mustWrite(t, blocks, previous)
		if !strings.HasPrefix(got, previous[:own.start]) || !strings.HasSuffix(got, previous[own.end:]) {
			t.Fatalf("an edit to %q turned\n%q into\n%q", previous[own.start:own.end], previous, got)
		}
	})
}

func replaceWord(v any, word, with string) any {
	switch v := v.(type) {
	case string:
		return strings.Replace(v, word, with, 1)
	case []any:
		for i := range v {
			v[i] = replaceWord(v[i], word, with)
		}
	case value.Object:
		for i := range v {
			v[i].Value = replaceWord(v[i].Value, word, with)
		}
	}
	return v
}

func TestProseIsReadAsTheParserWould(t *testing.T) {
	prose := joined([]string{"a", "tide ", "é", "\u00a0", "\n", "\n\n", "\n\n", " ", "# ", "## ", "#", "-", "=", "1.", ">", ":", "!", "]", "\f", "\x00", "import 'a'"}, 8)
	rapid.Check(t, func(t *rapid.T) {
		markdown := prose.Draw(t, "markdown")
		if got, want := readBlocks(markdown), blocksOf(read(markdown, nil)); !slices.EqualFunc(got, want, sameBlock) {
			t.Fatalf("%q reads as %v, want %v", markdown, got, want)
		}
	})
}
