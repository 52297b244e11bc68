package constraint

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/schema/value"
)

func parse(t *testing.T, text string) (object value.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestBreachesNameTheirPlaceAndKeyword(t *testing.T) {
	s, err := Compile(parse(t, `{"required": ["name"], "properties": {"a/b": {"format": "email"}, "sizes": {"items": {"minimum": 1}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, breach := range s.Check(parse(t, `{"sizes": [1, 0], "a/b": "nobody"}`)) {
		got = append(got, breach.Pointer()+" "+breach.Keyword)
	}
	if want := []string{"/ required", "/a~1b format", "/sizes/1 minimum"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if found := s.Check(parse(t, `{"name": 1}`)); found != nil {
		t.Errorf("a sound value has %v", found)
	}
}

func TestASchemaReadsNoFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compile(value.Object{{Key: "$ref", Value: "file://" + filepath.ToSlash(file)}}); err == nil {
		t.Error("it compiled")
	}
}

func TestUnportableValues(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": [1, [2]]}`: "a.1", `{"a": {"b": "\u0000"}}`: "a.b", `{"a": 1e200}`: "a", `{"a": [0e0, 1e100, "é", {"b": [1]}]}`: "",
	} {
		if at, found := Unportable("", parse(t, text)); at != want || found != (want != "") {
			t.Errorf("%s: got %q, %t", text, at, found)
		}
	}
}
