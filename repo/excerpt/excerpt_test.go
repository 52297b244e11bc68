package excerpt

import (
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestAnExcerptShowsOneCommitsHistoryAlone(t *testing.T) {
	dir := gittest.New(t, "a.md", "public")
	head := dir.Git("rev-parse", "main")
	dir.Git("checkout", "-qb", "galley-kept/main-1")
	dir.Commit("Private", "a.md", "private")
	private := dir.Git("rev-parse", "HEAD")
	found, err := gitdir.Find(dir.Path)
	if err != nil {
		t.Fatal(err)
	}
	e, err := Of(found, "main", plumbing.NewHash(head))
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	var advertised, bundle strings.Builder
	if err := e.UploadPack(t.Context(), 0, nil, &advertised); err != nil || !strings.Contains(advertised.String(), head) || strings.Contains(advertised.String(), private) {
		t.Errorf("it advertises %q (%v)", &advertised, err)
	}
	if err := e.Bundle(t.Context(), &bundle); err != nil {
		t.Fatal(err)
	}
	copied := gittest.New(t)
	copied.Write("site.bundle", bundle.String())
	copied.Git("pull", "-q", "site.bundle", "main")
	if _, err := copied.Try("cat-file", "-e", private); err == nil || copied.Read("a.md") != "public" {
		t.Error("the bundle is not that of main alone")
	}
}
