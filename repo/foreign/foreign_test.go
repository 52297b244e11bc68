package foreign_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/foreign"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

func TestASHA256RepositoryIsReadUnderSHA1Names(t *testing.T) {
	dir := gittest.Dir{T: t, Path: t.TempDir()}
	dir.Git("init", "-q", "--object-format=sha256")
	dir.Git("config", "user.name", "Person")
	dir.Git("config", "user.email", "person@example.test")
	texts := map[string]string{"a b/é.md": "One.\n", "empty": "", "large": strings.Repeat("x\n", 1<<17)}
	for path, text := range texts {
		dir.Commit("Add", path, text)
	}
	found, err := gitdir.Locate(dir.Path)
	if err != nil {
		t.Fatal(err)
	}
	git := foreign.New(found)
	defer git.Close()
	files, err := git.Files(t.Context(), "HEAD")
	if err != nil || len(files) != len(texts) {
		t.Fatal(files, err)
	}
	for _, file := range files {
		if _, err := git.Read(odb.BlobHash([]byte("absent"))); err == nil || !strings.Contains(err.Error(), "lacks") {
			t.Errorf("an object that is not there: %v", err)
		}
		object, err := git.Read(file.Hash)
		if want := texts[file.Path]; err != nil || string(object.Data) != want || file.Hash != odb.BlobHash([]byte(want)) {
			t.Errorf("%s: %d bytes as %s, %v", file.Path, len(object.Data), file.Hash, err)
		}
	}

	dir.Git("mv", "empty", "moved")
	dir.Write("new/é.md", "New.\n")
	edited, err := git.Edited(t.Context())
	if want := []string{"empty", "moved", "new/é.md"}; err != nil || !slices.Equal(edited, want) {
		t.Errorf("got %q, %v", edited, err)
	}
}
