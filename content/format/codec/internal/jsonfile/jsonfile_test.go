package jsonfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

func TestEditCopiesTheHabitsOfTheFile(t *testing.T) {
	for _, c := range []struct{ text, values, want string }{
		{`{"a":1.50}`, `{"a": 1.5, "b": [1, 2]}`, `{"a":1.50,"b":[1,2]}`},
		{"{\n\t\"a\": 1\n}\n", `{"a": 1, "b": {"c": null}}`, "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": null\n\t}\n}\n"},
		{`{"a": "\u00e9", "b": 2}`, `{"a": "é"}`, `{"a": "\u00e9"}`},
		{"", `{"a": true}`, "{\n  \"a\": true\n}\n"},
	} {
		wanted, err := Read(c.values)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Edit(c.text, wanted.Root.Value.(value.Object))
		if err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, line := range map[string]int{"{\n\"a\": ,\n}": 2, "{}\n\nmore": 3, strings.Repeat("[", tree.MaxDepth+2): 1} {
		_, err := Read(text)
		if fault, is := errors.AsType[*tree.Error](err); !is || fault.Line != line {
			t.Errorf("%.20q: got %v, want line %d", text, err, line)
		}
	}
}

func TestLengthEndsWithTheValue(t *testing.T) {
	length, err := Length("{\"a\": \"}\"}\nThe body }")
	if err != nil || length != len(`{"a": "}"}`) {
		t.Errorf("got %d, %v", length, err)
	}
}
