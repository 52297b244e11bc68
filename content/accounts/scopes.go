package accounts

import (
	"slices"

	"github.com/galley-cms/galley/content/base/access"
)

// inPerson returns someone as they act in a browser: directly, with every
// scope that their roles can use now.
func (s *Store) inPerson(person *accountRecord) *access.Caller {
	caller := s.caller(person, nil, true, "")
	for _, scope := range access.AllScopes() {
		usable := func(role access.Role) bool { return slices.Contains(s.CustomRoles().DefaultScopes(role), scope) }
		if caller.Has(access.Admin) || slices.ContainsFunc(person.Roles, usable) {
			caller.Scopes = append(caller.Scopes, scope)
		}
	}
	return caller
}

// Within returns the scopes that one of limit names. A plugin's scope is also
// within mcp:tools, but no other scope stands in for another: content:write
// implies menus:manage, which not everyone who may write content can use.
func Within(scopes, limit []access.Scope) []access.Scope {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope access.Scope) bool {
		return !slices.Contains(limit, scope) && (!access.PluginTools.Implies(scope) || !slices.Contains(limit, access.PluginTools))
	})
}
