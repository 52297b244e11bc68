package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/collections"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/mcp"
)

// EditorialREST returns the editorial operations that have a REST route and no
// MCP tool: locks, which are for people, and parts of what a tool returns.
func EditorialREST(of *Builder) []*mcp.Tool {
	b := &Builder{site: of.site, steps: map[string]step{}}
	const lockRoute = entryRoute + "/lock"
	read(b, mcp.Spec{Name: "content_get_lock", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", lockRoute)}, entries.GetLock)
	write(b, mcp.Spec{Name: "content_lock", Scopes: contentWrite, Role: access.Contributor, Routes: route("POST", lockRoute)}, entries.Lock)
	write(b, mcp.Spec{Name: "content_unlock", Scopes: contentWrite, Role: access.Contributor, Routes: route("DELETE", lockRoute)}, entries.Unlock)
	read(b, mcp.Spec{Name: "revision_get", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", "/revisions/{revisionId}")}, entries.GetRevision)
	read(b, mcp.Spec{Name: "schema_list_fields", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", definitionsRoute+"/{slug}/fields")}, collections.ListFields)
	read(b, mcp.Spec{Name: "schema_get_field", Scopes: schemaRead, Role: access.Editor, Routes: route("GET", fieldsRoute+"/{fieldSlug}")}, collections.GetField)
	read(b, mcp.Spec{Name: "taxonomy_translations", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", taxonomyRoute+"/translations")}, taxonomies.Translations)
	read(b, mcp.Spec{Name: "taxonomy_get_term", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", termRoute)}, taxonomies.GetTerm)
	return b.tools
}
