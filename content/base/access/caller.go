package access

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
)

// Caller is a principal as one credential presents it. Requests share
// Callers, so none is ever changed in place.
type Caller struct {
	Principal
	Scopes []Scope
	// Direct sends writes to the live branch instead of a change branch.
	Direct bool
	// Paths limit where the caller writes.
	Paths Paths
	// App is what an OAuth app calls itself, if the caller is one.
	App string
	// TokenID is empty for the local owner.
	TokenID string
	// DisplayName is a person's name as they write it, or "" if that is Name.
	DisplayName string
	// ShownEmail is the address that a person has chosen for their commits, or "".
	ShownEmail string
	// Defined returns the site's custom roles as they are now. Nil means none.
	Defined func() CustomRoles
}

// Owner is whoever runs commands in the site's folder: a person with the admin
// role and scope. The name may be any text: "Zoë Ng" becomes "Zoe-Ng".
func Owner(name string, direct bool) *Caller {
	return &Caller{
		Principal: principal(Person, safeName(name), Roles{Admin}),
		Scopes:    []Scope{AdminScope},
		Direct:    direct,
	}
}

// ShownName is what people call the caller.
func (c *Caller) ShownName() string { return cmp.Or(c.DisplayName, c.Name) }

// Has reports whether the caller holds at least role.
func (c *Caller) Has(role Role) bool {
	return c.Roles.Has(role) || slices.ContainsFunc(c.customRoles(), func(held CustomRole) bool { return held.Extends.Covers(role) })
}

// HasScope reports whether the caller has one of the scopes, or none is asked for.
func (c *Caller) HasScope(anyOf ...Scope) bool {
	for _, held := range c.Scopes {
		if slices.ContainsFunc(anyOf, held.Implies) {
			return true
		}
	}
	return len(anyOf) == 0
}

// RequireRole returns a fault unless the caller holds at least role.
// toDoWhat completes "You need the editor role to ...".
func (c *Caller) RequireRole(role Role, toDoWhat string) error {
	if c.Has(role) {
		return nil
	}
	return fault.New(fault.InsufficientPermissions,
		"You need the %s role to %s, and %s has %s. Ask someone with that role to do it, or ask the site's owner for the role.",
		role, toDoWhat, c.Name, c.Roles)
}

// RequireScope returns a fault unless the caller has one of the scopes.
func (c *Caller) RequireScope(anyOf ...Scope) error {
	if c.HasScope(anyOf...) {
		return nil
	}
	return fault.New(fault.InsufficientScope,
		"This token lacks the scope %s. Ask the site's owner for a token that has it (galley token create --scopes).",
		schema.Join(anyOf, " or "))
}
