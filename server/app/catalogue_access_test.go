package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/sitetest"
)

// holder is a token, with what the server takes it for.
type holder struct {
	*sitetest.Client
	caller *access.Caller
}

// holders makes each kind of token once.
type holders struct {
	site *sitetest.Site
	made map[string]holder
}

// of returns a token with a role and every scope that implies none of those given.
func (h holders) of(role access.Role, without ...access.Scope) holder {
	key := fmt.Sprint(role, without)
	if _, made := h.made[key]; !made {
		scopes := slices.DeleteFunc(access.AllScopes(), func(s access.Scope) bool { return slices.ContainsFunc(without, s.Implies) })
		client := h.site.Direct(fmt.Sprint(role, "-", len(h.made)), role, scopes...)
		caller, err := h.site.App.Accounts.Authenticate(client.Token)
		if err != nil {
			h.site.T.Fatal(err)
		}
		h.made[key] = holder{client, caller}
	}
	return h.made[key]
}

// expectRefusal takes the codes on MCP and on REST. GenoaCMS's tools have one of their own for every refusal.
func (h holder) expectRefusal(t *testing.T, tool *mcp.Tool, mcpCode, restCode string) {
	t.Helper()
	const genoaCode = "permission-denied"
	_, failure := h.Try(tool.Name, leastArguments(tool, mcp.Route{}))
	switch {
	case failure == nil:
		t.Errorf("%s lets %s %v through on MCP", tool.Name, h.caller.Roles, h.caller.Scopes)
	case failure.Code == genoaCode && strings.HasPrefix(failure.Text, genoaCode+": "):
		restCode = genoaCode
	case failure.Code != mcpCode || !strings.HasPrefix(failure.Text, "["+mcpCode+"] "):
		t.Errorf("%s on MCP: want %s, got %s", tool.Name, mcpCode, failure.Text)
	}
	for _, route := range tool.AllRoutes() {
		if status, reply := callRoute(h.Client, route, leastArguments(tool, route)); status != http.StatusForbidden || reply.String("error.code") != restCode {
			t.Errorf("%s %s: want 403 %s, got %d %.300s", route.Method, route.Path, restCode, status, reply.Text(""))
		}
	}
}

func TestEveryToolRefusesAMissingScopeAndTooLowARole(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	tokens, head := holders{site, map[string]holder{}}, site.Head()
	for _, tool := range site.App.Catalogue.Tools() {
		var lackRole, lackScope []holder
		for _, role := range access.BuiltInRoles() {
			if h := tokens.of(role); !tool.Allows(h.caller) || tool.Role != "" && !role.Covers(tool.Role) {
				lackRole = append(lackRole, h)
			}
		}
		if len(tool.Scopes) > 0 && !tool.Approvable { // the tests of site transfer have those
			lackScope = append(lackScope, tokens.of(access.Admin, tool.Scopes...))
		}
		for _, scope := range access.AllScopes() {
			if h := tokens.of(access.Admin, scope); !tool.Allows(h.caller) && !slices.Contains(lackScope, h) {
				lackScope = append(lackScope, h)
			}
		}
		if !tool.Allows(tokens.of(access.Admin).caller) {
			t.Errorf("nobody may call %s", tool.Name)
		}
		if !tool.ReadOnly && (lackRole == nil || lackScope == nil && !tool.Approvable) {
			t.Errorf("%s writes, so it must ask for a scope and for more than a subscriber's role", tool.Name)
		}
		for _, h := range lackRole {
			h.expectRefusal(t, tool, "INSUFFICIENT_PERMISSIONS", "FORBIDDEN")
		}
		for _, h := range lackScope {
			h.expectRefusal(t, tool, "INSUFFICIENT_SCOPE", "INSUFFICIENT_SCOPE")
		}
	}
	if site.Head() != head {
		t.Error("a refused call made a commit")
	}
}
