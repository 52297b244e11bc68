package yamlfile

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes the property test repeatable; -rapid.seed=0 draws a new seed.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.checks": "500"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// agrees reports whether readSimple takes text, and fails if it misreads it.
func agrees(t rapid.TB, text string) bool {
	got, ok := readSimple(text)
	if want, placed, err := readAny(text); ok && (err != nil || !placed || !reflect.DeepEqual(got, want)) {
		t.Fatalf("%q\ngot  %+v\nwant %+v, %v", text, got, want, err)
	}
	return ok
}

func TestUsualFrontMatterIsSimple(t *testing.T) {
	const text = "# top\ntitle: It's 東京 # why\nshort-title: 'a: b'\nurl: https://example.com/#a\ntags: [a, \"b\", 1]\nnone:\n\nmenu:\n  main:\n  - a: 1.10\n    b: true\n  - /c\n"
	if !agrees(t, text) {
		t.Error("declined")
	}
}

func TestSimpleReaderAgreesWithYAMLv3(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "a", "1", "é", "null", "'a'", `"a"`, "[a]", "[a, 1]", " # c", " ", ":", "#", "'", `"`, `\`, "[", "]", ",", "{", "-", ".", "?", "&", "|",
	}), 0, 3)
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "", "  ", "  ", " ", "    "}).Draw(t, "indent") +
			rapid.SampledFrom([]string{"a: ", "b: ", "c:", "- ", "- d: ", "- ", ""}).Draw(t, "head") +
			strings.Join(pieces.Draw(t, "value"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		// Lines that are declined are dropped, so that long texts get accepted too.
		text := "a:"
		for _, next := range rapid.SliceOfN(line, 10, 20).Draw(t, "lines") {
			if agrees(t, text+"\n"+next) {
				text += "\n" + next
			}
		}
	})
}
