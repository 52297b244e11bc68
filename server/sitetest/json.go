package sitetest

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// JSON is a decoded reply. Its methods take dotted paths such as "items.0.slug";
// "" is the whole, and "*" every item of a list.
type JSON struct {
	t     testing.TB
	Value any
}

// Parse decodes a reply, keeping the digits of numbers.
func Parse(t testing.TB, text []byte) JSON {
	t.Helper()
	decoder, parsed := json.NewDecoder(bytes.NewReader(text)), JSON{t: t}
	decoder.UseNumber()
	if err := decoder.Decode(&parsed.Value); err != nil {
		t.Errorf("%v in %.200s", err, text)
	}
	return parsed
}

// Get returns the value at path; its Value is nil if there is none.
func (j JSON) Get(path string) JSON {
	if path == "" {
		return j
	}
	name, rest, _ := strings.Cut(path, ".")
	switch v := j.Value.(type) {
	case map[string]any:
		return JSON{j.t, v[name]}.Get(rest)
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i < len(v) {
			return JSON{j.t, v[i]}.Get(rest)
		} else if name == "*" {
			each := make([]any, len(v))
			for i := range v {
				each[i] = JSON{j.t, v[i]}.Get(rest).Value
			}
			return JSON{j.t, each}
		}
	}
	return JSON{t: j.t}
}

// String returns the string at path, or "".
func (j JSON) String(path string) string {
	text, _ := j.Get(path).Value.(string)
	return text
}

// Text returns the value at path as JSON with sorted keys.
func (j JSON) Text(path string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(j.Get(path).Value); err != nil {
		j.t.Error(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Expect fails the test unless the values at paths equal those wanted, given as
// path, value, path, value. It returns j.
func (j JSON) Expect(pathsAndValues ...any) JSON {
	j.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		path := pathsAndValues[i].(string)
		if got, want := j.Text(path), (JSON{j.t, pathsAndValues[i+1]}).Text(""); got != want {
			j.t.Fatalf("%s is %s, want %s", path, got, want)
		}
	}
	return j
}

// Entry returns the arguments that name the entry in a result, with its _rev,
// and more given as key, value, key, value.
func (j JSON) Entry(more ...any) M {
	return With(j.Target(more...), "_rev", j.String("_rev"))
}

// Target is Entry without the _rev.
func (j JSON) Target(more ...any) M {
	return With(M{"collection": j.String("item.type"), "id": j.String("item.id")}, more...)
}

// With returns a copy of m with more members, given as key, value, key, value.
func With(m M, more ...any) M {
	all := M{}
	maps.Copy(all, m)
	for pair := range slices.Chunk(more, 2) {
		all[pair[0].(string)] = pair[1]
	}
	return all
}
