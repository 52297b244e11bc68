package limitstest

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// site is the starter site with a collection, notes, that has a field of each kind that can be large.
type site struct {
	*sitetest.Site
	admin *sitetest.Client
}

func newSite(t testing.TB) site {
	s := sitetest.Starter(t)
	admin := s.Admin()
	admin.Call("schema_create_collection", M{"slug": "notes", "label": "Notes", "supports": []string{"search"}})
	for _, field := range []M{
		{"slug": "title", "type": "string"}, {"slug": "body", "type": "portableText"}, {"slug": "extra", "type": "json"},
		{"slug": "rows", "type": "repeater", "validation": M{"subFields": []M{{"slug": "text", "type": "string"}, {"slug": "picture", "type": "image"}}}},
		{"slug": "labels", "type": "multiSelect"},
	} {
		field["collection"], field["label"] = "notes", field["slug"]
		admin.Call("schema_create_field", field)
	}
	admin.Call("menu_create", M{"name": "main", "label": "Main"})
	return site{s, admin}
}

// try calls a tool as the command line does, with no HTTP client to add its own costs.
func (s site) try(t testing.TB, tool string, arguments []byte) ([]byte, error) {
	return s.App.Catalogue.Call(t.Context(), access.Owner("owner", true), tool, arguments)
}

func (s site) call(tool string, arguments M) []byte {
	s.T.Helper()
	result, err := s.try(s.T, tool, encode(s.T, arguments))
	if err != nil {
		s.T.Fatalf("%s: %.400v", tool, err)
	}
	return result
}

func encode(t testing.TB, v any) []byte {
	text, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// numbered repeats a piece n times, with each § in it as the number of the copy.
func numbered(piece string, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(piece, "§", strconv.Itoa(i)))
	}
	return text.String()
}

// members is numbered for the items of a JSON list or the members of an object.
func members(opening, piece, closing string, n int) jsontext.Value {
	return jsontext.Value(opening + strings.TrimSuffix(numbered(piece+",", n), ",") + closing)
}

func list(piece string, n int) jsontext.Value { return members("[", piece, "]", n) }

// allocated counts the bytes that the whole process allocates during work, so no test here is parallel.
func allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}
