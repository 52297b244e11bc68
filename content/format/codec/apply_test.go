package codec_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func TestEditsKeepTheRestOfThePage(t *testing.T) {
	runEdits(t, "a.md", []editCase{
		{"body", "--- \na: 1\n...\n{{< x >}}\r\n---\nend  ", `{"a":2}`, "", "--- \na: 2\n...\n{{< x >}}\r\n---\nend  "},
		{"windows", "\uFEFF---\r\na: 1\r\n---\r\nOne\r\n", `{"b":"x\ny"}`, "", "\uFEFF---\r\na: 1\r\nb: |-\r\n  x\r\n  y\r\n---\r\nOne\r\n"},
		{"mixed line ends", "---\na: 1\r\nb: 2\n---\n", `{"b":3}`, "", "---\na: 1\r\nb: 3\n---\n"},
		{"front matter added", "\uFEFFOne\r\n", `{"a":1}`, "", "\uFEFF---\r\na: 1\r\n---\r\nOne\r\n"},
		{"last key removed", "+++\na = 1\n+++\nOne", "", "a", "+++\n+++\nOne"},
		{"json", "{\"a\": 1}\nOne", `{"a":2}`, "", "{\"a\": 2}\nOne"},
	})
}

func TestNewPageInEachSyntax(t *testing.T) {
	for syntax, want := range map[codec.Syntax]string{
		"":         "---\na: 1\n---\nText",
		codec.TOML: "+++\na = 1\n+++\nText",
		codec.JSON: "{\n  \"a\": 1\n}\nText",
	} {
		edit := codec.Edit{Set: object(t, `{"a":1}`), Body: new("Text"), Syntax: syntax}
		wantText(t, apply(t, parse(t, "a.md", ""), edit).Source(), want)
	}
}

func TestBodyEdits(t *testing.T) {
	for _, c := range []struct{ name, before, body, after string }{
		{"any bytes", "---\na: 1\n---\nOld", "x\r\n---\ny", "---\na: 1\n---\nx\r\n---\ny"},
		{"fence ended the file", "---\na: 1\n---", "x", "---\na: 1\n---\nx"},
		{"brace ended the file", `{"a": 1}`, "x", "{\"a\": 1}\nx"},
		{"windows", "---\r\n---\r\nOld\r\n", "x\ny\n", "---\r\n---\r\nx\r\ny\r\n"},
		{"mixed line ends", "---\r\n---\r\na\nb\r\nc\n", "a\nb\nx\nc\n", "---\r\n---\r\na\nb\r\nx\r\nc\n"},
		{"no front matter", "Old\n", "New\n", "New\n"},
		{"looks like yaml", "", "---\na: 1\n---\n", "---\n---\n---\na: 1\n---\n"},
		{"looks unclosed", "", "+++\n", "---\n---\n+++\n"},
		{"looks like json", "", "{\"a\": 1}\n", "---\n---\n{\"a\": 1}\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			next := apply(t, parse(t, "a.md", c.before), codec.Edit{Body: &c.body})
			wantText(t, next.Source(), c.after)
			wantText(t, parse(t, "a.md", next.Source()).Body(), c.body)
		})
	}
}

func TestSameValuesChangeNothing(t *testing.T) {
	d := parse(t, "a.md", "---\r\na: >\r\n  x\r\n  y\r\nb: {c: 1.0, d: 2}\r\n---\r\nText\r\n")
	edit := codec.Edit{Set: object(t, `{"b":{"d":2,"c":1},"a":"x y\n"}`), Remove: []string{"z"}, Body: new("Text\r\n")}
	if next := apply(t, d, edit); next != d {
		t.Errorf("got a new document: %q", next.Source())
	}
}

func TestEditErrors(t *testing.T) {
	set := func(text string) codec.Edit { return codec.Edit{Set: object(t, text)} }
	setA := func(v any) codec.Edit { return codec.Edit{Set: value.Object{{Key: "a", Value: v}}} }
	for _, c := range []struct {
		name, path, source string
		edit               codec.Edit
		field, reason      string
	}{
		{"null in toml", "a.toml", "", set(`{"a":{"b":[1,null]}}`), "a.b.1", "no null"},
		{"huge integer in toml", "a.toml", "", set(`{"a":123456789012345678901}`), "a", "64 bits"},
		{"anchored value", "a.yaml", "a: &x 1\nb: *x\n", set(`{"a":2}`), "b", "anchor"},
		{"merged value", "a.yaml", "a: &x {c: 1}\nb: {<<: *x}\n", set(`{"a":{"c":2}}`), "b.c", "anchor"},
		{"inherited key removed", "a.yaml", "a: &x {c: 1}\nb: {<<: *x}\n", set(`{"b":{}}`), "b.c", "anchor"},
		{"anchor removed", "a.yaml", "a: &x 1\nb: *x\n", codec.Edit{Remove: []string{"a"}}, "", "anchor"},
		{"odd line breaks", "a.yaml", "a: 1\rb: 2\r", set(`{"a":2}`), "", "line breaks"},
		{"body of a data file", "a.json", "", codec.Edit{Body: new("x")}, "", "no body"},
		{"body not utf-8", "a.md", "", codec.Edit{Body: new("\xff")}, "", "UTF-8"},
		{"value not utf-8", "a.md", "", setA("\xff"), "a", "UTF-8"},
		{"not a number", "a.md", "", setA(value.Number("NaN")), "a", "not a number"},
		{"not a value", "a.md", "", setA(1), "a", "int"},
		{"too large", "a.json", "", setA(strings.Repeat("x", 9<<20)), "", "MiB"},
		{"unknown syntax", "a.md", "", codec.Edit{Syntax: "ini"}, "", "ini"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := parse(t, c.path, c.source).Apply(c.edit)
			got, ok := errors.AsType[*codec.EditError](err)
			if !ok || got.Field != c.field || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("got %v, want field %q and %q", err, c.field, c.reason)
			}
		})
	}
}
