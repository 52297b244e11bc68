package codec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
)

func TestMerge(t *testing.T) {
	page := func(text string) string { return "---\n" + strings.Replace(text, "¶", "---\n", 1) }
	for _, c := range []struct{ name, base, ours, theirs, want, clashes string }{
		{"only ours", "a: 1\n¶", "a:   1 # x\n¶", "a: 1\n¶", "a:   1 # x\n¶", ""},
		{"only theirs", "a: 1\n¶", "a: 1\n¶", "a:   1 # x\n¶", "a:   1 # x\n¶", ""},
		{"neighbouring fields", "a: 1\nb: 1\n¶", "a: 2\nb: 1\n¶", "a: 1\nb:  3 # x\n¶", "a: 2\nb:  3 # x\n¶", ""},
		{"new keys", "a: 1\n¶", "a: 1\nb: 2026-03-01\n¶", "a: 1\nc: 3\n¶", "a: 1\nc: 3\nb: 2026-03-01\n¶", ""},
		{"same new key", "a: 1\nc: 1\n¶", "a: 1 # x\nc: 1\nb: 2\n¶", "b: 2\na: 1\nc: 1\n¶", "b: 2\na: 1 # x\nc: 1\n¶", ""},
		{"removal", "a: 1\nb: 1\n¶", "b: 1\n¶", "a: 1\nb: 2\n¶", "b: 2\n¶", ""},
		{"nested", "a: {b: 1, c: 1}\n¶", "a: {b: 2, c: 1}\n¶", "a: {b: 1, c: 3}\n¶", "a: {b: 2, c: 3}\n¶", ""},
		{"our comments", "a: 1\nb: 1\n¶", "# x\na: 1 # y\nb: 1\n¶", "a: 2\nb: 1 # z\n¶", "# x\na: 2 # y\nb: 1 # z\n¶", ""},
		{"both append", "a: [p]\n¶", "a: [p, o, z]\n¶", "a: [p, t, z]\n¶", "a: [p, t, o, z]\n¶", ""},
		{"both start a list", "¶", "a: [o]\n¶", "a: [t]\n¶", "a: [t, o]\n¶", ""},
		{"add and remove", "a: [p, q]\n¶", "a: [p, q, r]\n¶", "a: [p]\n¶", "a: [p, r]\n¶", ""},
		{"added and renamed to", "a: [p]\n¶", "a: [q]\n¶", "a: [p, q]\n¶", "a: [q]\n¶", ""},
		{"reorder and add", "a: [p, q, r]\n¶", "a: [r, p, q]\n¶", "a: [p, s, q, r]\n¶", "a: [r, p, s, q]\n¶", ""},
		{"items by key", "a:\n- _key: p\n  v: 1\n- _key: q\n¶", "a:\n- _key: p\n  v: 2\n- _key: q\n¶", "a:\n- _key: q\n- _key: p\n  v: 1\n  w: 3\n¶", "a:\n- _key: q\n- _key: p\n  v: 2\n  w: 3\n¶", ""},
		{"items without a key", "a: [{b: 1, c: 1}]\n¶", "a: [{b: 2, c: 1}]\n¶", "a: [{b: 1, c: 3}]\n¶", "a: [{b: 2, c: 3}]\n¶", ""},
		{"lines of a string", "a: |\n  p\n  q\n¶", "a: |\n  P\n  q\n¶", "a: |\n  p\n  Q\n¶", "a: |\n  P\n  Q\n¶", ""},
		{"lines of the body", "¶p\n\nq\n", "¶P\n\nq\n", "a: 1\n¶p\n\nQ\n", "a: 1\n¶P\n\nQ\n", ""},
		{"field clash", "a: {b: 1}\n¶", "a: {b: 2}\n¶", "a: {b: 3}\nc: 4\n¶", "a: {b: 2}\nc: 4\n¶", "[{a.b 2 3}]"},
		{"removed and changed", "a: 1\nb: 1\n¶", "b: 2\n¶", "a: 3\n¶", "b: 2\n¶", "[{a <nil> 3} {b 2 <nil>}]"},
		{"item clash", "a: [{id: p, v: 1}]\n¶", "a: [{id: p, v: 2}]\n¶", "a: [{id: p, v: 3}]\n¶", "a: [{id: p, v: 2}]\n¶", "[{a.p.v 2 3}]"},
		{"order clash", "a: [p, q, r]\n¶", "a: [q, p, r]\n¶", "a: [p, r, q]\n¶", "a: [q, p, r]\n¶", "[{a [q p r] [p r q]}]"},
		{"body clash", "¶p", "¶o", "¶t", "¶o", "[{ o t}]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			merged, clashes, err := codec.Merge(parse(t, "a.md", page(c.base)), parse(t, "a.md", page(c.ours)), parse(t, "a.md", page(c.theirs)))
			if err != nil {
				t.Fatal(err)
			}
			wantText(t, merged.Source(), page(c.want))
			wantText(t, strings.TrimPrefix(fmt.Sprint(clashes), "[]"), c.clashes)
		})
	}
}

func TestMergeKeepsTheirSyntaxAndLineEnds(t *testing.T) {
	merged, clashes, err := codec.Merge(
		parse(t, "a.md", "---\na: 1\n---\np\n"),
		parse(t, "a.md", "---\na: 2\n---\np\nq\n"),
		parse(t, "a.md", "+++\r\na = 1\r\n+++\r\np\r\n"))
	if err != nil || len(clashes) > 0 {
		t.Fatal(err, clashes)
	}
	wantText(t, merged.Source(), "+++\r\na = 2\r\n+++\r\np\r\nq\r\n")
}

func TestMergeLines(t *testing.T) {
	for _, c := range []struct {
		name, base, ours, theirs, want string
		clean                          bool
	}{
		{"apart", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC", "A\nb\nC", true},
		{"neighbours", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", true},
		{"same change", "a\nb\nc\n", "A\nb\nc\n", "A\nb\n", "A\nb\n", true},
		{"same line", "a\nb\nc\n", "o\nb\nc\n", "t\nb\nC\n", "o\nb\nC\n", false},
		{"same place", "a\n", "a\no\n", "a\nt\n", "a\no\n", false},
		{"added to what went", "a\nb\n", "a\nb\no\n", "a\n", "a\nb\no\n", false},
	} {
		if got, clean := codec.MergeLines(c.base, c.ours, c.theirs); got != c.want || clean != c.clean {
			t.Errorf("%s: got %q, %v", c.name, got, clean)
		}
	}
}

func TestMergeLinesOfManyScatteredEdits(t *testing.T) {
	text := func(dropEvery4th, changeOthers bool) string {
		var out strings.Builder
		for i := range 4000 {
			if changeOthers && i%4 == 2 {
				out.WriteString("changed ")
			}
			if !dropEvery4th || i%4 != 0 {
				fmt.Fprintf(&out, "paragraph %d\n\n", i)
			}
		}
		return out.String()
	}
	if got, clean := codec.MergeLines(text(false, false), text(true, false), text(false, true)); !clean || got != text(true, true) {
		t.Errorf("clean = %v; differs by\n%.400s", clean, codec.Diff("a", "a", text(true, true), got))
	}
}
