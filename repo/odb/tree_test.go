package odb_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

// randomPath favours names that sort on either side of a folder's slash.
func randomPath(random *rand.Rand) string {
	folder := []string{"", "a/", "a/b/", "a0/", "big/", "big/", "big/", "big/"}[random.IntN(8)]
	name := []string{"a.md", "a-b", "é", strings.Repeat("long", 40)}[random.IntN(4)]
	return fmt.Sprintf("%s%s%d", folder, name, random.IntN(150))
}

// gitTree has Git itself build the tree of files.
func gitTree(t *testing.T, dir gittest.Dir, files map[string]odb.File) string {
	t.Helper()
	var list strings.Builder
	for path, f := range files {
		fmt.Fprintf(&list, "%o %s\t%s\n", uint32(f.Mode), f.Hash, path)
	}
	dir.Git("read-tree", "--empty")
	cmd := exec.Command("git", "-C", dir.Path, "update-index", "--index-info")
	cmd.Stdin = strings.NewReader(list.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir.Git("write-tree", "--missing-ok")
}

func TestPatchedTreesAreWhatGitBuildsAndReads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tree, files := odb.EmptyTree, map[string]odb.File{}
	var objects []odb.Object
	var versions []*odb.Tree
	for round := range 300 {
		edits := map[string]odb.Edit{}
		for range 1 + random.IntN(8) {
			e := odb.Edit{Path: randomPath(random)}
			if random.IntN(4) > 0 {
				blob := odb.NewObject(plumbing.BlobObject, fmt.Append(nil, random.Int()))
				e.File, objects = odb.File{Mode: filemode.Regular, Hash: blob.Hash}, append(objects, blob)
			}
			edits[e.Path] = e
		}
		next, made, err := tree.Patch(slices.Collect(maps.Values(edits)))
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range odb.Diff(tree, next) {
			if d.Old != files[d.Path] || d.New != edits[d.Path].File || next.File(d.Path) != d.New {
				t.Fatalf("round %d: wrong difference %+v", round, d)
			}
			if files[d.Path] = d.New; d.New.Hash.IsZero() {
				delete(files, d.Path)
			}
		}
		tree, objects, versions = next, append(objects, made...), append(versions, next)
	}
	if want := gitTree(t, gittest.New(t), files); tree.Hash().String() != want {
		t.Fatalf("got tree %s, Git builds %s", tree.Hash(), want)
	}

	for _, compress := range []bool{false, true} {
		dir := gittest.New(t)
		store := odb.Open(filepath.Join(dir.Path, ".git/objects"))
		t.Cleanup(store.Close)
		scratch, err := disk.NewScratch(disk.OS{}, filepath.Join(dir.Path, ".git/tmp"))
		if err != nil {
			t.Fatal(err)
		}
		pack, err := odb.NewPacker(compress).Stage(scratch, objects)
		if err == nil {
			err = store.Install(pack)
		}
		if err != nil {
			t.Fatal(err)
		}
		dir.Git("index-pack", "--strict", "--verify", filepath.Join(store.PackDir(), pack.Name+".pack"))
		if pack.Size > 1<<20 {
			t.Errorf("%d bytes: the trees were not stored as deltas", pack.Size)
		}
		readBack(t, store, versions)

		var ids strings.Builder
		for _, o := range objects {
			fmt.Fprintln(&ids, o.Hash)
		}
		repack := exec.Command("git", "-C", dir.Path, "pack-objects", "--no-reuse-delta", "--quiet", filepath.Join(store.PackDir(), "pack"))
		repack.Stdin = strings.NewReader(ids.String())
		if err := errors.Join(repack.Run(), store.RemovePack(scratch, pack.Name), store.Rescan()); err != nil {
			t.Fatal(err)
		}
		readBack(t, store, versions) // through Git's own deltas, which cut entries anywhere
	}
}

func readBack(t *testing.T, store *odb.Store, versions []*odb.Tree) {
	t.Helper()
	before, reader := odb.EmptyTree, store.NewTreeReader()
	for _, want := range versions {
		loaded, err := store.Tree(want.Hash(), before)
		if err != nil {
			t.Fatal(err)
		}
		stored, err := reader.Diff(before.Hash(), want.Hash())
		if differences := odb.Diff(before, want); err != nil || !slices.Equal(odb.Diff(before, loaded), differences) || !slices.Equal(stored, differences) {
			t.Fatalf("tree %s reads back differently (%v)", want.Hash(), err)
		}
		before = loaded
	}
}
