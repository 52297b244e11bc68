// Package emdashtest writes EmDash site packages for tests.
package emdashtest

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
)

// Record is one line of a package, or a part of one.
type Record = map[string]any

// Package is a site in the making.
type Package struct {
	// Records are by kind.
	Records map[string][]Record
	Blobs   [][]byte
	Locales []string
}

// Add appends a record, given as key, value, key, value, and returns it.
func (p *Package) Add(kind, id string, pairs ...any) Record {
	r := Record{"kind": kind, "id": id}
	for pair := range slices.Chunk(pairs, 2) {
		r[pair[0].(string)] = pair[1]
	}
	p.Records[kind] = append(p.Records[kind], r)
	return r
}

// Archive returns the package as a tar file.
func (p *Package) Archive(t testing.TB) []byte {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := disk.NewPrivate(disktest.Hasty{}, t.TempDir())
	var files []parcel.File
	add := func(path string, data []byte) {
		f, err := parcel.AddBytes(dir, path, data)
		check(err)
		files = append(files, f)
	}
	for _, kind := range slices.Sorted(maps.Keys(p.Records)) {
		for n, chunk := range slices.Collect(slices.Chunk(p.Records[kind], 1000)) {
			var text []byte
			for _, r := range chunk {
				line, err := json.Marshal(r, json.Deterministic(true))
				check(err)
				text = append(append(text, line...), '\n')
			}
			add(parcel.ChunkPath(parcel.RecordsDir+kind+"/", n), text)
		}
	}
	for _, blob := range p.Blobs {
		add(parcel.MediaDir+hashOf(blob), blob)
	}
	manifest := parcel.Manifest{Format: parcel.EmDash, PackageID: ID("package", 0), OriginSiteID: ID("site", 0), CreatedAt: At(0), EmDashVersion: "1.5.0"}
	manifest.Locales.Default, manifest.Locales.Used = p.Locales[0], p.Locales
	sealed, err := parcel.Seal(dir, manifest, files)
	check(err)
	var archive bytes.Buffer
	check(sealed.WriteArchive(&archive))
	return archive.Bytes()
}

func hashOf(blob []byte) string { return parcel.Digest(blob)[len("sha256:"):] }
