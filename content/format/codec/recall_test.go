package codec

import (
	"reflect"
	"testing"

	"github.com/galley-cms/galley/repo/wire"
)

func TestRecallGivesTheDocumentBack(t *testing.T) {
	fields := reflect.TypeFor[Document]().NumField() + reflect.TypeFor[layout]().NumField()
	fields += reflect.TypeFor[oddities]().NumField()
	if fields != 12 {
		t.Errorf("a Document has %d fields; Remember and Recall know 11", fields)
	}
	for name, source := range map[string]string{
		"empty.md": "",
		"bare.md":  "Only a body.\n",
		"void.md":  "---\n---\nBody\n",
		"rich.md":  "\ufeff---\r\na: 1\r\nb: [x, ~, True, false, {c: 1.10}, [], {}]\r\nn: 0x1F\r\na: é\r\n---\r\nBody\r\n",
		"alias.md": "---\na: &x {b: [1]}\nc:\n  <<: *x\n  d: |\n    text\n---\n",
		"hugo.md":  "+++\ndate = 2026-01-02\nn = 1_000\nnone = []\n[[rows]]\na = true\n[table]\n+++\nBody\n",
		"a.json":   `{"a": [null, 1e3, {}, []], "a": "twice"}`,
		"a.yaml":   "# nothing\n",
	} {
		load := func() (string, error) { return source, nil } //nolint:unparam // Shelve and Recall take this type
		want, err := ParseText(name, Shelve(source, load))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var w wire.Writer
		w.Frame(func() { want.Remember(&w) })
		var got *Document
		for r := range wire.Frames(w.Bytes) {
			got = Recall(r, load)
		}
		if got.Source() != source {
			t.Errorf("%s has the source %q", name, got.Source())
		}
		got.source.load, want.source.load = nil, nil // functions never compare equal
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %#v\nwant %#v", name, got, want)
		}
	}
}
