package generator_test

import (
	"maps"
	"testing"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/generatortest"
)

type files = generatortest.Files

func TestOnlyNewRulesReopenASite(t *testing.T) {
	before := files{"hugo.toml": "", "content/a/_index.md": "---\ntitle: A\n---\n", "content/b/c.md": ""}
	for _, c := range []struct {
		file, text string
		reopens    bool
	}{
		{"content/a/new.md", "", false},
		{"content/a/_index.md", "---\ntitle: B\n---\n", false},
		{"content/new/index.md", "", false},
		{"content/b/index.md", "", true},
		{"content/a/_index.md", "---\ncascade: {draft: true}\n---\n", true},
		{"hugo.toml", "uglyURLs = true", true},
		{"config/production/permalinks.toml", "", true},
	} {
		after := maps.Clone(before)
		after[c.file] = c.text
		if got := before.Open().Advance(after, []string{c.file}) == nil; got != c.reopens {
			t.Errorf("%s %q: reopens is %t", c.file, c.text, got)
		}
	}
}

func TestABaseIsSplitIntoOriginAndPath(t *testing.T) {
	for base, want := range map[string][2]string{
		"https://example.org/docs/": {"https://example.org", "/docs"}, "https://example.org": {"https://example.org", ""}, "docs": {"", "/docs"},
	} {
		if origin, path := generator.SplitBase(base); [2]string{origin, path} != want {
			t.Errorf("%s: got %q and %q", base, origin, path)
		}
	}
}

func TestAFolderHoldsNoNamesakeBesideIt(t *testing.T) {
	if !generator.Within("docs", "docs/a.md") || !generator.Within(".", "a.md") || generator.Within("docs", "docs-old/a.md") {
		t.Error("Within goes by a prefix")
	}
}
