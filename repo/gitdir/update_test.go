package gitdir_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestAMoveNamesItsStartAndIsLoggedAsGalleys(t *testing.T) {
	source := gittest.New(t, "a.md", "1")
	source.Commit("Second", "a.md", "2")
	dir := source.Clone("--bare")
	first, second := plumbing.NewHash(dir.Git("rev-parse", "main~")), plumbing.NewHash(dir.Git("rev-parse", "main"))
	found, findErr := gitdir.Find(dir.Path)
	scratch, scratchErr := disk.NewScratch(disktest.Hasty{}, filepath.Join(dir.Path, "galley/tmp"))
	if err := errors.Join(findErr, scratchErr); err != nil {
		t.Fatal(err)
	}
	w, err := gitdir.NewWriter(found, scratch)
	if err != nil {
		t.Fatal(err)
	}
	steps := []gitdir.Step{{To: first, Subject: "back"}}
	if _, err := w.Prepare("main", first, steps); !errors.Is(err, gitdir.ErrMoved) {
		t.Fatalf("a move from elsewhere gives %v", err)
	}
	move, err := w.Prepare("main", second, steps)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := dir.Try("update-ref", "refs/heads/main", "main~"); err == nil {
		t.Error("Git moved a locked branch")
	}
	stageErr := move.Stage(true)
	_, err = move.Apply(false)
	if err := errors.Join(stageErr, err, move.Release()); err != nil {
		t.Fatal(err)
	}
	dir.Git("update-ref", "refs/heads/main", second.String(), first.String())
	const log = "logs/refs/heads/main"
	dir.Write(log, dir.Read(log)+second.String()+" "+first.String()+" Gal\x00\x00") // as a power cut tears it
	want := []gitdir.Logged{{From: first, To: second}, {From: second, To: first, ByGalley: true}}
	if got := w.Reflog("main"); !slices.Equal(got, want) {
		t.Errorf("the reflog has %v, want %v", got, want)
	}
}
