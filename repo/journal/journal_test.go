package journal

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/odb"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARecordComesBackWhole(t *testing.T) {
	dir, h := t.TempDir(), odb.Hash{7}
	edit := odb.Edit{Path: "a", File: odb.File{Mode: 0o100644, Hash: h}}
	record := Record{
		Pack:    "pack",
		Commits: []Commit{{Encoded: []byte("commit"), BaseTree: h, Edits: []odb.Edit{edit}, Blobs: [][]byte{[]byte("blob")}}},
		Moves:   []Move{{Branch: "main", Old: odb.Hash{1}, New: h, Files: []File{{"a", odb.Hash{2}, odb.Hash{3}, h}}}},
	}
	must(t, Open(disktest.Hasty{}, dir).Append(&record))
	got, err := Open(disktest.Hasty{}, dir).Pending()
	if err != nil || !reflect.DeepEqual(got, []Record{record}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPendingAreTheRecordsThatNothingHasRetired(t *testing.T) {
	// A letter appends the record of that name.
	for script, want := range map[string]string{
		"a b rotate c":                      "abc",
		"a b rotate c retire":               "c",
		"a b rotate retire c rotate d":      "cd",
		"a b c rotate retire rotate d":      "d",
		"a b retract c":                     "ac",
		"a drop":                            "",
		"a drop b":                          "b",
		"a rotate b clear":                  "",
		"a b tear":                          "a",
		"a rotate retire b rotate c retire": "c",
	} {
		dir := t.TempDir()
		j := Open(disktest.Hasty{}, dir)
		var retire func() error
		for step := range strings.FieldsSeq(script) {
			switch step {
			case "rotate":
				retire = j.Rotate()
			case "retire":
				must(t, retire())
			case "retract":
				j.Retract()
			case "drop":
				j.Drop()
			case "clear":
				must(t, j.Clear())
			case "tear":
				must(t, os.Truncate(j.paths[0], j.Size()-1))
			default:
				must(t, j.Append(&Record{Pack: step}))
			}
		}
		records, err := Open(disktest.Hasty{}, dir).Pending()
		got := ""
		for _, record := range records {
			got += record.Pack
		}
		if err != nil || got != want {
			t.Errorf("after %q: got %q (%v), want %q", script, got, err, want)
		}
	}
}
