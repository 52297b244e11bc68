package codec_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
)

func TestHasBody(t *testing.T) {
	for path, want := range map[string]bool{
		"a.md": true, "a/b.MDX": true, "a.html": true, "a.mdoc": true, "a.yml": false, "a.md/b.json": false, "md": false,
	} {
		if got := codec.HasBody(path); got != want {
			t.Errorf("HasBody(%q) = %v", path, got)
		}
	}
}

func TestFrontMatterForms(t *testing.T) {
	const one = `{"a":1}`
	for _, c := range []struct {
		name, source string
		syntax       codec.Syntax
		fields, body string
	}{
		{"yaml", "---\na: 1\n---\n\nText\n", codec.YAML, one, "\nText\n"},
		{"toml", "+++\na = 1\n+++\nText", codec.TOML, one, "Text"},
		{"json", "{\n  \"a\": 1\n}\nText", codec.JSON, one, "Text"},
		{"named language", "---json\n{\"a\": 1}\n---\nText", codec.JSON, one, "Text"},
		{"none", "# Text\n\n---\na: 1\n---\n", "", "{}", "# Text\n\n---\na: 1\n---\n"},
		{"empty file", "", "", "{}", ""},
		{"empty", "---\n---\nText", codec.YAML, "{}", "Text"},
		{"only comments", "---\n# soon\n---\n", codec.YAML, "{}", ""},
		{"spaces after fences", "--- \na: 1\n---\t \nText", codec.YAML, one, "Text"},
		{"fence ends the file", "---\na: 1\n---", codec.YAML, one, ""},
		{"dots close", "---\na: 1\n...\nText\n---\n", codec.YAML, one, "Text\n---\n"},
		{"blank lines above", "\n\n+++\na = 1\n+++\nText", codec.TOML, one, "Text"},
		{"rule after a blank line", "\n---\nText", "", "{}", "\n---\nText"},
		{"long rule", "-----\nText", "", "{}", "-----\nText"},
		{"indented fence is a value", "---\na: |\n  ---\n---\n", codec.YAML, `{"a":"---\n"}`, ""},
		{"windows yaml", "\uFEFF---\r\na: |\r\n  x\r\n  y\r\n---\r\nOne\r\nTwo\r\n", codec.YAML, `{"a":"x\ny\n"}`, "One\nTwo\n"},
		{"windows toml", "+++\r\na = '''\r\nx\r\ny'''\r\n+++\r\n", codec.TOML, `{"a":"x\ny"}`, ""},
		{"windows text", "\uFEFFOne\r\nTwo", "", "{}", "One\nTwo"},
		{"shortcode", "{{< note >}}\n", "", "{}", "{{< note >}}\n"},
		{"liquid", "{% raw %}\n", "", "{}", "{% raw %}\n"},
		{"mdx comment", "{/* a */}\n", "", "{}", "{/* a */}\n"},
		{"mdx string", "{\"a\"}\n", "", "{}", "{\"a\"}\n"},
		{"prose about json", "{\"a\": 1} is JSON\n", "", "{}", "{\"a\": 1} is JSON\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := parse(t, "a.md", c.source)
			wantText(t, string(d.Syntax), string(c.syntax))
			wantText(t, show(d.Fields), c.fields)
			wantText(t, d.Body(), c.body)
		})
	}
}

func TestValuesRead(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.yml", "a: [~, null, True, false, '', 'true']\nb:", `{"a":[null,null,true,false,"","true"],"b":null}`},
		{"a.yml", "a: [1.10, +3, -.5, 2., 0x1F, 1.5e+3, 123456789012345678901234]", `{"a":[1.10,3,-0.5,2.0,31,1.5e+3,123456789012345678901234]}`},
		{"a.yml", "a: [no, On, 0755, 089, 0o17, 1_000, 1:30, 1e3, .inf, .NaN]", `{"a":["no","On","0755","089","0o17","1_000","1:30","1e3",".inf",".NaN"]}`},
		{"a.yml", "a: 2026-03-01\nb: 2026-03-01 09:30:00 +0100", `{"a":"2026-03-01","b":"2026-03-01 09:30:00 +0100"}`},
		{"a.yml", "a: !!str 1\nb: !!int '2'\nc: !ref x\n1.10: d", `{"a":"1","b":2,"c":"x","1.10":"d"}`},
		{"a.yml", "a: &a {x: 1, y: 2}\nb: *a\nc:\n  <<: [*a, {x: 0, z: 3}]\n  y: 9", `{"a":{"x":1,"y":2},"b":{"x":1,"y":2},"c":{"y":9,"x":1,"z":3}}`},
		{"a.yml", "%YAML 1.1\n---\na: one\n  two\n---\n", `{"a":"one two"}`},
		{"a.toml", "a = [1_000, +2, 0xff, 0o17, 0b11, 1.50, 1e3, inf, -nan, 123456789012345678901234]", `{"a":[1000,2,255,15,3,1.50,1e3,"inf","-nan",123456789012345678901234]}`},
		{"a.toml", "a = [2026-03-01, 2026-03-01 09:30:00.50+01:00, 09:30:00]", `{"a":["2026-03-01","2026-03-01 09:30:00.50+01:00","09:30:00"]}`},
		{"a.toml", "a.b = {c.d = 1}\n[[e.f]]\n[e.f.g]\n[[e.f]]\n[e]\n'h.i' = true", `{"a":{"b":{"c":{"d":1}}},"e":{"f":[{"g":{}},{}],"h.i":true}}`},
		{"a.json", "\uFEFF{\"b\": 9007199254740993, \"a\": [null, \"\\u00e9\"]}", `{"b":9007199254740993,"a":[null,"é"]}`},
	} {
		t.Run(c.source, func(t *testing.T) { wantText(t, show(parse(t, c.path, c.source).Fields), c.want) })
	}
}

func TestTextIsAsWritten(t *testing.T) {
	d := parse(t, "a.yaml", "a: 1.10\nb: 0x1F\nc: True\nd: text\ne: [1]\nf:\ng: +1\ng: 2\n")
	for key, want := range map[string]string{"a": "1.10", "b": "0x1F", "c": "True", "d": "", "e": "", "f": "", "g": "2", "h": ""} {
		if got, ok := d.Text(key); got != want || ok != (want != "") {
			t.Errorf("Text(%q) = %q, %v", key, got, ok)
		}
	}
}

func TestLastOfARepeatedKeyCounts(t *testing.T) {
	for _, source := range []string{"---\na: 1\nb: 2\na: 3\n---\n", "+++\na = 1\nb = 2\na = 3\n+++\n", "{\n\"a\": 1,\n\"b\": 2,\n\"a\": 3\n}\n"} {
		d := parse(t, "a.md", source)
		wantText(t, show(d.Fields), `{"a":3,"b":2}`)
		if !slices.Equal(d.Repeated(), []codec.RepeatedKey{{Key: "a", Line: 4}}) {
			t.Errorf("Repeated = %v in %q", d.Repeated(), source)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	deep := strings.Repeat("[", 400) + strings.Repeat("]", 400)
	for _, c := range []struct {
		name, path, source string
		line               int
		reason             string
	}{
		{"colon in a value", "a.md", "---\na: 1\nb: c: d\n---\n", 3, "needs quotes"},
		{"colon on the first line", "a.md", "---\nb: c: d\n---\n", 2, "needs quotes"},
		{"open bracket", "a.md", "---\na: 1\nb: [1\nc: 2\n---\n", 3, "']'"},
		{"tab", "a.yaml", "a:\n\tb: 1\n", 2, "not tabs"},
		{"no-break space", "a.toml", "a =\u00a01\n", 1, "no-break space"},
		{"code fence", "a.yaml", "```yaml\na: 1\n```\n", 1, "code fence"},
		{"trailing comma", "a.json", "{\n\"a\": 1,\n}\n", 2, "no comma"},
		{"control character", "a.yaml", "a: 1\nb: \x01\n", 2, "control"},
		{"template", "a.yaml", "a: 1\nb: {{ c }}\n", 2, "needs quotes"},
		{"unknown alias", "a.yaml", "a: 1\nb: *c\n", 2, "unknown anchor"},
		{"alias cycle", "a.yaml", "a: &a\n  - *a\n", 2, "inside"},
		{"alias bomb", "a.yaml", bomb, 17, "expand"},
		{"merge of a scalar", "a.yaml", "a:\n  <<: 1\n", 2, "mapping"},
		{"two documents", "a.yaml", "a: 1\n---\nb: 2\n", 2, "second"},
		{"list at the top", "a.md", "---\n- a\n---\n", 2, "array"},
		{"unclosed", "a.md", "---\na: 1\nText\n", 1, "never closed"},
		{"javascript", "a.md", "---js\n{a: 1}\n---\n", 1, "JavaScript"},
		{"lone CR after JSON", "a.md", "{\r\"draft\": true\r}\r\rText\r", 1, "lone CR"},
		{"lone CR after a named fence", "a.md", "---toml \rdraft = true\r---\r", 1, "lone CR"},
		{"lone CR above the fence", "a.md", "\r---\rdraft: true\r---\r", 1, "lone CR"},
		{"lone CR in TOML", "a.toml", "a = 1\rb = 2\r", 1, "lone CR"},
		{"comment in JSON", "a.json", "// why\n{}\n", 1, "no comments"},
		{"lone CR", "a.md", "---\ra: 1\r---\r", 1, "lone CR"},
		{"toml", "a.md", "+++\na = 1\nb = \n+++\n", 3, ""},
		{"toml table twice", "a.toml", "[a]\n[a]\n", 2, "clashes"},
		{"toml table over a value", "a.toml", "a = 1\n[a.b]\n", 2, "clashes"},
		{"json", "a.md", "{\n\"a\": 1\n\"b\": 2\n}\n", 3, "invalid character"},
		{"json cut short", "a.json", "{\n\"a\": [1\n", 2, "ends before"},
		{"json twice", "a.json", "{}\n{}", 2, "after"},
		{"deep yaml", "a.yaml", "a: " + deep, 1, "nested"},
		{"deep toml", "a.toml", "a = " + deep, 1, "nested"},
		{"deep toml key", "a.toml", strings.Repeat("a.", 400) + "a = 1", 1, "nested"},
		{"deep json", "a.json", `{"a":` + deep + "}", 1, "nested"},
		{"huge", "a.yaml", strings.Repeat("#", 9<<20), 1, "MiB"},
		{"latin-1", "a.md", "---\n---\ncaf\xe9\n", 3, "UTF-8"},
		{"utf-16", "a.md", "\xff\xfe-\x00-\x00", 1, "UTF-8"},
		{"utf-16 without a mark", "a.md", "-\x00-\x00", 1, "UTF-8"},
		{"extension", "a.png", "", 1, "extension"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := codec.Parse(c.path, c.source)
			got, ok := errors.AsType[*codec.SyntaxError](err)
			if !ok || got.Line != c.line || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("got %v, want line %d and %q", err, c.line, c.reason)
			}
		})
	}
}
