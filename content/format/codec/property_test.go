package codec_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// sample is a generated file.
type sample struct {
	*codec.Document
	path  string
	parts map[string][]string
}

func forEachSyntax(t *testing.T, property func(*rapid.T, codec.Syntax)) {
	for _, syntax := range []codec.Syntax{codec.YAML, codec.TOML, codec.JSON} {
		t.Run(string(syntax), rapid.MakeCheck(func(t *rapid.T) { property(t, syntax) }))
	}
}

func drawSample(t *rapid.T, syntax codec.Syntax, fields value.Object) sample {
	w := typist{t, syntax}
	source, parts := w.file(fields)
	path := "a." + w.pick("md", string(syntax))
	if fence := map[codec.Syntax]string{codec.YAML: "---\n", codec.TOML: "+++\n"}[syntax]; path == "a.md" {
		source = fence + source + fence + "Body\n---\n"
	}
	d := parse(t, path, w.pick("", "\uFEFF")+strings.ReplaceAll(source, "\n", w.pick("\n", "\r\n")))
	wantValue(t, d, fields)
	return sample{d, path, parts}
}

func wantValue(t *rapid.T, d *codec.Document, want value.Object) {
	t.Helper()
	if !value.Equal(d.Fields, want) {
		t.Fatalf("read %s\nwant %s\nin\n%s", show(d.Fields), show(want), d.Source())
	}
}

// drawEdit changes one key of d, and returns it with the fields to expect.
func drawEdit(t *rapid.T, d *codec.Document) (e codec.Edit, key string, want value.Object) {
	if key = drawKey(t); len(d.Fields) > 0 && rapid.IntRange(0, 4).Draw(t, "any key") < 4 {
		key = rapid.SampledFrom(d.Fields).Draw(t, "field").Key
	}
	if rapid.IntRange(0, 9).Draw(t, "remove") == 9 {
		return codec.Edit{Remove: []string{key}}, key, d.Fields.Without(key)
	}
	v := d.Fields.At(key)
	for range rapid.IntRange(1, 4).Draw(t, "mutations") {
		v = mutate(t, v, d.Syntax != codec.TOML)
	}
	return codec.Edit{Set: value.Object{{Key: key, Value: v}}}, key, d.Fields.With(key, v)
}

// wantOtherReadersAgree holds a data file against the usual decoders.
func wantOtherReadersAgree(t *rapid.T, d *codec.Document) {
	var got map[string]any
	unmarshal := map[codec.Syntax]func([]byte, any) error{codec.YAML: yaml.Unmarshal, codec.TOML: toml.Unmarshal}[d.Syntax]
	if err := unmarshal([]byte(strings.TrimPrefix(d.Source(), "\uFEFF")), &got); err != nil {
		t.Fatalf("%v in\n%s", err, d.Source())
	}
	wantValue(t, d, object(t, show(got)))
}

func TestEditsSetTheirValuesAndNothingElse(t *testing.T) {
	forEachSyntax(t, func(t *rapid.T, syntax codec.Syntax) {
		s := drawSample(t, syntax, drawObject(t, 3, syntax != codec.TOML))
		d := s.Document
		for range 3 {
			edit, key, want := drawEdit(t, d)
			before := d.Source()
			d = parse(t, s.path, apply(t, d, edit).Source())
			wantValue(t, d, want)
			wantText(t, d.Body(), s.Body())
			delete(s.parts, key)
			for _, parts := range s.parts {
				for _, part := range parts {
					if !strings.Contains(strings.ReplaceAll(d.Source(), "\r\n", "\n"), part) {
						t.Fatalf("editing %q lost %q\n%s", key, part, codec.Diff("a", "a", before, d.Source()))
					}
				}
			}
			// TOML lets a reader keep the CRLF of a multi-line string, and go-toml does.
			if s.path != "a.md" && (syntax == codec.YAML || syntax == codec.TOML && !strings.Contains(d.Source(), "\r")) {
				wantOtherReadersAgree(t, d)
			}
		}
	})
}

// withLeaf returns v with leaf at the end of a path that choices select.
func withLeaf(v any, choices []int, leaf string) any {
	if o, ok := v.(value.Object); ok && len(o) > 0 {
		m := o[choices[0]%len(o)]
		return o.With(m.Key, withLeaf(m.Value, choices[1:], leaf))
	}
	if list, ok := v.([]any); ok && len(list) > 0 {
		list, i := append([]any{}, list...), choices[0]%len(list)
		list[i] = withLeaf(list[i], choices[1:], leaf)
		return list
	}
	return leaf
}

func TestEditOfALeafChangesOnlyItsBytes(t *testing.T) {
	forEachSyntax(t, func(t *rapid.T, syntax codec.Syntax) {
		fields := drawObject(t, 3, syntax != codec.TOML).With("d", "p")
		choices := rapid.SliceOfN(rapid.IntRange(0, 11), 9, 9).Draw(t, "path")
		s := drawSample(t, syntax, withLeaf(fields, choices, "marked").(value.Object))
		next := apply(t, s.Document, codec.Edit{Set: withLeaf(fields, choices, "changed").(value.Object)})
		wantText(t, next.Source(), strings.Replace(s.Source(), "marked", "changed", 1))
	})
}

func TestAnyBodyReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom([]string{"", "Text\n", "\uFEFF", "---\na: 1\n---", "+++\n+++\nText", "{\"a\": 1}\n"}).Draw(t, "file")
		d, body := parse(t, "a.md", source), drawText(t)+drawText(t)
		next := parse(t, "a.md", apply(t, d, codec.Edit{Body: &body}).Source())
		wantText(t, next.Body(), body)
		wantValue(t, next, d.Fields)
	})
}

func TestMergeKeepsBothSidesEdits(t *testing.T) {
	forEachSyntax(t, func(t *rapid.T, syntax codec.Syntax) {
		base := drawSample(t, syntax, drawObject(t, 2, syntax != codec.TOML)).Document
		ourEdit, ourKey, _ := drawEdit(t, base)
		theirEdit, theirKey, _ := drawEdit(t, base)
		theirs := apply(t, base, theirEdit)
		merged, clashes, err := codec.Merge(base, apply(t, base, ourEdit), theirs)
		if err != nil || ourKey != theirKey && len(clashes) > 0 {
			t.Fatalf("%v, clashes %v", err, clashes)
		}
		if ourKey != theirKey {
			wantValue(t, merged, apply(t, theirs, ourEdit).Fields)
		}
	})
}
