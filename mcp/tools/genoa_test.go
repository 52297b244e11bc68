package tools_test

import (
	"github.com/galley-cms/galley/content/compose/composetest"

	"fmt"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

// contract lists each tool's arguments, with ? for an optional one, and its permissions.
var contract = map[string][2]string{
	"list_components":       {"", "components:read"},
	"get_component":         {"uid", "components:read"},
	"create_component":      {"name type", "components:register"},
	"update_component":      {"uid version name attributes", "components:modify"},
	"get_component_source":  {"uid", "components:code"},
	"save_component_source": {"uid version body", "components:code"},
	"publish_component":     {"uid note", "components:code"},
	"delete_component":      {"uid", "components:register"},
	"list_pages":            {"", "pages:read"},
	"get_page":              {"name", "pages:read"},
	"create_page":           {"name component", "pages:read pages:structure_edit"},
	"add_node":              {"page version parent slot component position?", "pages:read pages:structure_edit"},
	"set_values":            {"page version node values", "pages:read pages:content_edit"},
	"move_node":             {"page version node parent slot position?", "pages:read pages:structure_edit"},
	"remove_node":           {"page version node", "pages:read pages:structure_edit"},
	"set_preview_url":       {"page version url", "pages:read pages:content_edit"},
	"build_page":            {"page version?", "pages:read pages:content_edit pages:publish"},
	"delete_page":           {"page", "pages:delete"},
	"list_collections":      {"", ""},
	"get_collection":        {"collection", "db:collection:read"},
	"list_documents":        {"collection where? limit? pageToken?", "db:collection:read"},
	"get_document":          {"collection id", "db:collection:read"},
	"create_document":       {"collection data", "db:collection:read db:collection:write"},
	"update_document":       {"collection id data", "db:collection:read db:collection:write"},
	"delete_document":       {"collection id", "db:collection:read db:collection:delete"},
	"list_buckets":          {"", ""},
	"list_directory":        {"bucket path? pageToken? limit?", "storage:bucket:read"},
	"get_object":            {"bucket name", "storage:bucket:read"},
	"upload_object":         {"bucket name content encoding? overwrite?", "storage:bucket:write"},
	"move_object":           {"bucket name destination overwrite?", "storage:bucket:write storage:bucket:read"},
	"delete_object":         {"bucket name", "storage:bucket:delete"},
	"create_directory":      {"bucket path", "storage:bucket:write"},
	"move_directory":        {"bucket path destination overwrite?", "storage:bucket:write storage:bucket:read"},
	"delete_directory":      {"bucket path", "storage:bucket:delete"},
}

func TestToolsTakeTheArgumentsOfTheContract(t *testing.T) {
	t.Parallel()
	s, count := composetest.New(t), 0
	for _, tool := range s.App.Catalogue.Tools() {
		if tool.Family != mcp.GenoaCMS {
			continue
		}
		count++
		var got []string
		input := tool.Input.Schema()
		for _, p := range input.Properties {
			if slices.Contains(input.Required, p.Name) {
				got = append(got, p.Name)
			} else if p.Name != "change" && p.Name != "message" {
				got = append(got, p.Name+"?")
			}
		}
		if want := strings.Fields(contract[tool.Name][0]); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) || len(tool.Routes) == 0 {
			t.Errorf("%s takes %v on %v", tool.Name, got, tool.Routes)
		}
		s.Refuse("tools/invalid-arguments", tool.Name, sitetest.With(mcptest.Sample(tool.Input.FullSchema()).(M), "other", 1))
	}
	if count != len(contract) {
		t.Errorf("%d tools", count)
	}
}

func grantsOf(role string, permissions []access.Permission) string {
	text := "  " + role + ":\n    grants:\n"
	for _, p := range permissions {
		text += fmt.Sprintf("      - {permission: %q, resource: '*'}\n", p)
	}
	return text
}

func TestEachToolNeedsEachOfItsPermissionsAndNoOther(t *testing.T) {
	t.Parallel()
	s, roles := composetest.New(t), "roles:\n"
	allBut := func(p access.Permission) []access.Permission {
		return slices.DeleteFunc(access.AllPermissions(), func(other access.Permission) bool { return other == p })
	}
	for i, p := range access.AllPermissions() {
		roles += grantsOf(fmt.Sprint("without-", i), allBut(p))
	}
	s.Configure(roles)
	for i, p := range access.AllPermissions() {
		var scopes []access.Scope
		for _, other := range allBut(p) {
			scopes = append(scopes, access.Scope(other))
		}
		for name, client := range map[string]*sitetest.Client{
			"role": s.Reviewed(fmt.Sprint("role-", i), access.Role(fmt.Sprint("without-", i))), "scope": s.Reviewed(fmt.Sprint("scope-", i), access.Admin, scopes...),
		} {
			for tool, row := range contract {
				declared, _ := s.App.Catalogue.Find(tool) // another test finds them all
				_, failure := client.Try(tool, mcptest.Sample(declared.Input.FullSchema()).(M))
				denied := failure != nil && failure.Code == "permission-denied"
				if want := fmt.Sprintf("permission-denied: '%s-%d' lacks %s", name, i, p); denied != slices.Contains(strings.Fields(row[1]), string(p)) || denied && !strings.HasPrefix(failure.Text, want) {
					t.Errorf("%s without the %s %s: %+v", tool, name, p, failure)
				}
			}
		}
	}
}

func TestWhatTheBuiltInRolesGrant(t *testing.T) {
	t.Parallel()
	s := composetest.WithDocuments(t)
	for role, want := range map[access.Role]int{access.Subscriber: 2, access.Contributor: 6, access.Author: 8, access.Editor: 31, access.Admin: 34} {
		client, got := s.Direct(string(role), role), 0
		for tool := range client.MCP.Tools(t.Context(), nil) {
			if _, isOurs := contract[tool.Name]; isOurs {
				got++
			}
		}
		if got != want {
			t.Errorf("%s is shown %d tools", role, got)
		}
		if !role.Covers(access.Editor) {
			client.Call("list_buckets", nil).Expect("", []any{})
			client.Call("list_collections", nil).Expect("", []any{})
		}
	}
}

func TestCustomRolesFollowTheLiveBranch(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	if _, err := s.App.Accounts.CreateToken(accounts.TokenRequest{Name: "drop", Role: "dropper"}); err == nil {
		t.Error("a token was made for a role that is not defined")
	}
	const writes = "buckets: {inbox: {}}\nroles:\n  dropper:\n    grants:\n      - {permission: 'storage:bucket:write', resource: inbox}\n"
	const reads = "      - {permission: 'storage:bucket:read', resource: inbox}\n"
	s.Configure(writes)
	drop, inbox := s.As(s.Reviewed("drop", "dropper")), M{"bucket": "inbox"}
	drop.Call("list_buckets", nil).Expect("*.name", []string{"inbox"})
	drop.Call("upload_object", sitetest.With(inbox, "name", "a", "content", ""))
	drop.Call("move_object", sitetest.With(inbox, "name", "a", "destination", "b", "overwrite", true))
	drop.Refuse("permission-denied: 'drop' lacks storage:bucket:write on 'default'", "upload_object", M{"bucket": "default", "name": "a", "content": ""})
	drop.Refuse("permission-denied: 'drop' lacks storage:bucket:write on 'none'", "upload_object", M{"bucket": "none", "name": "a", "content": ""})
	drop.Refused("INSUFFICIENT_SCOPE", "content_list", M{"collection": "posts"})

	branch := s.Clone("-b", "galley/drop/1")
	branch.Commit("Grant more", ".galley/config.yaml", branch.Read(".galley/config.yaml")+reads)
	branch.Git("push", "-q")
	drop.Call("upload_object", sitetest.With(inbox, "name", "c", "content", ""))
	drop.Refuse("permission-denied", "list_directory", inbox)

	s.Configure(writes + reads)
	drop.Call("list_directory", inbox).Expect("files.*.name", []string{"b", "c"})
	s.Configure("buckets: {inbox: {}}\n")
	drop.Refuse("permission-denied", "list_directory", inbox)
}

func TestResultsOnMCPAndREST(t *testing.T) {
	t.Parallel()
	s := composetest.Of(sitetest.Starter(t))
	for tool, arguments := range map[string]M{"list_pages": nil, "get_page": {"name": "home"}} {
		result, err := s.MCP.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if structured, _ := result.StructuredContent.(M); (structured["name"] == "home") != (tool == "get_page") || structured == nil && result.StructuredContent != nil {
			t.Errorf("%s: %v", tool, result.StructuredContent)
		}
	}
	for _, c := range []struct {
		method, path string
		body         M
		status       int
		at           string
		want         any
	}{
		{"GET", "/pages", nil, 200, "data.0.name", "home"},
		{"GET", "/pages/none", nil, 404, "error.code", "pages/no-such-page"},
		{"PUT", "/pages/home/preview-url", M{"version": "old", "url": ""}, 409, "error.code", "conflict/modified-since"},
		{"POST", "/components", M{"name": "A"}, 400, "error.code", "tools/invalid-arguments"},
		{"POST", "/collections/messages/documents", M{"data": M{"subject": "Hi"}}, 201, "success", true},
		{"GET", `/collections/messages/documents?where=[{"field":"answered","operator":"==","value":false}]`, nil, 200, "data.documents.*.id", []string{"welcome"}},
		{"PUT", "/buckets/default/objects/a%2Fb.txt", M{"content": "b"}, 200, "data.name", "a/b.txt"},
		{"DELETE", "/buckets/default/directories?path=.genoacms/", nil, 403, "error.code", "storage/internal-read-only"},
		{"GET", "/buckets/default/objects?path=a/&change=9", nil, 404, "error.code", "tools/not-found"},
	} {
		status, reply := s.REST(c.method, c.path, c.body)
		if reply.Expect(c.at, c.want); status != c.status {
			t.Errorf("%s %s: %d", c.method, c.path, status)
		}
	}
}
