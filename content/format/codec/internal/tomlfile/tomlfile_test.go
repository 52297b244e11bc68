package tomlfile

import (
	"errors"
	"testing"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

func read(t *testing.T, text string) tree.File {
	t.Helper()
	file, err := Read(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return file
}

func TestEditChangesOnlyWhatDiffers(t *testing.T) {
	for _, c := range []struct{ name, text, values, want string }{
		{"quotes and comment stay", "a  =  'x' # why\nb = 1\n", "a = 'y'\nb = 1", "a  =  'y' # why\nb = 1\n"},
		{"a key goes above the tables", "a = 1\n\n[t]\nb = 2\n", "a = 1\nc = true\n[t]\nb = 2", "a = 1\nc = true\n\n[t]\nb = 2\n"},
		{"a key is removed", "a = 1\nb = 2\nc = 3\n", "a = 1\nc = 3", "a = 1\nc = 3\n"},
		{"a list keeps its layout", "l = [\n  1,\n  2,\n]\n", "l = [1, 2, 3]", "l = [\n  1,\n  2,\n  3,\n]\n"},
		{"a dotted key", "t.a = 1\nt.b = 2\n", "t = {a = 1, b = 5}", "t.a = 1\nt.b = 5\n"},
		{"one table of an array", "[[m]]\nn = 1\n\n[[m]]\nn = 2\n", "m = [{n = 1}, {n = 3}]", "[[m]]\nn = 1\n\n[[m]]\nn = 3\n"},
	} {
		got, err := Edit(c.text, read(t, c.values).Root.Value.(value.Object), nil)
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestOnlyDateKeysAreWrittenAsDates(t *testing.T) {
	want := value.Object{{Key: "date", Value: "2026-01-02"}, {Key: "title", Value: "2026-01-02"}}
	got, err := Edit("", want, map[string]bool{"date": true})
	if err != nil || got != "date = 2026-01-02\ntitle = \"2026-01-02\"\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	_, err := Read("a = 1\n\nb = \n")
	if fault, is := errors.AsType[*tree.Error](err); !is || fault.Line != 3 {
		t.Errorf("got %v", err)
	}
}

func TestTOMLHasNoNull(t *testing.T) {
	if CheckScalar(nil) == nil || CheckScalar("text") != nil {
		t.Errorf("null: %v; text: %v", CheckScalar(nil), CheckScalar("text"))
	}
}
