package codec_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

type collection struct {
	Name    string       `json:"name"`
	Limit   int          `json:"limit,omitzero"`
	Created time.Time    `json:"created,omitzero"`
	Fields  []field      `json:"fields,omitempty"`
	Extra   value.Object `json:"extra,omitempty"`
}

type field struct {
	Slug     string    `json:"slug"`
	Required bool      `json:"required,omitzero"`
	Default  value.Any `json:"default,omitzero"`
}

func TestStructsRoundTripInEachSyntax(t *testing.T) {
	want := collection{
		Name: "no", Limit: 3, Created: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC),
		Fields: []field{{Slug: "title", Required: true}, {Slug: "size", Default: value.Any{Value: value.Number("1.10")}}},
		Extra:  object(t, `{"z":1,"a":[true]}`),
	}
	for _, path := range []string{"a.yaml", "a.toml", "a.json"} {
		source, err := codec.Marshal(path, "", want)
		if err != nil {
			t.Fatal(err)
		}
		var got collection
		if err := codec.Unmarshal(path, source, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, source)
		}
	}
}

func TestMarshalKeepsWhatPeopleWrote(t *testing.T) {
	const previous = "# Posts\nname: a # short\nlimit: 3\nowner: kim\nfields:\n- slug: p\n  required: false\n- slug: q\n  hint: mine\nextra: {b: 1, c: 2}\n"
	var c collection
	if err := codec.Unmarshal("a.yaml", previous, &c); err != nil {
		t.Fatal(err)
	}
	c.Name, c.Limit, c.Extra = "b", 0, c.Extra.Without("b")
	c.Fields = []field{{Slug: "o"}, {Slug: "p"}, {Slug: "q", Required: true}}
	got, err := codec.Marshal("a.yaml", previous, &c)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, got, "# Posts\nname: b # short\nowner: kim\nfields:\n- slug: o\n- slug: p\n  required: false\n- slug: q\n  hint: mine\n  required: true\nextra: {c: 2}\n")
}

func TestUnmarshalErrorsNameLineAndKey(t *testing.T) {
	for _, c := range []struct{ path, source, want string }{
		{"a.yaml", "name: a\nfields:\n- slug: p\n- slug: q\n  required: yes\n", "line 5: fields.1.required: expected true or false, found string"},
		{"a.toml", "name = 'a'\n\n[[fields]]\nslug = 1\n", "line 4: fields.0.slug: expected a string, found number"},
		{"a.json", "{\n\"fields\": {}}", "line 2: fields: expected a list, found object"},
		{"a.md", "---\nlimit: 1.5\n---\n", "line 2: limit: expected a whole number: invalid syntax"},
	} {
		if err := codec.Unmarshal(c.path, c.source, new(collection)); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
