package genoatest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
)

const productsSchema = `kind: documents
primaryKey: sku
schema:
  type: object
  required: [sku, name, cost]
  properties:
    name: {type: string, format: markdown}
    cost: {type: number, minimum: 0}
    contact: {type: string, format: email}
    sizes: {type: array, items: {type: integer}}
`

func documentsSite(t testing.TB) site {
	s := newSite(t)
	s.commit(".galley/schema/documents/products.yaml", productsSchema, ".galley/schema/documents/notes.yaml", "kind: documents\nschema: {}\n")
	return s
}

var products, notes = M{"collection": "products"}, M{"collection": "notes"}

func TestADocumentsLife(t *testing.T) {
	t.Parallel()
	s := documentsSite(t)
	s.Call("schema_create_collection", M{"slug": "posts", "label": "Posts"})
	s.Call("list_collections", nil).Expect("", []M{{"name": "notes"}, {"name": "products"}})
	s.Call("get_collection", products).Expect("name", "products", "primaryKey", M{"key": "sku", "schema": M{"type": "string"}}, "schema.properties.cost.minimum", 0)
	s.refuse("collection/not-found: posts", "list_documents", M{"collection": "posts"})

	id := s.Call("create_document", with(products, "data", M{"sku": "mine", "name": "no", "cost": json.Number("12345678901234567890.10")})).String("id")
	s.expectLines("+cost: 12345678901234567890.10", `+name: "no"`)
	ref := with(products, "id", id)
	s.Call("update_document", with(ref, "data", M{"sku": id, "cost": 2, "extra": M{"a": nil}})).Expect("", M{"id": id})
	read := s.Call("get_document", ref).Expect("", M{"id": id, "data": M{"sku": id, "name": "no", "cost": 2, "extra": M{"a": nil}}})
	s.idle("update_document", with(ref, "data", read.Get("data").Value))
	s.Call("update_document", with(ref, "data", M{"extra": M{"b": 1}}))
	s.Call("get_document", ref).Expect("data.extra", M{"b": 1})

	s.refuse("documents/invalid: / required; /contact format; /cost minimum; /sizes/1 type. ", "create_document",
		with(products, "data", M{"cost": -1, "contact": "a", "sizes": []any{1, "b"}}))
	for want, data := range map[string]M{
		"documents/invalid: /name type. ":         {"name": nil},
		"database/key-immutable":                  {"sku": "other"},
		"database/unsupported-value: extra.a.0. ": {"extra": M{"a": []any{[]any{}}}},
		"database/unsupported-value: name. ":      {"name": "a\x00"},
		"database/unsupported-value: cost. ":      {"cost": 1e127},
	} {
		s.refuse(want, "update_document", with(ref, "data", data))
	}
	for _, missing := range []string{"none", "../products/" + id, ""} {
		s.refuse("documents/not-found: products/"+missing, "get_document", with(ref, "id", missing))
		s.refuse("documents/not-found", "update_document", with(ref, "id", missing, "data", M{}))
		s.idle("delete_document", with(ref, "id", missing)).Expect("", M{})
	}
	s.Call("delete_document", ref).Expect("", M{})
	s.Call("list_documents", products).Expect("", M{"documents": []any{}})

	empty := s.Call("create_document", with(notes, "data", M{})).String("id")
	s.Call("get_document", with(notes, "id", empty)).Expect("data", M{"id": empty})

	s.commit("documents/products/old.yaml", "\ufeffname: Old  # keep\r\ncost: -1\r\n", "documents/products/bad.yaml", "name: a\ncost: b: c\n")
	s.refuse("documents/invalid: /cost minimum", "update_document", with(products, "id", "old", "data", M{"name": "New"}))
	s.Call("update_document", with(products, "id", "old", "data", M{"cost": 1}))
	s.expectLines("-cost: -1", "+cost: 1")
	s.Call("list_documents", products).Expect("documents.*.data.name", []string{"Old"}, "unreadable.0.path", "documents/products/bad.yaml", "unreadable.0.line", 2)
	s.refuse("tools/invalid-file: documents/products/bad.yaml:2", "update_document", with(products, "id", "bad", "data", M{}))

	s.commit(".galley/schema/documents/remote.yaml", "kind: documents\nschema: {$ref: 'file://"+s.Path+"/schema.json'}\n", "schema.json", "{}")
	s.refuse("tools/invalid-file", "get_collection", M{"collection": "remote"})
}

func where(field, operator string, v any) M {
	return M{"field": field, "operator": operator, "value": v}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	s := documentsSite(t)
	var files []string
	for id, text := range map[string]string{
		"a": "v: 1", "b": "v: 2.0", "c": "v: '2'", "d": "v: é", "e": "v: true", "f": "v: false", "g": "v: null", "h": "v: [2]", "i": "v.w: 2",
		"j": "v: 9007199254740993",
	} {
		files = append(files, "documents/notes/"+id+".yaml", text+"\n")
	}
	s.commit(files...)
	for _, c := range []struct {
		want  string
		where []M
	}{
		{"b", []M{where("v", "==", 2)}}, {"aj", []M{where("v", "!=", 2)}}, {"a", []M{where("v", "<", 2)}}, {"ab", []M{where("v", "<=", 2)}},
		{"j", []M{where("v", ">", json.Number("9007199254740992"))}}, {"bj", []M{where("v", ">=", 2)}}, {"d", []M{where("v", ">", "z")}},
		{"f", []M{where("v", "<", true)}}, {"g", []M{where("v", "==", nil)}}, {"", []M{where("v", "!=", nil)}}, {"", []M{where("v", "<=", nil)}},
		{"i", []M{where("v.w", "==", 2)}}, {"", []M{where("none", "!=", 1)}}, {"b", []M{where("v", ">", 1), where("id", "<", "j")}},
	} {
		if got := strings.Join(strs(s.Call("list_documents", with(notes, "where", c.where)).Get("documents.*.id")), ""); got != c.want {
			t.Errorf("%v: got %q, want %q", c.where, got, c.want)
		}
	}
	s.refuse("database/invalid-query", "list_documents", with(notes, "where", []M{where("v", "==", []int{2})}))
	for _, arguments := range [][]any{{"where", []M{where("v", "in", 2)}}, {"where", []M{{"field": "v", "operator": "=="}}}, {"limit", 0}, {"limit", 201}} {
		s.refuse("tools/invalid-arguments", "list_documents", with(notes, arguments...))
	}
}

func TestPagingThroughDocumentsAsTheyChange(t *testing.T) {
	t.Parallel()
	s := documentsSite(t)
	var files, want []string
	for n := range 600 {
		id := fmt.Sprintf("%03d", n)
		if files = append(files, "documents/notes/"+id+".yaml", fmt.Sprintf("odd: %t\n", n%2 == 1)); n%2 == 1 && n != 599 || n == 598 {
			want = append(want, id)
		}
	}
	s.commit(files...)
	if got := strs(s.Call("list_documents", notes).Get("documents.*.id")); len(got) != 50 {
		t.Errorf("%d by default", len(got))
	}
	query := with(notes, "where", []M{where("odd", "==", true)}, "limit", 100)
	page := s.Call("list_documents", query)
	s.refuse("database/invalid-query", "list_documents", with(notes, "pageToken", page.String("next")))
	s.refuse("database/invalid-query", "list_documents", with(query, "pageToken", "?"))
	s.Call("delete_document", with(notes, "id", "001"))
	s.Call("delete_document", with(notes, "id", "599"))
	s.Call("update_document", with(notes, "id", "598", "data", M{"odd": true}))
	s.Reviewed("agent", access.Editor).Call("delete_document", with(notes, "id", "301"))
	got, pages := strs(page.Get("documents.*.id")), 1
	for ; page.String("next") != ""; pages++ {
		page = s.Call("list_documents", with(query, "pageToken", page.String("next")))
		got = append(got, strs(page.Get("documents.*.id"))...)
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
	admin := documentsSite(t)
	admin.configure(clerk)
	admin.commit("documents/products/a.yaml", "name: Lamp\ncost: 4711 # secret\nsizes: [1]\n", "documents/products/b.yaml", "name: Service\ncost: -4711\ncontact: secret\n",
		"documents/products/c.yaml", "cost: *secret\n")
	s, ref := admin.as(admin.Direct("clerk", "clerk")), with(products, "id", "a")
	s.Call("list_collections", nil).Expect("*.name", []string{"products"})
	s.refuse("permission-denied: 'clerk' lacks db:collection:read on 'notes'", "list_documents", notes)
	read := s.Call("get_document", ref).Expect("data", M{"sku": "a", "name": "Lamp", "sizes": []int{1}})
	s.idle("update_document", with(ref, "data", read.Get("data").Value))

	seen := []string{
		s.Call("list_documents", products).Expect("documents.1.data", M{"sku": "b", "name": "Service"}).Text(""),
		s.refuse("documents/unreadable-field: cost", "list_documents", with(products, "where", []M{where("cost", ">", 1)})),
		s.refuse("documents/invalid: /name type; hidden fields. ", "update_document", with(products, "id", "b", "data", M{"name": 1})),
		s.refuse("documents/invalid: hidden fields. ", "create_document", with(products, "data", M{"name": "Chair"})),
		s.refuse("tools/invalid-file", "get_document", with(products, "id", "c")),
		s.refuse("permission-denied: 'clerk' lacks db:collection:write on 'products'", "update_document", with(ref, "data", M{"sizes": []int{2}})),
		s.refuse("permission-denied", "update_document", with(ref, "data", M{"cost": 4711})),
	}
	rename := M{"tool": "update_document", "arguments": with(ref, "data", M{"name": "Light"})}
	seen = append(seen, s.Call("batch", M{"dryRun": true, "calls": []M{rename}}).String("diff"))
	proposer := s.as(s.Reviewed("proposer", "clerk"))
	proposer.Call("update_document", with(ref, "data", M{"name": "Torch"}))
	admin.Call("update_document", with(ref, "data", M{"name": "Lantern"}))
	seen = append(seen, proposer.Call("change_get", nil).Expect("conflicts.0.field", "name").Text(""),
		proposer.refuse("tools/conflict", "update_document", with(ref, "data", M{"name": "Beacon"})))
	for _, text := range seen {
		if strings.Contains(text, " 4711") || strings.Contains(text, ":4711") || strings.Contains(text, " -4711") || strings.Contains(text, "secret") {
			t.Errorf("a hidden value shows in %s", text)
		}
	}
	s.Call("update_document", with(ref, "data", M{"name": "Light", "contact": "a@example.org"}))
	admin.Call("get_document", ref).Expect("data", M{"sku": "a", "name": "Light", "cost": 4711, "sizes": []int{1}, "contact": "a@example.org"})
}
