package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestExchangeKeepsBothFiles(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	must(t, os.WriteFile(a, []byte("a"), 0o666))
	if err := (OS{}).Exchange(a, b); !errors.Is(err, fs.ErrNotExist) || read(a) != "a" {
		t.Errorf("with one file: %v", err)
	}
	must(t, os.WriteFile(b, []byte("b"), 0o666))
	must(t, OS{}.Exchange(a, b))
	if got := read(a) + read(b); got != "ba" {
		t.Errorf("they hold %q", got)
	}
}

func TestBeingWrittenTellsWritersFromReaders(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells")
	}
	path := filepath.Join(t.TempDir(), "a")
	must(t, os.WriteFile(path, nil, 0o666))
	for flag, want := range map[int]bool{os.O_RDONLY: false, os.O_WRONLY: true, os.O_RDWR: true} {
		file, err := os.OpenFile(path, flag, 0)
		must(t, err)
		if got := BeingWritten(path); got != want {
			t.Errorf("open with %d: %v", flag, got)
		}
		must(t, file.Close())
	}
	if BeingWritten(path) || BeingWritten(path+"-missing") {
		t.Error("a closed or missing file is being written")
	}
}

func TestScratchPlacesWholeFilesAndLeavesNone(t *testing.T) {
	dir := t.TempDir()
	scratch, err := NewScratch(OS{}, filepath.Join(dir, "tmp"))
	must(t, err)
	text, target := strings.Repeat("moss", ChunkSize/2+1), filepath.Join(dir, "new/folder/a")
	writing := func(size int) func(io.Writer) error {
		return func(to io.Writer) error {
			_, err := io.CopyN(to, strings.NewReader(text), int64(size))
			return err
		}
	}
	staged, err := scratch.StageStream(0o666, writing(len(text)))
	must(t, errors.Join(err, scratch.Keep(staged, target, dir)))
	if read(target) != text {
		t.Error("the stream was not stored whole")
	}
	must(t, scratch.Replace(target, []byte("next"), true))
	if _, err := scratch.StageStream(0o666, writing(len(text)+1)); err == nil {
		t.Error("a short stream was staged")
	}
	if left, _ := os.ReadDir(scratch.dir); len(left) > 0 || read(target) != "next" {
		t.Errorf("left are %v, and the file is %.20q", left, read(target))
	}
}

func TestABusyScratchKeepsFewFoldersAndIsEmptiedAtTheNextStart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tmp")
	scratch, err := NewScratch(OS{}, dir)
	must(t, err)
	var staged string
	for range 10 * filesPerFolder {
		scratch.Discard(staged)
		staged, err = scratch.Stage([]byte("moss"), 0o666)
		must(t, err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 || read(staged) != "moss" {
		t.Errorf("left are %v, and the last file is %q", left, read(staged))
	}
	_, err = NewScratch(OS{}, dir)
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left are %v, %v", left, err)
	}
}
