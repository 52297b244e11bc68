// Package access says who may do what. A principal holds roles; a token
// narrows its principal by scopes and never widens it. Role and scope are
// checked apart on each call.
package access

import (
	"slices"

	"github.com/galley-cms/galley/schema"
)

// Role is a named set of rights. The zero Role asks for nothing.
type Role string

// The built-in roles. Each has all the rights of those before it.
const (
	Subscriber  Role = "subscriber"
	Contributor Role = "contributor"
	Author      Role = "author"
	Editor      Role = "editor"
	Admin       Role = "admin"
)

var ladder = []Role{Subscriber, Contributor, Author, Editor, Admin}

// BuiltInRoles lists the roles from lowest to highest.
func BuiltInRoles() []Role { return slices.Clone(ladder) }

// ParseRole returns the built-in role of that name, or a fault that lists the roles.
func ParseRole(name string) (Role, error) { return CustomRoles(nil).Parse(name) }

// Covers reports whether r has all the rights of other. An unknown role
// covers no other and is covered by none.
func (r Role) Covers(other Role) bool {
	needed := slices.Index(ladder, other)
	return needed >= 0 && slices.Index(ladder, r) >= needed
}

// Roles is what a principal holds. Its rights are those of any of them.
type Roles []Role

// Has reports whether one of the roles is at least role.
func (rs Roles) Has(role Role) bool {
	return role == "" || slices.ContainsFunc(rs, func(held Role) bool { return held.Covers(role) })
}

func (rs Roles) String() string { return schema.Join(rs, ", ") }
