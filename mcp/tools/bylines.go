package tools

import (
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/editorial/bylines"
	"github.com/galley-cms/galley/mcp"
)

const (
	bylinesRoute = "/admin/bylines"
	bylineRoute  = bylinesRoute + "/{id}"
)

// Bylines declares the tools for bylines.
func Bylines(b *Builder, writer bylines.Writer) {
	read(b, mcp.Spec{
		Name: "byline_list", Title: "List Bylines", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", bylinesRoute),
		Description: "List the people whom entries can credit, newest first.",
	}, bylines.List)
	read(b, mcp.Spec{
		Name: "byline_get", Title: "Get Byline", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", bylineRoute),
		Description: "Read a byline.",
	}, bylines.Get)
	read(b, mcp.Spec{
		Name: "byline_translations", Title: "List Byline Translations", Scopes: contentRead, Role: access.Subscriber, Routes: route("GET", bylineRoute+"/translations"),
		Description: "Read a byline in all its locales.",
	}, bylines.Translations)
	write(b, mcp.Spec{
		Name: "byline_create", Title: "Create Byline", Scopes: contentWrite, Role: access.Editor,
		Routes:      slices.Concat(creates(bylinesRoute), creates(bylinesRoute+"/{translationOf}/translations")),
		Description: "Add a guest or user whom entries can credit.",
	}, writer.Create)
	write(b, mcp.Spec{
		Name: "byline_update", Title: "Update Byline", Scopes: contentWrite, Role: access.Editor, Routes: route("PUT", bylineRoute),
		Description: "Change a byline. Entries follow a new slug.",
	}, writer.Update)
	write(b, mcp.Spec{
		Name: "byline_delete", Title: "Delete Byline", Destructive: true, Scopes: contentWrite, Role: access.Editor, Routes: route("DELETE", bylineRoute),
		Description: "Delete a byline and its credits on entries.",
	}, bylines.Delete)
}
