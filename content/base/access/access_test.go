package access_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/oklog/ulid/v2"
	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
)

func TestEachRoleCoversThoseBelowIt(t *testing.T) {
	roles := access.BuiltInRoles()
	for i, held := range roles {
		caller := access.Caller{Principal: access.Principal{Name: "ada", Roles: access.Roles{held}}}
		for j, needed := range roles {
			err := caller.RequireRole(needed, "publish")
			if refused := fault.Is(err, fault.InsufficientPermissions); refused != (i < j) {
				t.Errorf("%s acting as %s: %v", held, needed, err)
			}
		}
		if !caller.Has("") || caller.Has("wizard") {
			t.Errorf("%s must have the zero role and no unknown one", held)
		}
	}
	if (access.Roles{"wizard"}).Has(access.Subscriber) {
		t.Error("an unknown role has rights")
	}
}

func TestScopeImplication(t *testing.T) {
	for _, c := range []struct {
		held, needed access.Scope
		want         bool
	}{
		{access.ContentRead, access.ContentRead, true},
		{access.ContentWrite, access.ContentRead, false},
		{access.ContentWrite, access.MenusManage, true},
		{access.ContentWrite, access.TaxonomiesManage, true},
		{access.MenusManage, access.ContentWrite, false},
		{access.TransferExecute, access.TransferAnalyze, false},
		{access.AdminScope, access.TransferExport, true},
		{access.AdminScope, access.PluginTools, false},
		{access.AdminScope, "mcp:tools:seo", false},
		{access.PluginTools, "mcp:tools:seo", true},
		{"mcp:tools:seo", access.PluginTools, false},
	} {
		caller := access.Caller{Scopes: []access.Scope{c.held}}
		err := caller.RequireScope(c.needed)
		if fault.Is(err, fault.InsufficientScope) == c.want {
			t.Errorf("%s for %s: %v", c.held, c.needed, err)
		}
	}
	reader := access.Caller{Scopes: []access.Scope{access.MediaRead}}
	if err := reader.RequireScope(access.ContentRead, access.MediaRead); err != nil {
		t.Errorf("asking for either scope: %v", err)
	}
	if err := new(access.Caller).RequireScope(); err != nil {
		t.Errorf("asking for no scope: %v", err)
	}
}

func TestDefaultScopes(t *testing.T) {
	want := []access.Scope{access.ContentRead, access.ContentWrite, access.MediaRead, access.MediaWrite, "components:read", "pages:read", "pages:content_edit"}
	if got := access.Author.DefaultScopes(); !slices.Equal(got, want) {
		t.Errorf("author: %v", got)
	}
	admin := access.Caller{Scopes: access.Admin.DefaultScopes()}
	if !admin.HasScope(access.SchemaWrite) || admin.HasScope(access.AdminScope, access.TransferExport, access.TransferAnalyze, access.TransferExecute) {
		t.Errorf("admin: %v", admin.Scopes)
	}
}

func TestUnsafeNamesAreRefused(t *testing.T) {
	for _, name := range []string{"", "a b", "a/b", "a..b", ".a", "-a", "a.", "a.LOCK", "a\n", "é", "a@{b", strings.Repeat("a", 65)} {
		if _, err := access.NewPrincipal(access.Agent, name); !fault.Is(err, fault.Validation) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestIDFollowsKindAndNameButNotCase(t *testing.T) {
	lower, _ := access.NewPrincipal(access.Agent, "docs-bot")
	upper, _ := access.NewPrincipal(access.Agent, "Docs-Bot")
	if lower.ID != upper.ID || lower.ID == access.Owner("docs-bot", true).ID {
		t.Errorf("ids %s and %s", lower.ID, upper.ID)
	}
	if _, err := ulid.ParseStrict(lower.ID); err != nil {
		t.Error(err)
	}
}

func TestDerivedIDsNeverChange(t *testing.T) {
	if got := access.DeriveID("agent", "docs-bot"); got != "0BZP695EH8GQ68DQW21FBMMBF3" {
		t.Errorf("got %s", got)
	}
	if access.DeriveID("ab", "c") == access.DeriveID("a", "bc") {
		t.Error("parts run together")
	}
}

func TestOwnerNames(t *testing.T) {
	for text, want := range map[string]string{"Zoë Ng": "Zoe-Ng", "pat.lee": "pat.lee", "x.lock": "x-lock", "山田": "owner", "": "owner"} {
		if got := access.Owner(text, true).Name; got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		name := access.Owner(rapid.String().Draw(t, "text"), false).Name
		if _, err := access.NewPrincipal(access.Person, name); err != nil {
			t.Fatal(err)
		}
		if err := plumbing.NewBranchReferenceName("galley/" + name + "/1").Validate(); err != nil {
			t.Fatalf("%q: %v", name, err)
		}
	})
}
