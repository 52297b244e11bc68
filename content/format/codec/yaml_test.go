package codec_test

import (
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func TestYAMLScalarEdits(t *testing.T) {
	runEdits(t, "a.yaml", []editCase{
		{"spacing and comment", "# top\nz:   1   # why\n\na: x\n", `{"z":2}`, "", "# top\nz:   2   # why\n\na: x\n"},
		{"single quotes", "a: 'x'\n", `{"a":"it's"}`, "", "a: 'it''s'\n"},
		{"double quotes", "a: \"x\"\n", `{"a":"y"}`, "", "a: \"y\"\n"},
		{"number over quotes", "a: 'x'\n", `{"a":1}`, "", "a: 1\n"},
		{"exponent", "a: 1\n", `{"a":1e3}`, "", "a: 1.0e+3\n"},
		{"null", "a: 1\n", `{"a":null}`, "", "a: null\n"},
		{"over nothing", "a:   # later\nb:\n", `{"a":1,"b":"x"}`, "", "a: 1   # later\nb: x\n"},
		{"on the next line", "a:\n  one\n  two\nb: 1\n", `{"a":"x"}`, "", "a:\n  x\nb: 1\n"},
		{"after wide characters", "é🚀: [東京, x]\n", `{"é🚀":["東京","z"]}`, "", "é🚀: [東京, z]\n"},
		{"bare date", "a: 2026-03-01\n", `{"a":"2026-03-02T09:30:00Z"}`, "", "a: 2026-03-02T09:30:00Z\n"},
		{"quoted date", "date: '2026-03-01'\n", `{"date":"2026-03-02"}`, "", "date: '2026-03-02'\n"},
		{"new date", "", `{"date":"2026-03-02","a":"2026-03-02"}`, "", "date: 2026-03-02\na: \"2026-03-02\"\n"},
		{"no such day", "date: 2026-03-01\n", `{"date":"2026-02-31"}`, "", "date: \"2026-02-31\"\n"},
		{"lines become a block", "a: x # why\nb: 1\n", `{"a":"one\n\ntwo"}`, "", "a: |- # why\n  one\n\n  two\nb: 1\n"},
		{"literal", "a: |\n    one\n    two\n\nb: 1\n", `{"a":"one\n2\n"}`, "", "a: |\n    one\n    2\n\nb: 1\n"},
		{"folded", "a: >- # why\n  one\n  two\n", `{"a":"x y\nz"}`, "", "a: >- # why\n  x y\n\n  z\n"},
		{"kept blank lines", "a: |+\n  one\n\nb: 1\n", `{"a":1}`, "", "a: 1\nb: 1\n"},
		{"escaped lines stay escaped", "a: \"x\\ny\"\n", `{"a":"x\nz"}`, "", "a: \"x\\nz\"\n"},
		{"block would take a comment", "a: x\n    # why\n", `{"a":"x\ny"}`, "", "a: \"x\\ny\"\n    # why\n"},
		{"block needs a final newline", "a: x", `{"a":"x\ny\n"}`, "", "a: |\n  x\n  y\n"},
		{"standard tag goes", "a: !!str 1\n", `{"a":2}`, "", "a: 2\n"},
		{"custom tag stays", "a: !ref x\n", `{"a":"z"}`, "", "a: !ref z\n"},
		{"beside a ? in a flow list", "a: [x?v=1, why? no, b ? c]\n? k\n: 1\n", `{"a":["x?v=1","why? no","z"]}`, "", "a: [x?v=1, why? no, z]\n? k\n: 1\n"},
		{"JSON's escapes", `{a: "\/ \ud83d\uDE00 \\/", b: 'x\/\ud83d\ude00', c: 1}`, `{"a":"/ 😀 \\/","b":"x\\/\\ud83d\\ude00","c":2}`, "",
			`{a: "\/ \ud83d\uDE00 \\/", b: 'x\/\ud83d\ude00', c: 2}`},
		{"explicit key", "? a\n: 1\nb: 2\n", `{"a":3}`, "", "a: 3\nb: 2\n"},
	})
}

func TestYAMLMappingEdits(t *testing.T) {
	runEdits(t, "a.yaml", []editCase{
		{"nested leaf", "a:\n   b:\n      c: 1 # why\n      d: 2\n", `{"a":{"b":{"d":2,"c":3}}}`, "", "a:\n   b:\n      c: 3 # why\n      d: 2\n"},
		{"nested key", "a:\n   b: 1\nc: 2\n", `{"a":{"b":1,"d":{"e":[1]}}}`, "", "a:\n   b: 1\n   d:\n      e:\n         - 1\nc: 2\n"},
		{"new key goes last", "a:\n- 1\n# - 2\n\n", `{"b":[3]}`, "", "a:\n- 1\n# - 2\nb:\n- 3\n\n"},
		{"no final newline", "a: 1", `{"b":2}`, "", "a: 1\nb: 2"},
		{"only comments", "# soon\n", `{"a":1}`, "", "# soon\na: 1\n"},
		{"markers", "---\na: 1\n...\n", `{"b":2}`, "", "---\na: 1\nb: 2\n...\n"},
		{"empty braces", "{}\n", `{"a":1}`, "", "a: 1\n"},
		{"remove", "a: 1\n# part two\nb: # why\n  c: 2\n\nd: 3\n", "", "b", "a: 1\n# part two\n\nd: 3\n"},
		{"remove the only key", "a: 1\n", "", "a", ""},
		{"emptied", "a: # why\n  b: 1\n", `{"a":{}}`, "", "a: {} # why\n"},
		{"flow", "a: { b: 1, c: 2 }\n", `{"a":{"c":3,"d":"x, y"}}`, "", "a: { c: 3, d: \"x, y\" }\n"},
		{"repeated key set", "a: 1\na: 2\n", `{"a":3}`, "", "a: 1\na: 3\n"},
		{"repeated key removed", "a: 1\nb: 2\na: 3\n", "", "a", "b: 2\n"},
		{"alias replaced", "a: &x 1\nb: *x\n", `{"b":2}`, "", "a: &x 1\nb: 2\n"},
		{"unused anchor", "a: &x 1\n", `{"a":[2]}`, "", "a: &x\n  - 2\n"},
		{"inherited key", "a: &x {c: 1, d: 2}\nb:\n  <<: *x\n", `{"b":{"c":1,"d":3}}`, "", "a: &x {c: 1, d: 2}\nb:\n  <<: *x\n  d: 3\n"},
	})
}

func TestYAMLListEdits(t *testing.T) {
	const list = "a:\n- p # first\n# about q\n- q\n- 'r'\n"
	runEdits(t, "a.yaml", []editCase{
		{"append", list, `{"a":["p","q","r","s"]}`, "", list + "- 's'\n"},
		{"prepend", list, `{"a":["o","p","q","r"]}`, "", "a:\n- 'o'\n- p # first\n# about q\n- q\n- 'r'\n"},
		{"remove", list, `{"a":["q","r"]}`, "", "a:\n# about q\n- q\n- 'r'\n"},
		{"change", list, `{"a":["x","q","r"]}`, "", "a:\n- x # first\n# about q\n- q\n- 'r'\n"},
		{"reorder", list, `{"a":["r","q","p"]}`, "", "a:\n- 'r'\n# about q\n- q\n- p # first\n"},
		{"spaced", "a:\n  - 1\n\n  - 2\n", `{"a":[2,3]}`, "", "a:\n  - 2\n\n  - 3\n"},
		{"insert beside an edit", "a:\n- k: p # why\n  v: 1\n", `{"a":[{"k":"o","v":0},{"k":"p","v":2}]}`, "", "a:\n- k: o\n  v: 0\n- k: p # why\n  v: 2\n"},
		{"move and edit by id", "a:\n- id: 1 # one\n- id: 2\n  v: x\n", `{"a":[{"id":2,"v":"z"},{"id":1}]}`, "", "a:\n- id: 2\n  v: z\n- id: 1 # one\n"},
		{"first key of an item", "a:\n- b: 1\n  c: 2\n", `{"a":[{"c":2}]}`, "", "a:\n- c: 2\n"},
		{"tight flow", "a: [p,q] # why\n", `{"a":["p","q","r"]}`, "", "a: [p,q,r] # why\n"},
		{"flow front", "a: [\"p\"]\n", `{"a":["o","p"]}`, "", "a: [\"o\", \"p\"]\n"},
		{"flow in lines", "a: [\n  p, # first\n  q,\n]\n", `{"a":["p","r","q","s"]}`, "", "a: [\n  p, # first\n  r,\n  q,\n  s,\n]\n"},
		{"empty to scalars", "a: []\n", `{"a":["p"]}`, "", "a: [p]\n"},
		{"empty to objects", "a: []\n", `{"a":[{"b":1,"c":[[2]]}]}`, "", "a:\n  - b: 1\n    c:\n      - - 2\n"},
		{"emptied", list, `{"a":[]}`, "", "a: []\n"},
	})
}

func TestYAMLQuotesOnlyWhatItMust(t *testing.T) {
	written := func(s string) string {
		return apply(t, parse(t, "a.yaml", ""), codec.Edit{Set: value.Object{{Key: "a", Value: s}}}).Source()
	}
	for _, s := range []string{
		"", "no", "Y", "OFF", "~", "null", "=", "<<", "12", "1.10", "0755", "0o17", "0x1f", "1_000", "1,000", "1e3", "1:30", ".inf",
		"2026-03-01", "2026-3-1 9:30:00", " x", "x ", "a: b", "a #b", "a:", "- a", "*a", "@a", ":a", "{{ a }}", "[a]", "---",
	} {
		wantText(t, written(s), `a: "`+s+"\"\n")
	}
	for _, s := range []string{"Liftoff 🚀", "1.2.3", "-x", "https://example.com/a?b#c", "it's \"so\", [a]", "10 tips", "東京"} {
		wantText(t, written(s), "a: "+s+"\n")
	}
}
