package access_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
)

func TestPathsAreReadAsPeopleTypeThem(t *testing.T) {
	got, err := access.ParsePaths([]string{"./content/blog/, /static/**", "docs/**/*.{md,mdx}"})
	if want := (access.Paths{"content/blog", "static/**", "docs/**/*.{md,mdx}"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	// An empty one must not come to mean "no limit".
	for _, bad := range []string{"", " ", ".", "a,", "../other", "content/[", `content\blog`} {
		if _, err := access.ParsePaths([]string{bad}); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestPathsAllow(t *testing.T) {
	paths := access.Paths{"content/blog", "docs/*", "i18n/*/guides", "pages/[id]"}
	for file, want := range map[string]bool{
		"content/blog/a.md": true, "content/blog/2024/a/index.md": true, "content/blog-old/a.md": false,
		"docs/a.md": true, "docs/deep/a.md": false, "i18n/fr/guides/a.md": true, "i18n/fr/a.md": false,
		"pages/[id]/a.md": true, "Content/blog/a.md": false,
	} {
		if paths.Allow(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}
