package richtext_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/richtext"
)

func TestDefinitionListsKeepToTheLimits(t *testing.T) {
	nested := "term\n"
	for depth := range 40 {
		nested += strings.Repeat("  ", depth) + ": term\n"
	}
	for name, c := range map[string]struct {
		markdown string
		terms    int
	}{
		"nested":        {nested, 16},
		"a costly term": {"a\n: b\n\n" + strings.Repeat("[a", 1000) + "\n: c\n", 1},
		"many terms":    {strings.Repeat("a\n", 51) + ": b\n", 0},
	} {
		html, err := richtext.ToPageHTML(c.markdown, richtext.Page{DefinitionLists: true})
		if terms := strings.Count(html, "<dt>"); err != nil || terms != c.terms {
			t.Errorf("%s: %d terms, want %d; error %v", name, terms, c.terms, err)
		}
	}
}
