package access

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
)

// Scope is an area that a token may reach.
type Scope string

// The scopes. Writing never implies reading.
const (
	ContentRead Scope = "content:read"
	// ContentWrite implies TaxonomiesManage and MenusManage.
	ContentWrite     Scope = "content:write"
	MediaRead        Scope = "media:read"
	MediaWrite       Scope = "media:write"
	SchemaRead       Scope = "schema:read"
	SchemaWrite      Scope = "schema:write"
	TaxonomiesManage Scope = "taxonomies:manage"
	MenusManage      Scope = "menus:manage"
	SettingsRead     Scope = "settings:read"
	SettingsManage   Scope = "settings:manage"
	TransferExport   Scope = "transfer:export"
	TransferAnalyze  Scope = "transfer:analyze"
	TransferExecute  Scope = "transfer:execute"
	// PluginTools implies "mcp:tools:<plugin>" for every plugin.
	PluginTools Scope = "mcp:tools"
	// AdminScope implies every scope but those of plugins.
	AdminScope Scope = "admin"
)

// scopeUse gives a scope the lowest role that has a use for it. A token gets an
// optIn scope only by asking for it.
type scopeUse struct {
	scope Scope
	role  Role
	optIn bool
}

var scopeUses = append([]scopeUse{
	{ContentRead, Subscriber, false},
	{ContentWrite, Contributor, false},
	{MediaRead, Subscriber, false},
	{MediaWrite, Contributor, false},
	{SchemaRead, Editor, false},
	{SchemaWrite, Admin, false},
	{TaxonomiesManage, Editor, false},
	{MenusManage, Editor, false},
	{SettingsRead, Editor, false},
	{SettingsManage, Admin, false},
	{TransferExport, Admin, true},
	{TransferAnalyze, Admin, true},
	{TransferExecute, Admin, true},
	{PluginTools, Admin, false},
	{AdminScope, Admin, true},
}, permissionUses()...)

func permissionUses() (uses []scopeUse) {
	for _, p := range permissions {
		uses = append(uses, scopeUse{Scope(p), p.LowestRole(), false})
	}
	return uses
}

// AllScopes lists the scopes that have a fixed name.
func AllScopes() []Scope {
	scopes := make([]Scope, len(scopeUses))
	for i, use := range scopeUses {
		scopes[i] = use.scope
	}
	return scopes
}

// ParseScope returns the scope of that name, or a fault that lists the scopes.
func ParseScope(name string) (Scope, error) {
	if scope := Scope(name); slices.Contains(AllScopes(), scope) || scope.namesPlugin() {
		return scope, nil
	}
	return "", fault.New(fault.Validation, "There is no scope %q. Use any of: %s.", name,
		schema.Join(AllScopes(), ", "))
}

// Implies reports whether a token with s also has other.
func (s Scope) Implies(other Scope) bool {
	switch s {
	case other:
		return true
	case AdminScope:
		return other != PluginTools && !other.namesPlugin()
	case ContentWrite:
		return other == TaxonomiesManage || other == MenusManage
	case PluginTools:
		return other.namesPlugin()
	default:
		return false
	}
}

func (s Scope) namesPlugin() bool {
	plugin, found := strings.CutPrefix(string(s), string(PluginTools)+":")
	return found && plugin != ""
}

// DefaultScopes is what the role can use, short of admin and site transfer.
func (r Role) DefaultScopes() []Scope {
	var scopes []Scope
	for _, use := range scopeUses {
		if !use.optIn && r.Covers(use.role) {
			scopes = append(scopes, use.scope)
		}
	}
	return scopes
}

// JoinScopes writes scopes as OAuth does.
func JoinScopes(scopes []Scope) string { return schema.Join(scopes, " ") }
