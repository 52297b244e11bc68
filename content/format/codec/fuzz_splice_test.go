package codec_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func FuzzSpliceYAML(f *testing.F) {
	fuzzSplice(f, "---\n", "---\n", yaml.Unmarshal,
		"title: Moss # why\ndate: 2026-03-01\n\n# lead\ntags: [a, 'b']\nlist:\n  - k: 1\n    l: \"x\"\n  - two\ntext: |\n  one\n  two\nlast:\n",
		"a: &x\n  b: >-\n    c\nd:\n  <<: *x\ne: !!str 1\n? f\n: g\n", "{a: 1, b: {c: ~}}\n", "!page\nonly: 1\n", "a: one\r\n  two\r\n\"b c\": 0x1F\r\n")
}

func FuzzSpliceTOML(f *testing.F) {
	fuzzSplice(f, "+++\n", "+++\n", toml.Unmarshal,
		"title = \"Moss\" # why\ndate = 2026-03-01\ntags = [\n  'a', # first\n  \"b\",\n]\ntext = \"\"\"\none\\\n two\"\"\"\n\n[params]\nk = 1_000\n[[menu.main]]\nl = {m = 1.5}\n",
		"a.b = 1\n'c d' = true\na.e = '''x'''\n", "a = 0x1F\r\n[b.c]\r\n[b]\r\nd = 07:32:00\r\n")
}

func FuzzSpliceJSON(f *testing.F) {
	fuzzSplice(f, "---json\n", "---\n", func(text []byte, into any) error { return json.Unmarshal(text, into) },
		"{\n  \"title\": \"Moss \\u00e9\",\n  \"n\": 1.10,\n  \"tags\": [\"a\", \"b\"],\n  \"o\": {\n    \"k\": null\n  }\n}\n", "{\"a\":[{\"b\":[]}],\"c\":true}\n", "{}\r\n")
}

// fuzzSplice sets, adds and removes one key of any front matter. Another reader of the syntax must go on accepting it.
func fuzzSplice(f *testing.F, opening, closing string, otherReader func([]byte, any) error, seeds ...string) {
	const body = "\nBody  \n---\n"
	for i, matter := range seeds {
		for j, sent := range []string{`"no"`, `"a: b\n  c\n"`, `[1.50,{"k":"#"},[]]`, `{"k":2,"é x":{"l":[true]}}`} {
			f.Add(matter, uint8(i+j), sent)
		}
	}
	f.Fuzz(func(t *testing.T, matter string, which uint8, sent string) {
		d, err := codec.Parse("a.md", opening+matter+closing+body)
		if err != nil || d.Body() != body {
			return
		}
		v := value.Any{Value: sent}
		if json.Unmarshal([]byte(sent), &v) != nil {
			v.Value = sent
		}
		accepted := func(d *codec.Document) bool {
			return otherReader([]byte(d.Source()[len(opening):len(d.Source())-len(closing+body)]), new(map[string]any)) == nil
		}
		// edit returns "" if the edit is refused.
		edit := func(e codec.Edit, want value.Object) string {
			next, err := d.Apply(e)
			if _, refused := errors.AsType[*codec.EditError](err); refused {
				return ""
			}
			next = parse(t, "a.md", next.Source())
			if !value.Equal(next.Fields, want) || !strings.HasPrefix(next.Source(), opening) || !strings.HasSuffix(next.Source(), closing+body) || accepted(d) && !accepted(next) {
				t.Fatalf("setting %s and removing %q turned\n%q into\n%q", show(e.Set), e.Remove, d.Source(), next.Source())
			}
			return next.Source()
		}
		if same := edit(codec.Edit{Set: d.Fields}, d.Fields); same != "" {
			wantText(t, same, d.Source())
		}
		if _, taken := d.Fields.Get("added"); !taken && len(d.Fields) > 0 {
			if got := edit(codec.Edit{Set: value.Object{{Key: "added", Value: v.Value}}}, d.Fields.With("added", v.Value)); got != "" && !isSubsequence(d.Source(), got) {
				t.Fatalf("adding a key lost bytes of\n%q in\n%q", d.Source(), got)
			}
		}
		if len(d.Fields) == 0 {
			return
		}
		m := d.Fields[int(which)%len(d.Fields)]
		removed := edit(codec.Edit{Remove: []string{m.Key}}, d.Fields.Without(m.Key))
		set := edit(codec.Edit{Set: value.Object{{Key: m.Key, Value: v.Value}}}, d.Fields.With(m.Key, v.Value))
		if strings.ContainsAny(matter, "&<") || len(d.Repeated()) > 0 { // where one key's bytes are another's too
			return
		}
		if len(d.Fields) > 1 && !isSubsequence(removed, d.Source()) {
			t.Fatalf("removing %q added bytes to\n%q in\n%q", m.Key, d.Source(), removed)
		}
		if above, below := linesAround(d, m.Key); set != "" && m.Key != "" && isScalar(m.Value) && isScalar(v.Value) && (!strings.HasPrefix(set, above) || !strings.HasSuffix(set, below)) {
			t.Fatalf("setting %q changed other lines of\n%q in\n%q", m.Key, d.Source(), set)
		}
	})
}

// linesAround returns the lines above a key, and those from the next key on.
func linesAround(d *codec.Document, key string) (above, below string) {
	lines := slices.Collect(strings.Lines(d.Source()))
	own, next := d.Lines()(key), len(lines)+1
	for _, m := range d.Fields {
		if line := d.Lines()(m.Key); line > own {
			next = min(next, line)
		}
	}
	if strings.Contains(d.Source(), ",") { // the next key's line may start with the end of this value
		next = min(next+1, len(lines)+1)
	}
	return strings.Join(lines[:own-1], ""), strings.Join(lines[next-1:], "")
}

func isScalar(v any) bool { return value.Kind(v) != "object" && value.Kind(v) != "array" }

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}
