package shape_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/shape"
	"github.com/galley-cms/galley/schema/value"
)

type status string

type address struct {
	ID string `json:"id" doc:"Which one." min:"1" max:"8"`
}

type node struct {
	Label    string `json:"label"`
	Children []node `json:"children,omitzero"`
}

type everything struct {
	address
	Status status              `json:"status,omitzero" enum:"draft,live"`
	Slug   string              `json:"slug,omitzero" pattern:"^[a-z]+$"`
	Limit  int                 `json:"limit,omitzero" min:"1" max:"100"`
	Big    int64               `json:"big,omitzero"`
	Small  uint8               `json:"small,omitzero"`
	Ratio  float64             `json:"ratio,omitzero" max:"1"`
	Flag   *bool               `json:"flag,omitzero"`
	Tags   []string            `json:"tags,omitzero" enum:"a,b" max:"2"`
	Terms  map[string][]string `json:"terms,omitzero"`
	Tree   *node               `json:"tree,omitzero"`
	Note   value.Opt[string]   `json:"note,omitzero" max:"3"`
	Data   value.Object        `json:"data,omitzero"`
	Any    value.Any           `json:"any,omitzero"`
	Raw    jsontext.Value      `json:"raw,omitzero" type:"object"`
	At     time.Time           `json:"at,omitzero"`
}

var everythingShape = shape.Input(reflect.TypeFor[everything]())

// outcome is the decoded value as JSON, or its issues as "path:code ...".
func outcome(t *testing.T, objects ...[]byte) string {
	t.Helper()
	var in everything
	err := everythingShape.Decode(&in, objects...)
	if err == nil {
		back, err := json.Marshal(in)
		if err != nil {
			t.Fatal(err)
		}
		return string(back)
	}
	failure, _ := errors.AsType[*fault.Error](err)
	if failure.Code != fault.Validation {
		return string(failure.Code)
	}
	var found []string
	for _, issue := range failure.Details.(shape.Issues).Issues {
		found = append(found, fmt.Sprintf("%s:%s", issue.Path, issue.Code))
	}
	return strings.Join(found, " ")
}

func TestValuesComeThroughUnchanged(t *testing.T) {
	for _, members := range []string{
		`"status":"live","slug":"abc","limit":100,"big":9007199254740993,"small":255,"ratio":0.5,"flag":false`,
		`"tags":[],"terms":{"tag":["x"]}`,
		`"tree":{"label":"a","children":[{"label":"b","children":[{"label":"c"}]}]}`,
		`"note":null`,
		`"note":"ééé"`,
		`"data":{"z":12345678901234567890123,"a":"{\"stays\":\"text\"}","n":null}`,
		`"any":"[1]","raw":{"b":1.10},"at":"2027-01-31T09:00:00+01:00"`,
	} {
		arguments := `{"id":"[1]",` + members + `}`
		if got := outcome(t, []byte(arguments)); got != arguments {
			t.Errorf("got %s, want %s", got, arguments)
		}
	}
}

func TestDecode(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"id":"a","limit":null,"flag":null,"data":null,"raw":null}`: `{"id":"a"}`,
		`{"id":"a","limit":1e1,"big":-2.0}`:                          `{"id":"a","limit":10,"big":-2}`,
		`{"id":"a","tags":"[\"a\"]","data":" {\"t\":1}","raw":"{}"}`: `{"id":"a","tags":["a"],"data":{"t":1},"raw":{}}`,
		`"{\"id\":\"a\"}"`: `{"id":"a"}`,

		``:                                    "id:required",
		`null`:                                "id:required",
		`[]`:                                  ":invalid_type",
		`{"id":null}`:                         "id:invalid_type",
		`{"ID":"a"}`:                          "ID:unknown_field id:required",
		`{"id":"","limit":101,"ratio":1e999}`: "id:too_small limit:too_big ratio:too_big",
		`{"id":"a","status":"","slug":"A","at":"today"}`:                 "status:invalid_value slug:invalid_format at:invalid_format",
		`{"id":1,"limit":"5","big":1.5,"flag":"true"}`:                   "id:invalid_type limit:invalid_type big:invalid_type flag:invalid_type",
		`{"id":"a","big":9223372036854775808,"small":-1}`:                "big:invalid_value small:invalid_value",
		`{"id":"a","tags":["a","c",null],"note":"long"}`:                 "tags.1:invalid_value tags.2:invalid_type tags:too_big note:too_big",
		`{"id":"a","data":"{oops","tags":"{}","raw":[]}`:                 "data:invalid_type tags:invalid_type raw:invalid_type",
		`{"id":"a","terms":{"tag":"x"}}`:                                 "terms.tag:invalid_type",
		`{"id":"a","tree":"{\"label\":\"a\",\"children\":[{\"x\":1}]}"}`: "tree.children.0.x:unknown_field tree.children.0.label:required",

		`{"id":"a"`:           "INVALID_JSON",
		`{"id":"a","tags":[`:  "INVALID_JSON",
		`{"id":"a"} {}`:       "INVALID_JSON",
		`{"id":"a","id":"b"}`: "INVALID_JSON",
	} {
		if got := outcome(t, []byte(arguments)); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func TestUnknownArgumentIsNamedWithTheValidOnes(t *testing.T) {
	err := everythingShape.Decode(new(everything), []byte(`{"id":"a","tree":{"label":"a","kids":[]}}`))
	const want = `[VALIDATION_ERROR] Argument "tree.kids" is unknown; the valid ones are label, children.`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestTextArguments(t *testing.T) {
	type text = map[string][]string
	for _, c := range []struct {
		text       text
		body, want string
	}{
		{text{"id": {"12"}, "limit": {"12"}, "flag": {"true"}}, ``, `{"id":"12","limit":12,"flag":true}`},
		{text{"tags": {"a,b"}}, `{"id":"a"}`, `{"id":"a","tags":["a","b"]}`},
		{text{"tags": {"a", "b"}}, `{"id":"a"}`, `{"id":"a","tags":["a","b"]}`},
		{text{"tags": {`["b"]`}, "data": {`{"a":1}`}}, `{"id":"a"}`, `{"id":"a","tags":["b"],"data":{"a":1}}`},
		{text{"id": {"a"}}, `{"id":"a"}`, `{"id":"a"}`},
		{text{"id": {"a"}}, `{"id":"b"}`, "id:invalid_value"},
		{text{"id": {"a", "b"}}, ``, "id:invalid_type"},
		{text{"limit": {`1,"id":"a"`}}, ``, "limit:invalid_type id:required"},
		{text{"x": {"1"}}, `{"id":"a"}`, "x:unknown_field"},
		{text{"id": {"a\xff"}}, ``, "INVALID_JSON"},
	} {
		if got := outcome(t, everythingShape.FromText(c.text), []byte(c.body)); got != c.want {
			t.Errorf("%v and %s: got %s, want %s", c.text, c.body, got, c.want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	arguments := []byte(`{"id":"hello","status":"live","limit":20,"flag":true,"data":{"title":"A new title"}}`)
	b.ReportAllocs()
	for b.Loop() {
		if err := everythingShape.Decode(new(everything), arguments); err != nil {
			b.Fatal(err)
		}
	}
}
