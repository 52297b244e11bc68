package access

import (
	"fmt"
	"maps"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Every stands for all resources, or all fields, in a Grant.
const Every = "*"

// Grant gives one permission.
type Grant struct {
	Permission Permission `json:"permission"`
	// Resource is the name of a collection or bucket, or Every.
	Resource string `json:"resource,omitzero"`
	// Fields limits reading or writing documents to these top-level fields.
	Fields value.Opt[[]string] `json:"fields,omitzero"`
	// Unknown catches misspelt keys: a limit that was ignored would grant more than was meant.
	Unknown map[string]value.Any `json:",embed"`
}

// CustomRole is a role that a site's settings define.
type CustomRole struct {
	// Extends is a built-in role whose rights this one has too.
	Extends Role    `json:"extends,omitzero"`
	Grants  []Grant `json:"grants,omitzero"`
}

// CustomRoles are a site's own roles, by name.
type CustomRoles map[Role]CustomRole

// Check returns the first fault in the definitions.
func (rs CustomRoles) Check() error {
	for _, name := range slices.Sorted(maps.Keys(rs)) {
		role := rs[name]
		switch {
		case slices.Contains(ladder, name):
			return fmt.Errorf("%s is built in: give your role another name, and `extends: %[1]s`", name)
		case !isSafeName(string(name)):
			return fmt.Errorf("%q cannot be a role's name: use letters and digits, joined by hyphens", name)
		case role.Extends != "" && !slices.Contains(ladder, role.Extends):
			return fmt.Errorf("%s extends %q: name one of %s", name, role.Extends, schema.Join(ladder, ", "))
		}
		for i, grant := range role.Grants {
			if err := grant.check(); err != nil {
				return fmt.Errorf("%s, grant %d: %w", name, i+1, err)
			}
		}
	}
	return nil
}

func (g Grant) check() error {
	switch kind := g.Permission.ResourceKind(); {
	case len(g.Unknown) > 0:
		return fmt.Errorf("%q is not known: a grant has permission, resource and fields", slices.Min(slices.Collect(maps.Keys(g.Unknown))))
	case !slices.Contains(permissions, g.Permission):
		return fmt.Errorf("there is no permission %q: use one of %s", g.Permission, schema.Join(permissions, ", "))
	case kind != "" && g.Resource == "":
		return fmt.Errorf(`%s needs a resource: the name of a %s, or "*"`, g.Permission, kind)
	case kind == "" && g.Resource != "" && g.Resource != Every:
		return fmt.Errorf("%s holds for the whole site: remove resource", g.Permission)
	case g.Fields.Set && g.Permission != DocumentsRead && g.Permission != DocumentsWrite:
		return fmt.Errorf("%s cannot be limited to fields: remove fields", g.Permission)
	}
	return nil
}

// Parse is [ParseRole] for a site that has these roles too.
func (rs CustomRoles) Parse(name string) (Role, error) {
	all := append(BuiltInRoles(), slices.Sorted(maps.Keys(rs))...)
	if role := Role(name); slices.Contains(all, role) {
		return role, nil
	}
	return "", fault.New(fault.Validation, "There is no role %q. Use one of: %s.", name, schema.Join(all, ", "))
}

// DefaultScopes is [Role.DefaultScopes] for a site that has these roles too. A
// custom role gets the scope of every permission, so that the tokens already
// issued follow its grants as they change.
func (rs CustomRoles) DefaultScopes(role Role) []Scope {
	custom, isCustom := rs[role]
	if !isCustom {
		return role.DefaultScopes()
	}
	scopes := custom.Extends.DefaultScopes()
	for _, p := range permissions {
		if !slices.Contains(scopes, Scope(p)) {
			scopes = append(scopes, Scope(p))
		}
	}
	return scopes
}
