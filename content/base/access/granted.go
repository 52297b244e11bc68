package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
)

// customRoles returns the definitions, as they are now, of the caller's custom roles.
func (c *Caller) customRoles() (held []CustomRole) {
	if c.Defined == nil {
		return nil
	}
	for _, name := range c.Roles {
		if role, isCustom := c.Defined()[name]; isCustom {
			held = append(held, role)
		}
	}
	return held
}

// grants returns those by which the caller holds p on resource; "" is any resource.
func (c *Caller) grants(p Permission, resource string) (found []Grant) {
	if c.Has(p.LowestRole()) {
		return []Grant{{Permission: p, Resource: Every}}
	}
	for _, role := range c.customRoles() {
		for _, g := range role.Grants {
			if g.Permission == p && (resource == "" || g.Resource == Every || g.Resource == resource) {
				found = append(found, g)
			}
		}
	}
	return found
}

// May reports whether both the token and the roles allow p. resource names a
// collection or bucket; "" asks whether there is any on which they do.
func (c *Caller) May(p Permission, resource string) bool {
	return c.HasScope(Scope(p)) && len(c.grants(p, resource)) > 0
}

// MayAny reports whether the caller may do anything with a "collection" or "bucket".
func (c *Caller) MayAny(kind, resource string) bool {
	return slices.ContainsFunc(permissions, func(p Permission) bool { return p.ResourceKind() == kind && c.May(p, resource) })
}

// MayWriteAny reports whether the caller may use any permission that does more than read.
func (c *Caller) MayWriteAny() bool {
	return slices.ContainsFunc(permissions, func(p Permission) bool { return !strings.HasSuffix(string(p), ":read") && c.May(p, "") })
}

// Require returns a fault unless the caller May.
func (c *Caller) Require(p Permission, resource string) error {
	switch {
	case len(c.grants(p, resource)) == 0:
		return c.Denial(p, resource, "Ask the site's owner for a role that grants it.")
	case !c.HasScope(Scope(p)):
		return c.Denial(p, resource, "The role grants it but this token lacks the scope; ask the site's owner for one that has it (galley token create --scopes).")
	}
	return nil
}

// Denial is the fault for a permission that the caller lacks.
func (c *Caller) Denial(p Permission, resource, advice string) error {
	if resource != "" {
		resource = fmt.Sprintf(" on '%.100s'", resource)
	}
	return fault.New(fault.PermissionDenied, "'%s' lacks %s%s. %s", c.Name, p, resource, advice)
}

// Fields is a set of top-level fields of documents.
type Fields []string

// All reports whether no field is left out.
func (f Fields) All() bool { return slices.Contains(f, Every) }

// Has reports whether a field is in the set.
func (f Fields) Has(field string) bool { return f.All() || slices.Contains(f, field) }

// Fields returns those of a collection on which the caller has p.
func (c *Caller) Fields(p Permission, collection string) (fields Fields) {
	if !c.HasScope(Scope(p)) {
		return nil
	}
	for _, g := range c.grants(p, collection) {
		if !g.Fields.Set {
			return Fields{Every}
		}
		fields = append(fields, g.Fields.Value...)
	}
	return fields
}
