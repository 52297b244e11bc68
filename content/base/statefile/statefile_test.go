package statefile_test

import (
	"maps"
	"testing"

	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/repo/disk"
)

func TestLoadGivesWhatWasSavedLast(t *testing.T) {
	dir := disk.NewPrivate(disk.OS{}, t.TempDir()).In("not yet made")
	got := map[string]int{"default": 1}
	if err := statefile.Load(dir, "counts.json", &got); err != nil || got["default"] != 1 {
		t.Fatalf("without a file: %v, %v", got, err)
	}
	for _, saved := range []map[string]int{{"a": 1, "b": 2}, {"c": 3}} {
		var loaded map[string]int
		if err := statefile.Save(dir, "counts.json", saved); err != nil {
			t.Fatal(err)
		}
		if err := statefile.Load(dir, "counts.json", &loaded); err != nil || !maps.Equal(loaded, saved) {
			t.Errorf("saved %v, loaded %v, %v", saved, loaded, err)
		}
	}
}

func TestADamagedFileIsNotTakenForAMissingOne(t *testing.T) {
	dir := disk.NewPrivate(disk.OS{}, t.TempDir())
	if err := dir.Save("counts.json", []byte(`{"a":`)); err != nil {
		t.Fatal(err)
	}
	if statefile.Load(dir, "counts.json", new(map[string]int)) == nil {
		t.Error("it was read")
	}
}
