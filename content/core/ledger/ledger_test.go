package ledger

import (
	"os"
	"testing"

	"github.com/galley-cms/galley/repo/disk"
)

func open(t *testing.T, dir string) *Ledger {
	t.Helper()
	l, err := Open(disk.OS{}, dir)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestRecordsOutliveARestartAndATornOneKeepsItsNumber(t *testing.T) {
	dir := t.TempDir()
	l := open(t, dir)
	for _, id := range []ID{NewID("agent", 1), NewID("agent", 7)} {
		if err := l.Update(id, func(r *Record) { r.Title = "Of " + string(id) }); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(l.path("agent/7"), []byte(`{"tit`), 0o600); err != nil {
		t.Fatal(err)
	}
	l = open(t, dir)
	if whole, _ := l.Get("agent/1"); whole.Title != "Of agent/1" || l.Last("agent") != 7 || l.Last("other") != 0 {
		t.Errorf("the first is %+v, and the last number %d", whole, l.Last("agent"))
	}
}

func TestOnlyOldEndedRecordsArePruned(t *testing.T) {
	l := open(t, t.TempDir())
	for number, ending := range map[int]Ending{1: Merged, 2: "", keptEnded + 5: Merged} {
		if err := l.Update(NewID("agent", number), func(r *Record) { r.Ending = ending }); err != nil {
			t.Fatal(err)
		}
	}
	if err := l.Prune(); err != nil {
		t.Fatal(err)
	}
	if _, found := l.Get("agent/1"); found || len(l.All()) != 2 {
		t.Errorf("left: %+v", l.All())
	}
}
