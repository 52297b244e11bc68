package codec_test

import (
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
)

func TestLinesOfValues(t *testing.T) {
	for _, c := range []struct {
		name, source, path string
		line               int
	}{
		{"a.md", "---\na: 1\nb:\n  - x: 1\n  - x: 2\n    y: 3\n---\n", "b.1.y", 6},
		{"a.md", "\ufeff---\r\n# note\r\na: 1\r\nb: [1,\r\n  2]\r\n---\r\n", "b.1", 5},
		{"a.md", "---\na: 1\nb:\n  - x: 1\n---\n", "b.0.absent", 4},
		{"a.md", "---\na: 1\n---\n", "absent", 1},
		{"a.md", "---\na: 1\na.b: 2\na: 3\n---\n", "a.b", 3},
		{"a.md", "---\na: 1\nb: 2\na: 3\n---\n", "a", 4},
		{"a.md", "+++\na = 1\n\n[b]\nc = 2\n+++\n", "b.c", 5},
		{"a.json", "{\n  \"a\": 1,\n  \"b\": {\n    \"c\": 2\n  }\n}\n", "b.c", 4},
		{"a.md", "Only a body\n", "a", 1},
	} {
		doc, err := codec.Parse(c.name, c.source)
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Lines()(c.path); got != c.line {
			t.Errorf("%s in %q is on line %d, want %d", c.path, c.source, got, c.line)
		}
	}
}
