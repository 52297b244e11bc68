package accounts

import (
	"slices"

	"go.etcd.io/bbolt"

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

// moveScopes gives a role's scopes to the account's tokens that have those of its present role.
func (s *Store) moveScopes(tx *bbolt.Tx, account *accountRecord, role access.Role) error {
	was := account.Roles
	if len(was) != 1 || was[0] == role {
		return nil
	}
	usual := s.CustomRoles().DefaultScopes(was[0])
	for id, token := range s.index.Load().tokens {
		if token.Principal != keyOf(account.Name) || token.Narrowed || !slices.Equal(token.Scopes, usual) {
			continue
		}
		next := *token
		next.Scopes = s.CustomRoles().DefaultScopes(role)
		if err := tokens.put(tx, id, &next); err != nil {
			return err
		}
	}
	return nil
}
