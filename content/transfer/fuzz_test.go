package transfer_test

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/emdash"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/content/transfer/native"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/server/sitetest"
)

func unpack(t testing.TB, archive []byte) (p *parcel.Parcel) {
	err := parcel.ReadArchive(bytes.NewReader(archive), func(manifest []byte) (err error) {
		p, err = parcel.Create(folder(t), manifest)
		return err
	}, func(path string, body io.Reader) error {
		_, err := p.Put(path, body)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func emptyTarget(f *testing.F) *assembly.Order {
	site := sitetest.New(f).App.Site
	return &assembly.Order{Site: site, Target: site.Live(), Caller: access.Owner("owner", true)}
}

// accepts reports whether an importer finds no blocker. Whatever is wrong with a package must come as one.
func accepts(t *testing.T, importer assembly.Importer, order *assembly.Order) (*parcel.Findings, bool) {
	found, err := importer.Examine(t.Context(), order)
	if _, isBlocker := errors.AsType[*parcel.Issue](err); err != nil && !isBlocker {
		t.Fatalf("an error that is no blocker: %v", err)
	}
	return found, err == nil && found.Blockers.Total == 0
}

// One member of one record takes any value. If the analysis accepts that, the
// import works, has every entry, and writes only readable files in the site's folders.
func FuzzEmDashRecord(f *testing.F) {
	order := emptyTarget(f)
	for i, sent := range []string{`"../../x"`, `null`, `""`, `".github/a"`, `{"a":[1]}`, `-1`, `"0000-00-00"`, `["a"]`} {
		f.Add(uint8(i*7), uint8(i*3), sent)
	}
	f.Fuzz(func(t *testing.T, which, member uint8, sent string) {
		site := emdashtest.Site(2, 1)
		var records []emdashtest.Record
		for _, kind := range slices.Sorted(maps.Keys(site.Records)) {
			records = append(records, site.Records[kind]...)
		}
		record := records[int(which)%len(records)]
		var v any
		if json.Unmarshal([]byte(sent), &v) != nil {
			v = strings.ToValidUTF8(sent, "")
		}
		record[slices.Sorted(maps.Keys(record))[int(member)%len(record)]] = v
		importer := &emdash.Importer{Parcel: unpack(t, site.Archive(t)), Dir: folder(t)}
		found, ok := accepts(t, importer, order)
		if !ok {
			return
		}
		for batch := range found.Batches {
			if err := importer.Store(t.Context(), order, batch); err != nil {
				t.Fatal(err)
			}
		}
		built, err := importer.Build(t.Context(), order)
		if err != nil {
			t.Fatalf("%v passed the analysis, and then: %v", record, err)
		}
		if built.Count() != 2 || len(built.Broken) > 0 {
			t.Fatalf("%v leaves %d entries, and these files broken: %v", record, built.Count(), built.Broken)
		}
		for _, path := range history.Changed(order.Target.State, built.State) {
			folder, _, _ := strings.Cut(path, "/")
			if !slices.Contains([]string{".galley", "content", "data", "media"}, folder) || strings.Contains(path, "/.") || history.CheckPath(path) != nil {
				t.Fatalf("%v writes %s", record, path)
			}
		}
	})
}

// A damaged bundle under a true digest is refused, or holds the very site that was packed.
func FuzzNativeBundle(f *testing.F) {
	order, source := emptyTarget(f), sitetest.Init(gittest.New(f, "content/posts/a.md", "---\ntitle: A\n---\n"), nil)
	var archive bytes.Buffer
	if err := native.PackRepository(f.Context(), source.Path, f.TempDir(), &archive); err != nil {
		f.Fatal(err)
	}
	packed := unpack(f, archive.Bytes())
	file, _ := packed.Find(parcel.BundlePath) // reading it tells
	bundle, err := os.ReadFile(packed.Location(file))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint16(0), uint8(0), []byte{})
	f.Add(uint16(16), uint8(0), []byte("-"))
	f.Add(uint16(200), uint8(9), []byte("PACK"))
	f.Fuzz(func(t *testing.T, at uint16, cut uint8, put []byte) {
		dir, start := folder(t), int(at)%len(bundle)
		damaged := slices.Concat(bundle[:start], put, bundle[min(start+int(cut), len(bundle)):])
		file, err := parcel.AddBytes(dir, parcel.BundlePath, damaged)
		if err != nil {
			t.Fatal(err)
		}
		p, err := parcel.Seal(dir, parcel.Manifest{Format: parcel.Galley, Head: packed.Head}, []parcel.File{file})
		if err != nil {
			t.Fatal(err)
		}
		found, ok := accepts(t, &native.Importer{Parcel: p, Dir: folder(t)}, order)
		if ok && found.Counts["entry"] != 1 || !ok && bytes.Equal(damaged, bundle) {
			t.Fatalf("accepted is %v, with %+v", ok, found)
		}
	})
}

func folder(t testing.TB) disk.Private { return disk.NewPrivate(disktest.Hasty{}, t.TempDir()) }
