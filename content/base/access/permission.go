package access

import (
	"slices"
	"strings"
)

// Permission is a right over components, pages, documents or storage. None
// implies another. Each name is also a [Scope].
type Permission string

// The permissions, by GenoaCMS's names.
const (
	ComponentsRead     Permission = "components:read"
	ComponentsRegister Permission = "components:register"
	ComponentsModify   Permission = "components:modify"
	ComponentsCode     Permission = "components:code"
	PagesRead          Permission = "pages:read"
	PagesContentEdit   Permission = "pages:content_edit"
	PagesStructureEdit Permission = "pages:structure_edit"
	PagesPublish       Permission = "pages:publish"
	PagesDelete        Permission = "pages:delete"
	DocumentsRead      Permission = "db:collection:read"
	DocumentsWrite     Permission = "db:collection:write"
	DocumentsDelete    Permission = "db:collection:delete"
	BucketRead         Permission = "storage:bucket:read"
	BucketWrite        Permission = "storage:bucket:write"
	BucketDelete       Permission = "storage:bucket:delete"
)

var permissions = []Permission{
	ComponentsRead, ComponentsRegister, ComponentsModify, ComponentsCode,
	PagesRead, PagesContentEdit, PagesStructureEdit, PagesPublish, PagesDelete,
	DocumentsRead, DocumentsWrite, DocumentsDelete,
	BucketRead, BucketWrite, BucketDelete,
}

// AllPermissions lists the permissions.
func AllPermissions() []Permission { return slices.Clone(permissions) }

// LowestRole is the first built-in role that has p, on every resource.
func (p Permission) LowestRole() Role {
	switch p {
	case ComponentsRead, PagesRead:
		return Contributor
	case PagesContentEdit:
		return Author
	case ComponentsCode:
		return Admin
	default:
		return Editor
	}
}

// ResourceKind is "collection" or "bucket" for a permission that is granted on
// one of those, and "" for one that holds for the whole site.
func (p Permission) ResourceKind() string {
	if parts := strings.Split(string(p), ":"); len(parts) == 3 {
		return parts[1]
	}
	return ""
}
