package odb

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
)

func TestALargeIndexIsInMemoryOnlyWhileMuchIsRead(t *testing.T) {
	dir := t.TempDir()
	store := Open(dir)
	t.Cleanup(store.Close)
	var objects []Object
	for i := range 20_000 {
		objects = append(objects, NewObject(plumbing.BlobObject, []byte(strconv.Itoa(i))))
	}
	scratch, err := disk.NewScratch(disk.OS{}, filepath.Join(dir, "tmp"))
	if err != nil {
		t.Fatal(err)
	}
	name, err := store.InstallDurably(scratch, objects)
	if err != nil {
		t.Fatal(err)
	}
	read := func(objects []Object, wantHeld bool) {
		t.Helper()
		for _, o := range objects {
			if data, err := store.Read(o.Hash, o.Type); err != nil || string(data) != string(o.Data) {
				t.Fatalf("read %q as %q: %v", o.Data, data, err)
			}
		}
		if _, err := store.Read(BlobHash([]byte("absent")), plumbing.BlobObject); !errors.Is(err, plumbing.ErrObjectNotFound) {
			t.Fatalf("an absent object gives %v", err)
		}
		if held := store.packs[0].index.held.Load() != nil; held != wantHeld {
			t.Fatalf("after %d reads, in memory: %v", len(objects), held)
		}
	}
	read(objects[:10], false)
	read(objects, true)
	store.Rest()
	read(objects[len(objects)-10:], false)

	store.Close()
	if err := os.Truncate(filepath.Join(store.PackDir(), name+".idx"), 100_000); err != nil {
		t.Fatal(err)
	}
	if store.Rescan() == nil {
		t.Error("an index that is cut off was opened")
	}
}
