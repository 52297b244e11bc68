package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAWholeSiteAndWhatACommitIntroduces(t *testing.T) {
	s, checker := sitetest.Starter(t), check.New()
	expect := func(found []check.Finding, want ...string) {
		t.Helper()
		var got []string
		for _, f := range found {
			got = append(got, fmt.Sprint(f.Path, " ", f.Warning))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %q", found, want)
		}
	}
	commit := func(files ...string) *snapshot.Snapshot {
		s.Commit("Edit", files...)
		s.Settle()
		return s.App.Site.Live()
	}
	expect(checker.Site(s.App.Site.Live()))

	checker.Add(func(_ *snapshot.Snapshot, in check.Scope) []check.Finding {
		if slices.Contains(in.Paths, "media/x.png") {
			return []check.Finding{{Path: "media/x.png", Message: "Unused.", Warning: true}}
		}
		return nil
	})
	first := commit("content/posts/untitled.md", "Text\n", "content/posts/draft.md", "---\ndraft: true\n---\n", "data/menu.yaml", "a: [\n", "media/x.png", "x")
	expect(checker.Site(first), "content/posts/draft.md true", "content/posts/untitled.md false", "data/menu.yaml false", "media/x.png true")

	second := commit("content/posts/untitled.md", "More text\n", ".galley/schema/collections/pages.yaml", "fields: 3\n")
	expect(checker.Introduced(first, second), ".galley/schema/collections/pages.yaml false")
}
