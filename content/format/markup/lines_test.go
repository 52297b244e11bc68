package markup_test

import (
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
)

func TestLocator(t *testing.T) {
	doc, err := codec.Parse("a.md", "---\r\nfirst: /a\r\nrows:\r\n  - /b\r\n  - /a\r\n  - \"\\x2fc\"\r\n---\r\n/c\r\n\r\n/a")
	if err != nil {
		t.Fatal(err)
	}
	locator := markup.NewLocator(doc)
	for _, c := range []struct {
		key, piece string
		line       int
	}{{"first", "/a", 2}, {"rows", "/a", 5}, {"rows", "/b", 4}, {"rows", "x2f", 6}, {"rows", "/d", 3}, {"", "/a", 10}, {"", "/c", 8}, {"", "/d", 8}} {
		if got := locator.Line(c.key, c.piece); got != c.line {
			t.Errorf("%s in %q is on line %d, want %d", c.piece, c.key, got, c.line)
		}
	}
}
