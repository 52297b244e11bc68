package parcel_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
)

var keptName = regexp.MustCompile(`^([0-9a-f]{64}|manifest\.json)$`)

// receive takes in an archive as the server does, and checks what that leaves on disk.
func receive(t *testing.T, archive []byte) (p *parcel.Parcel) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "parcel")
	err := parcel.ReadArchive(bytes.NewReader(archive), func(manifest []byte) (err error) {
		p, err = parcel.Create(disk.NewPrivate(disktest.Hasty{}, dir), manifest)
		return err
	}, func(path string, body io.Reader) error {
		_, err := p.Put(path, body)
		return err
	})
	if _, refused := errors.AsType[*parcel.Issue](err); err != nil && !refused {
		t.Fatalf("an error that is no refusal: %v", err)
	}
	around, _ := os.ReadDir(outer)
	kept, _ := os.ReadDir(dir) // there may be none
	for _, file := range kept {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil || len(around) != 1 || !keptName.MatchString(file.Name()) || file.Name() != parcel.ManifestPath && parcel.Digest(data) != "sha256:"+file.Name() {
			t.Fatalf("%s is not kept under its digest, or not alone (%v)", file.Name(), err)
		}
	}
	if err != nil {
		return nil
	}
	return p
}

func archiveOf(t testing.TB, format, path string, data []byte) []byte {
	dir := disk.NewPrivate(disktest.Hasty{}, t.TempDir())
	f, err := parcel.AddBytes(dir, path, data)
	if err != nil {
		t.Fatal(err)
	}
	sealed, err := parcel.Seal(dir, parcel.Manifest{Format: format}, []parcel.File{f})
	var archive bytes.Buffer
	if err != nil || sealed.WriteArchive(&archive) != nil { // the path is refused already
		return nil
	}
	return archive.Bytes()
}

// An archive is refused or kept by digest, and one that is whole can be written and read again.
func FuzzArchive(f *testing.F) {
	f.Add(archiveOf(f, parcel.Galley, parcel.BundlePath, []byte("bundle")))
	f.Add(archiveOf(f, parcel.EmDash, "records/entry/000000.ndjson", []byte("{}\n")))
	f.Fuzz(func(t *testing.T, archive []byte) {
		p := receive(t, archive)
		if p == nil {
			return
		}
		files, missing, err := p.Declared()
		if err != nil || len(missing) > 0 {
			return
		}
		var again bytes.Buffer
		if err := p.WriteArchive(&again); err != nil {
			t.Fatal(err)
		}
		copied := receive(t, again.Bytes())
		if same, missing, err := copied.Declared(); err != nil || len(missing) > 0 || len(same) != len(files) || !bytes.Equal(copied.Text, p.Text) {
			t.Fatalf("the copy has %v and lacks %v (%v)", same, missing, err)
		}
	})
}

// The digests in an archive keep the fuzzer out of its index, so here the manifest is made to fit.
func FuzzIndex(f *testing.F) {
	hash := parcel.Digest(nil)[len("sha256:"):]
	f.Add([]byte(`{"bytes":1,"path":"lfs/`+hash+`","sha256":"`+hash+`"}`+"\n"+`{"bytes":2,"path":"site.bundle","sha256":"`+hash+`"}`+"\n"), 2, int64(3), true)
	f.Add([]byte(`{"bytes":0,"path":"records/entry/000000.ndjson","records":1,"sha256":"`+hash+`"}`), 1, int64(0), false)
	f.Fuzz(func(t *testing.T, index []byte, count int, size int64, isNative bool) {
		m := &parcel.Manifest{Format: parcel.EmDash, Files: parcel.Amount{Count: count, TotalBytes: size}, Index: []parcel.File{{Path: "index/000000.ndjson"}}}
		if isNative {
			m.Format = parcel.Galley
		}
		files, err := m.ParseIndex(func(parcel.File) ([]byte, error) { return index, nil })
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, file := range files {
			if seen[file.Path] || !filepath.IsLocal(file.Path) || !keptName.MatchString(file.SHA256) || file.Bytes < 0 {
				t.Fatalf("%+v is accepted", file)
			}
			seen[file.Path], count, size = true, count-1, size-file.Bytes
		}
		if count != 0 || size != 0 {
			t.Fatalf("%v is not what the manifest promises", files)
		}
	})
}
