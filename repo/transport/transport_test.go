package transport

import (
	"errors"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

func TestPushesOverwriteNothingUnseen(t *testing.T) {
	dir := gittest.New(t, "a.md", "1")
	dir.Commit("Second", "a.md", "2")
	origin := dir.Clone("--bare")
	first, second := plumbing.NewHash(dir.Git("rev-parse", "main~")), plumbing.NewHash(dir.Git("rev-parse", "main"))
	r, ctx := &Remote{GitDir: dir.Path + "/.git", WorkDir: dir.Path, Address: origin.Path, Name: "origin"}, t.Context()
	if err := r.Swap(ctx, "galley/a/1", odb.Hash{}, second); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"a push back":           r.Push(ctx, "main", first),
		"making it again":       r.Swap(ctx, "galley/a/1", odb.Hash{}, first),
		"a swap from elsewhere": r.Swap(ctx, "galley/a/1", first, odb.Hash{}),
	} {
		if rejected, is := errors.AsType[*RejectedError](err); !is || !rejected.Moved {
			t.Errorf("%s gives %v", name, err)
		}
	}
	heads, err := r.Fetch(ctx, "main", "galley/")
	if err != nil || len(heads) != 2 || heads["main"] != second || heads["galley/a/1"] != second || dir.Read(".git/FETCH_HEAD") != "" {
		t.Errorf("the remote has %v (%v)", heads, err)
	}
}

func TestRedact(t *testing.T) {
	if got := Redact("at HTTPS://me:p@ss@host/a@b and git@host:c"); got != "at HTTPS://host/a@b and git@host:c" {
		t.Errorf("got %q", got)
	}
}
