package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/collections"
	"github.com/galley-cms/galley/mcp"
)

const (
	definitionsRoute = "/schema/collections"
	fieldsRoute      = definitionsRoute + "/{collection}/fields"
)

var (
	schemaRead  = scope(access.SchemaRead)
	schemaWrite = scope(access.SchemaWrite)
)

// Collections declares the tools for collections and their fields.
func Collections(b *Builder) {
	read(b, mcp.Spec{
		Name: "schema_list_collections", Title: "List Collections", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", definitionsRoute),
		Description: "List the site's collections of entries, and where their files are.",
	}, collections.List)
	read(b, mcp.Spec{
		Name: "schema_get_collection", Title: "Get Collection Schema", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", definitionsRoute+"/{slug}"),
		Description: "Read a collection's fields, with their types and rules.",
	}, collections.Get)
	write(b, mcp.Spec{
		Name: "schema_create_collection", Title: "Create Collection", Scopes: schemaWrite, Role: access.Admin, Routes: creates(definitionsRoute),
		Description: "Define a collection. It has no fields, not even a title, until schema_create_field adds them.",
	}, collections.Create)
	write(b, mcp.Spec{
		Name: "schema_update_collection", Title: "Update Collection", Idempotent: true, Scopes: schemaWrite, Role: access.Admin, Routes: route("PUT", definitionsRoute+"/{slug}"),
		Description: "Change a collection's settings; the rest stays as it is.",
	}, collections.Update)
	write(b, mcp.Spec{
		Name: "schema_delete_collection", Title: "Delete Collection", Destructive: true, Scopes: schemaWrite, Role: access.Admin, Routes: route("DELETE", definitionsRoute+"/{slug}"),
		Description: "Delete a collection and, with force, the files of all its entries.",
	}, collections.Delete)
	write(b, mcp.Spec{
		Name: "schema_create_field", Title: "Add Field to Collection", Scopes: schemaWrite, Role: access.Admin, Routes: creates(fieldsRoute),
		Description: "Add a field to a collection. No entry's file changes.",
	}, collections.CreateField)
	write(b, mcp.Spec{
		Name: "schema_update_field", Title: "Update Field", Idempotent: true, Scopes: schemaWrite, Role: access.Admin, Routes: route("PUT", fieldsRoute+"/{fieldSlug}"),
		Description: "Change a field's definition. It can become required or unique only if the entries fit.",
	}, collections.UpdateField)
	write(b, mcp.Spec{
		Name: "schema_delete_field", Title: "Remove Field from Collection", Destructive: true, Scopes: schemaWrite, Role: access.Admin, Routes: route("DELETE", fieldsRoute+"/{fieldSlug}"),
		Description: "Delete a field, and its value from every entry, in one commit.",
	}, collections.DeleteField)
	declareBlockTypes(b)
}

const blockTypesRoute = "/schema/block-types"

func declareBlockTypes(b *Builder) {
	read(b, mcp.Spec{
		Name: "schema_list_block_types", Title: "List Block Types", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", blockTypesRoute),
		Description: "List the kinds of block that blocks fields can hold.",
	}, collections.ListBlockTypes)
	read(b, mcp.Spec{
		Name: "schema_get_block_type", Title: "Get Block Type", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", blockTypesRoute+"/{slug}"),
		Description: "Read a block type's versions and their fields.",
	}, collections.GetBlockType)
	write(b, mcp.Spec{
		Name: "schema_create_block_type", Title: "Create Block Type", Scopes: schemaWrite, Role: access.Admin, Routes: creates(blockTypesRoute),
		Description: "Define a kind of block. A blocks field takes those in its validation.allowedTypes.",
	}, collections.CreateBlockType)
	write(b, mcp.Spec{
		Name: "schema_update_block_type", Title: "Update Block Type", Scopes: schemaWrite, Role: access.Admin, Routes: route("PUT", blockTypesRoute+"/{slug}"),
		Description: "Change a block type. An edit that every existing block fits changes the active version in place.",
	}, collections.UpdateBlockType)
	write(b, mcp.Spec{
		Name: "schema_activate_block_type_version", Title: "Activate Block Type Version", Scopes: schemaWrite, Role: access.Admin,
		Routes:      route("POST", blockTypesRoute+"/{slug}/versions/{version}/activate"),
		Description: "Choose the version that new blocks get. Existing ones keep theirs until a write with migrateBlocks moves them.",
	}, collections.ActivateBlockType)
}
