package documents_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/composetest"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

var products, notes = M{"collection": "products"}, M{"collection": "notes"}

func TestADocumentsLife(t *testing.T) {
	t.Parallel()
	s := composetest.WithDocuments(t)
	s.Call("schema_create_collection", M{"slug": "posts", "label": "Posts"})
	s.Call("list_collections", nil).Expect("", []M{{"name": "notes"}, {"name": "products"}})
	s.Call("get_collection", products).Expect("name", "products", "primaryKey", M{"key": "sku", "schema": M{"type": "string"}}, "schema.properties.cost.minimum", 0)
	s.Refuse("collection/not-found: posts", "list_documents", M{"collection": "posts"})

	id := s.Call("create_document", sitetest.With(products, "data", M{"sku": "mine", "name": "no", "cost": json.Number("12345678901234567890.10")})).String("id")
	s.ExpectLines("+cost: 12345678901234567890.10", `+name: "no"`)
	ref := sitetest.With(products, "id", id)
	s.Call("update_document", sitetest.With(ref, "data", M{"sku": id, "cost": 2, "extra": M{"a": nil}})).Expect("", M{"id": id})
	read := s.Call("get_document", ref).Expect("", M{"id": id, "data": M{"sku": id, "name": "no", "cost": 2, "extra": M{"a": nil}}})
	s.Idle("update_document", sitetest.With(ref, "data", read.Get("data").Value))
	s.Call("update_document", sitetest.With(ref, "data", M{"extra": M{"b": 1}}))
	s.Call("get_document", ref).Expect("data.extra", M{"b": 1})

	s.Refuse("documents/invalid: / required; /contact format; /cost minimum; /sizes/1 type. ", "create_document",
		sitetest.With(products, "data", M{"cost": -1, "contact": "a", "sizes": []any{1, "b"}}))
	for want, data := range map[string]M{
		"documents/invalid: /name type. ":         {"name": nil},
		"database/key-immutable":                  {"sku": "other"},
		"database/unsupported-value: extra.a.0. ": {"extra": M{"a": []any{[]any{}}}},
		"database/unsupported-value: name. ":      {"name": "a\x00"},
		"database/unsupported-value: cost. ":      {"cost": 1e127},
	} {
		s.Refuse(want, "update_document", sitetest.With(ref, "data", data))
	}
	for _, missing := range []string{"none", "../products/" + id, ""} {
		s.Refuse("documents/not-found: products/"+missing, "get_document", sitetest.With(ref, "id", missing))
		s.Refuse("documents/not-found", "update_document", sitetest.With(ref, "id", missing, "data", M{}))
		s.Idle("delete_document", sitetest.With(ref, "id", missing)).Expect("", M{})
	}
	s.Call("delete_document", ref).Expect("", M{})
	s.Call("list_documents", products).Expect("", M{"documents": []any{}})

	empty := s.Call("create_document", sitetest.With(notes, "data", M{})).String("id")
	s.Call("get_document", sitetest.With(notes, "id", empty)).Expect("data", M{"id": empty})

	s.CommitByHand("documents/products/old.yaml", "\ufeffname: Old  # keep\r\ncost: -1\r\n", "documents/products/bad.yaml", "name: a\ncost: b: c\n")
	s.Refuse("documents/invalid: /cost minimum", "update_document", sitetest.With(products, "id", "old", "data", M{"name": "New"}))
	s.Call("update_document", sitetest.With(products, "id", "old", "data", M{"cost": 1}))
	s.ExpectLines("-cost: -1", "+cost: 1")
	s.Call("list_documents", products).Expect("documents.*.data.name", []string{"Old"}, "unreadable.0.path", "documents/products/bad.yaml", "unreadable.0.line", 2)
	s.Refuse("tools/invalid-file: documents/products/bad.yaml:2", "update_document", sitetest.With(products, "id", "bad", "data", M{}))

	s.CommitByHand(".galley/schema/documents/remote.yaml", "kind: documents\nschema: {$ref: 'file://"+s.Path+"/schema.json'}\n", "schema.json", "{}")
	s.Refuse("tools/invalid-file", "get_collection", M{"collection": "remote"})
}

func where(field, operator string, v any) M {
	return M{"field": field, "operator": operator, "value": v}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	s := composetest.WithDocuments(t)
	var files []string
	for id, text := range map[string]string{
		"a": "v: 1", "b": "v: 2.0", "c": "v: '2'", "d": "v: é", "e": "v: true", "f": "v: false", "g": "v: null", "h": "v: [2]", "i": "v.w: 2",
		"j": "v: 9007199254740993",
	} {
		files = append(files, "documents/notes/"+id+".yaml", text+"\n")
	}
	s.CommitByHand(files...)
	for _, c := range []struct {
		want  string
		where []M
	}{
		{"b", []M{where("v", "==", 2)}}, {"aj", []M{where("v", "!=", 2)}}, {"a", []M{where("v", "<", 2)}}, {"ab", []M{where("v", "<=", 2)}},
		{"j", []M{where("v", ">", json.Number("9007199254740992"))}}, {"bj", []M{where("v", ">=", 2)}}, {"d", []M{where("v", ">", "z")}},
		{"f", []M{where("v", "<", true)}}, {"g", []M{where("v", "==", nil)}}, {"", []M{where("v", "!=", nil)}}, {"", []M{where("v", "<=", nil)}},
		{"i", []M{where("v.w", "==", 2)}}, {"", []M{where("none", "!=", 1)}}, {"b", []M{where("v", ">", 1), where("id", "<", "j")}},
	} {
		if got := strings.Join(composetest.Strings(s.Call("list_documents", sitetest.With(notes, "where", c.where)).Get("documents.*.id")), ""); got != c.want {
			t.Errorf("%v: got %q, want %q", c.where, got, c.want)
		}
	}
	s.Refuse("database/invalid-query", "list_documents", sitetest.With(notes, "where", []M{where("v", "==", []int{2})}))
	for _, arguments := range [][]any{{"where", []M{where("v", "in", 2)}}, {"where", []M{{"field": "v", "operator": "=="}}}, {"limit", 0}, {"limit", 201}} {
		s.Refuse("tools/invalid-arguments", "list_documents", sitetest.With(notes, arguments...))
	}
}

func TestPagingThroughDocumentsAsTheyChange(t *testing.T) {
	t.Parallel()
	s := composetest.WithDocuments(t)
	var files, want []string
	for n := range 600 {
		id := fmt.Sprintf("%03d", n)
		if files = append(files, "documents/notes/"+id+".yaml", fmt.Sprintf("odd: %t\n", n%2 == 1)); n%2 == 1 && n != 599 || n == 598 {
			want = append(want, id)
		}
	}
	s.CommitByHand(files...)
	if got := composetest.Strings(s.Call("list_documents", notes).Get("documents.*.id")); len(got) != 50 {
		t.Errorf("%d by default", len(got))
	}
	query := sitetest.With(notes, "where", []M{where("odd", "==", true)}, "limit", 100)
	page := s.Call("list_documents", query)
	s.Refuse("database/invalid-query", "list_documents", sitetest.With(notes, "pageToken", page.String("next")))
	s.Refuse("database/invalid-query", "list_documents", sitetest.With(query, "pageToken", "?"))
	s.Call("delete_document", sitetest.With(notes, "id", "001"))
	s.Call("delete_document", sitetest.With(notes, "id", "599"))
	s.Call("update_document", sitetest.With(notes, "id", "598", "data", M{"odd": true}))
	s.Reviewed("agent", access.Editor).Call("delete_document", sitetest.With(notes, "id", "301"))
	got, pages := composetest.Strings(page.Get("documents.*.id")), 1
	for ; page.String("next") != ""; pages++ {
		page = s.Call("list_documents", sitetest.With(query, "pageToken", page.String("next")))
		got = append(got, composetest.Strings(page.Get("documents.*.id"))...)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || pages != 3 {
		t.Errorf("%d pages of %v", pages, got)
	}
}

const clerk = `roles:
  clerk:
    extends: contributor
    grants:
      - {permission: "db:collection:read", resource: products, fields: [name]}
      - {permission: "db:collection:read", resource: products, fields: [sizes]}
      - {permission: "db:collection:write", resource: products, fields: [name, contact]}
`

func TestFieldGrants(t *testing.T) {
	t.Parallel()
	admin := composetest.WithDocuments(t)
	admin.Configure(clerk)
	admin.CommitByHand("documents/products/a.yaml", "name: Lamp\ncost: 4711 # secret\nsizes: [1]\n", "documents/products/b.yaml", "name: Service\ncost: -4711\ncontact: secret\n",
		"documents/products/c.yaml", "cost: *secret\n")
	s, ref := admin.As(admin.Direct("clerk", "clerk")), sitetest.With(products, "id", "a")
	s.Call("list_collections", nil).Expect("*.name", []string{"products"})
	s.Refuse("permission-denied: 'clerk' lacks db:collection:read on 'notes'", "list_documents", notes)
	read := s.Call("get_document", ref).Expect("data", M{"sku": "a", "name": "Lamp", "sizes": []int{1}})
	s.Idle("update_document", sitetest.With(ref, "data", read.Get("data").Value))

	seen := []string{
		s.Call("list_documents", products).Expect("documents.1.data", M{"sku": "b", "name": "Service"}).Text(""),
		s.Refuse("documents/unreadable-field: cost", "list_documents", sitetest.With(products, "where", []M{where("cost", ">", 1)})),
		s.Refuse("documents/invalid: /name type; hidden fields. ", "update_document", sitetest.With(products, "id", "b", "data", M{"name": 1})),
		s.Refuse("documents/invalid: hidden fields. ", "create_document", sitetest.With(products, "data", M{"name": "Chair"})),
		s.Refuse("tools/invalid-file", "get_document", sitetest.With(products, "id", "c")),
		s.Refuse("permission-denied: 'clerk' lacks db:collection:write on 'products'", "update_document", sitetest.With(ref, "data", M{"sizes": []int{2}})),
		s.Refuse("permission-denied", "update_document", sitetest.With(ref, "data", M{"cost": 4711})),
	}
	rename := M{"tool": "update_document", "arguments": sitetest.With(ref, "data", M{"name": "Light"})}
	seen = append(seen, s.Call("batch", M{"dryRun": true, "calls": []M{rename}}).String("diff"))
	proposer := s.As(s.Reviewed("proposer", "clerk"))
	proposer.Call("update_document", sitetest.With(ref, "data", M{"name": "Torch"}))
	admin.Call("update_document", sitetest.With(ref, "data", M{"name": "Lantern"}))
	seen = append(seen, proposer.Call("change_get", nil).Expect("conflicts.0.field", "name").Text(""),
		proposer.Refuse("tools/conflict", "update_document", sitetest.With(ref, "data", M{"name": "Beacon"})))
	for _, text := range seen {
		if strings.Contains(text, " 4711") || strings.Contains(text, ":4711") || strings.Contains(text, " -4711") || strings.Contains(text, "secret") {
			t.Errorf("a hidden value shows in %s", text)
		}
	}
	s.Call("update_document", sitetest.With(ref, "data", M{"name": "Light", "contact": "a@example.org"}))
	admin.Call("get_document", ref).Expect("data", M{"sku": "a", "name": "Light", "cost": 4711, "sizes": []int{1}, "contact": "a@example.org"})
}
