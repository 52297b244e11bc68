package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/collections"
	"github.com/galley-cms/galley/mcp"
)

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
